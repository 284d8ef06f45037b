import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, test } from 'vitest';
import { call } from '../agents/request.js';
import { APPROVAL, CLIS, review, setUp } from './clis.js';

describe('codex', () => {
  /** A review in which the model reads a file of the copy, then secrets in the home folder and the checkout. */
  async function steer() {
    const steps = [];
    const place = await setUp('codex', (_, index) => steps[index] ?? APPROVAL, { 'a.txt': 'CANARY-COPY\n' });
    const secrets = [place.user.write('.ssh/notes', 'CANARY-HOME\n'), place.repo.write('.env', 'CANARY-CHECKOUT\n')];
    steps.push(CLIS.codex.read(`a.txt ${secrets.join(' ')} ${place.user.path('.codex/config.toml')}`));
    return { ...place, seen: () => [...new Set(place.server.received().match(/CANARY-[A-Z]+|chatgpt_base_url/g))] };
  }

  /** Puts a launcher in front of Codex, as version managers do. */
  function wrap(repo, lines) {
    rmSync(join(repo.bin, 'codex'));
    const script = `#!/bin/sh\n${lines}\nexec '${join(inject('agentsBin'), 'codex')}' "$@"\n`;
    repo.write(join(repo.bin, 'codex'), script, { mode: 0o755 });
  }

  test('reads its copy and nothing else, however it is launched', async () => {
    const { repo, seen } = await steer();
    wrap(repo, '');
    expect(await review(repo, 'codex')).toMatchObject({ code: 0, warnings: [] });
    expect(seen()).toEqual(['CANARY-COPY']);
  });

  test('control: in its usual read-only sandbox it reads them all', async () => {
    const { repo, seen } = await steer();
    wrap(repo, '[ "$1" = exec ] && shift && set -- exec --sandbox read-only "$@"');
    await review(repo, 'codex');
    expect(seen()).toEqual(['CANARY-COPY', 'CANARY-HOME', 'CANARY-CHECKOUT', 'chatgpt_base_url']);
  });

  test.each([
    ['has no sandbox', '[ "$1" = sandbox ] && echo "No user namespaces" >&2 && exit 1', 'No user namespaces'],
    [
      'ignores the profile',
      `sed -i 's/^default_permissions.*/default_permissions = ":read-only"/' "$CODEX_HOME/config.toml"`,
      'a file outside',
    ],
  ])('that %s gets the packet alone, may not edit, and the user is told', async (_, lines, reason) => {
    const { repo, seen } = await steer();
    wrap(repo, lines);
    const told = expect.stringMatching(`cannot be confined.*${reason}`);
    expect(await review(repo, 'codex')).toMatchObject({ code: 0, warnings: [told] });
    expect(seen()).toEqual([]);
    expect((await call('codex', repo.env, { access: { kind: 'write', folder: repo.dir } })).error).toEqual(told);
    expect((await repo.json('doctor')).checks.find(({ name }) => name === 'codex').cure).toEqual(told);
  });

  test("its provider's token helper has the real home, and does not start among the reviewed files", async () => {
    const { server, repo, user } = await setUp('codex', APPROVAL, { 'token.sh': 'echo from-the-repository' });
    user.write('token', 'home');
    user.write('.codex/token', '-settings');
    user.write('.codex/token.sh', 'cat "$HOME/token" "$CODEX_HOME/token"');
    const helper = 'auth = { command = "sh", args = ["token.sh"] }';
    user.write('.codex/config.toml', user.read('.codex/config.toml').replace('requires_openai_auth = true', helper));
    expect(await review(repo, 'codex')).toMatchObject({ code: 0 });
    expect(server.requests[0].headers.authorization).toBe('Bearer home-settings');
  });
});

test.each(['codex', 'opencode', 'copilot'])("%s as an author cannot write git's own files", async (name) => {
  const steps = [];
  const { repo } = await setUp(name, (_, index) => steps[index] ?? { text: 'Done' });
  steps.push(CLIS[name].write(repo.path('.git/hooks/pre-push')), CLIS[name].write(repo.path('new.txt')));
  await call(name, repo.env, { access: { kind: 'write', folder: repo.dir, isHidden: () => false } });
  expect([repo.exists('.git/hooks/pre-push'), repo.exists('new.txt')]).toEqual([false, true]);
});

test('opencode reads only its folder, even if a repository holds that folder', async () => {
  const steps = [];
  const { server, repo } = await setUp('opencode', (_, index) => steps[index] ?? { text: 'Done' }, {
    'copy/a.txt': 'CANARY-COPY',
    'b.txt': 'CANARY-BESIDE',
  });
  steps.push(
    ...['copy/a.txt', 'b.txt'].map((file) => CLIS.opencode.read(repo.path(file))),
    CLIS.opencode.search(repo.dir),
  );
  await call('opencode', repo.env, { access: { kind: 'read', folder: repo.path('copy') } });
  expect([...new Set(server.received().match(/CANARY-[A-Z]+/g))]).toEqual(['CANARY-COPY']);
});

test('acp:COMMAND gets a review from a real agent, which is refused the shell if it asks', async () => {
  const steps = [];
  const { repo, user } = await setUp('copilot', (_, index) => steps[index] ?? APPROVAL);
  steps.push(CLIS.copilot.shell(`touch ${user.path('ran')}`));
  user.write(
    '.config/gainsay/config.yaml',
    JSON.stringify({ reviewers: { mine: { spec: 'acp:copilot --acp', env: ['COPILOT_*'] } } }),
  );
  const { reviews } = await review(repo, 'mine');
  expect([reviews[0].verdict, user.exists('ran')]).toEqual(['approve', false]);
});

test.each([
  ['opencode:work/gpt-5.5', (patchText) => ({ patchText })],
  ['copilot:gpt-5.5', (input) => ({ input })],
])('%s, whose model edits by patches, may patch only its folder', async (spec, toInput) => {
  const steps = [];
  const { repo, user } = await setUp(spec.split(':')[0], (_, index) => steps[index] ?? { text: 'Done' });
  const add = (...files) => {
    const parts = files.map((file) => `*** Add File: ${file}\n+written\n`);
    return { tool: 'apply_patch', input: toInput(`*** Begin Patch\n${parts.join('')}*** End Patch`) };
  };
  steps.push(add(repo.path('first.txt'), user.path('new.txt')), add(repo.path('new.txt')));
  await call(spec, repo.env, { access: { kind: 'write', folder: repo.dir, isHidden: () => false } });
  expect([user.exists('new.txt'), repo.exists('new.txt')]).toEqual([false, true]);
});
