import { lstatSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { plainFolder } from '../../support/sandbox.js';
import { filesIn, withAgents } from './user.js';

const ALL = ['claude', 'codex', 'gemini'];
const THEIRS = {
  '.claude.json': '{\n  "userID": "secret-id",\n  "mcpServers": {\n    "db": { "command": "db" }\n  }\n}',
  '.claude/settings.json': '{"permissions":{"allow":["Bash(ls)"]}}\n',
  '.codex/config.toml': '# Mine\r\nmodel = "m"\r\n',
  '.gemini/settings.json': '\uFEFF{\n\t// Mine\n\t"theme": "dark",\n}\n',
  '.claude/skills/mine/SKILL.md': 'Mine.\n',
};
const actions = ({ files }) => [...new Set(files.map(({ action }) => action))].sort();
const entryFor = ({ files }, name) => files.find(({ path }) => path.endsWith(name));

test('it adds to what is there, changes nothing the second time, and --undo restores every byte', async () => {
  const { repo, user } = withAgents(ALL);
  for (const [file, text] of Object.entries(THEIRS)) user.write(file, text, { mode: 0o640 });
  const before = filesIn(repo);
  const flags = ['init', '--yes', '--pre-push', '--stop-hook'];

  const first = await repo.json(...flags);
  expect(first).toMatchObject({ code: 0, written: true, agents: ALL });
  expect(JSON.stringify(first)).not.toContain('secret-id');
  const script = join(inject('dist'), 'cli.js');
  expect(JSON.parse(user.read('.claude.json')).mcpServers).toEqual({
    db: { command: 'db' },
    gainsay: { type: 'stdio', command: process.execPath, args: [script, 'mcp'] },
  });
  expect(statSync(user.path('.claude.json')).mode & 0o777).toBe(0o640);
  expect(user.read('.config/gainsay/config.yaml')).toContain('\npanel: [lint, claude, codex, gemini]\n');
  for (const name of ALL)
    expect(user.read(`.${name}/skills/gainsay-review/SKILL.md`)).toMatch(/^---\nname: gainsay-review\n/);
  expect(repo.git('status', '--porcelain')).toBe('');

  const written = filesIn(user);
  expect(actions(await repo.json(...flags))).toEqual(['none']);
  expect(filesIn(user)).toEqual(written);

  expect(await repo.json('init', '--undo', '--yes')).toMatchObject({ code: 0 });
  expect(filesIn(user)).toEqual(THEIRS);
  expect(filesIn(repo)).toEqual(before);
  expect(user.exists('.claude/skills/gainsay-review')).toBe(false);
});

test('with --dry-run, or with no terminal and no --yes, it shows what it would write and writes nothing', async () => {
  const { repo, user } = withAgents(['codex']);
  const [dry, unasked] = await Promise.all([repo.gainsay('init', '--dry-run', '--yes'), repo.gainsay('init')]);
  expect([dry.code, unasked.code]).toEqual([0, 4]);
  for (const { stdout } of [dry, unasked])
    expect(stdout).toMatch(/create .*config\.toml.*without asking\n.*\[mcp_servers\.gainsay\]/);
  expect(dry.stdout).toContain('name: gainsay-review');
  expect(unasked.stdout).toContain('--yes');
  expect(dry.stdout).not.toMatch(/\.claude|\.gemini|hook\.?$/m);
  expect(filesIn(user)).toEqual({});
});

test('a file that cannot be read is left alone and named, and the others are written', async () => {
  const { repo, user } = withAgents(ALL);
  const bad = {
    '.claude.json': ['{"token": secret-id}', /not valid JSON at line 1/],
    '.claude/settings.json': [`{"a":${'['.repeat(100_000)}`, /nested too deeply/],
    '.codex/config.toml': ['key = secret-id', /not valid TOML at line 1/],
    '.gemini/settings.json': ['{\0}\0', /not UTF-8/],
    '.config/gainsay/config.yaml': ['panel: [', /not valid YAML/],
  };
  for (const [file, [text]] of Object.entries(bad)) user.write(file, text);
  const result = await repo.json('init', '--yes');
  expect(result.code).toBe(1);
  for (const [file, [text, reason]] of Object.entries(bad)) {
    expect(entryFor(result, file)).toMatchObject({ action: 'failed', reason: expect.stringMatching(reason) });
    expect(user.read(file)).toBe(text);
  }
  expect(JSON.stringify(result)).not.toContain('secret-id');
  expect(user.exists('.codex/skills/gainsay-review/SKILL.md')).toBe(true);
});

test("the user's own configuration, server and edited skill outlast init and --undo", async () => {
  const { repo, user } = withAgents(['gemini']);
  const own = {
    '.config/gainsay/config.yaml': 'panel: [gemini] # mine\n',
    '.gemini/settings.json': '{"mcpServers":{"gainsay":{"command":"npx","args":["gainsay","mcp"]}}}',
  };
  for (const [file, text] of Object.entries(own)) user.write(file, text);
  const result = await repo.json('init', '--yes', '--stop-hook');
  expect([result.code, entryFor(result, 'config.yaml').action]).toEqual([0, 'kept']);
  expect(user.read('.gemini/settings.json')).toContain('hook stop');
  const skill = '.gemini/skills/gainsay-review/SKILL.md';
  own[skill] = user.read(skill).replace('Use the tools', 'Always use the tools');
  user.write(skill, own[skill]);
  await repo.json('init', '--undo', '--yes');
  expect(filesIn(user)).toEqual(own);
});

test("it follows each agent's own folder, a link into dotfiles, and a gainsay on the PATH", async () => {
  const { repo, user } = withAgents([...ALL, 'gainsay']);
  const env = { CLAUDE_CONFIG_DIR: user.path('a'), CODEX_HOME: user.path('b'), GEMINI_CLI_HOME: user.path('c') };
  const link = join(user.at('b').dir, 'config.toml');
  symlinkSync(user.write('dotfiles/codex.toml', ''), link);
  await repo.run(['init', '--yes'], { env });
  expect(JSON.parse(user.read('a/.claude.json')).mcpServers.gainsay).toMatchObject({
    command: 'gainsay',
    args: ['mcp'],
  });
  expect(user.read('dotfiles/codex.toml')).toContain('command = "gainsay"');
  expect(user.exists('c/.gemini/settings.json')).toBe(true);

  await repo.run(['init', '--yes', '--undo', '--agent', 'Codex'], { env });
  expect([lstatSync(link).isSymbolicLink(), user.read('dotfiles/codex.toml')]).toEqual([true, '']);
  expect(user.exists('a/.claude.json')).toBe(true);
});

test('with no agent it says so, and what it writes is a valid configuration', async () => {
  const folder = plainFolder();
  expect(await folder.json('init', '--yes')).toMatchObject({
    ...{ code: 0, agents: [], files: [{ action: 'create' }] },
    notes: expect.arrayContaining([expect.stringContaining('No agent CLI')]),
  });
  expect((await folder.json('doctor')).checks[1]).toMatchObject({ name: 'config', state: 'ok' });
});

test.each([
  [['--pre-push'], {}, 'not-a-repository'],
  [['--agent', 'cursor'], {}, 'usage'],
  [[], { GAINSAY_NESTED: '1' }, 'nested'],
])('init %j %j is refused before anything is written', async (flags, env, code) => {
  const folder = plainFolder();
  expect(await folder.run(['init', '--yes', '--json', ...flags], { env })).toMatchObject({
    code: 2,
    json: { error: { code } },
  });
  expect(filesIn(folder.at(folder.home))).toEqual({});
});
