import { expect, test } from 'vitest';
import { loadConfig } from '../../src/workspace/config.js';
import { openWorkspace } from '../../src/workspace/workspace.js';
import { repository } from '../support/sandbox.js';

const POLICY = 'policy:\n  require_person: true\n';
const open = ({ dir, env }, more) => openWorkspace({ cwd: dir, env, ...more });

test.each(['gainsay.yml', 'Gainsay.YAML', '.gainsay.yaml', '.gainsay.yml'])('policy is read from %s', async (name) => {
  const repo = repository({ [name]: POLICY });
  for (const revision of [undefined, 'HEAD']) {
    expect((await loadConfig(open(repo), revision)).policy).toEqual({ require_person: true });
  }
});

test.each(['config.yml', 'gainsay.yaml'])("the user's own policy is read from %s", async (name) => {
  const repo = repository();
  repo.write(`../home/.config/gainsay/${name}`, POLICY);
  expect((await loadConfig(open(repo))).policy).toEqual({ require_person: true });
});

test('two files are an error that names both, unless one is given as --config', async () => {
  const repo = repository({ 'gainsay.yaml': POLICY, 'gainsay.yml': 'author: claude\n' });
  for (const revision of [undefined, 'HEAD']) {
    await expect(loadConfig(open(repo), revision)).rejects.toThrow(/gainsay\.yaml and .*gainsay\.yml .*Merge/);
  }
  expect(await loadConfig(open(repo, { config: 'gainsay.yml' }))).toMatchObject({
    author: 'claude',
    policy: { require_person: true },
  });
});

test('a policy that cannot be read on the base is an error that says where to mend it', async () => {
  const repo = repository({ 'gainsay.yaml': 'policy:\n  require_person: surely\n' });
  repo.write('gainsay.yaml', 'policy: {}\n');
  await expect(loadConfig(open(repo))).rejects.toThrow(/^main:gainsay\.yaml: .*mend it there/);
});

test.each(['gainsay.toml', '.gainsayrc', '.github/gainsay.yml', 'web/gainsay.yaml'])(
  '%s is warned of',
  async (name) => {
    const workspace = open(repository({ [name]: POLICY }).at('web/src'));
    await loadConfig(workspace);
    expect(workspace.warnings).toEqual([expect.stringContaining(`${name} is not read`)]);
  },
);
