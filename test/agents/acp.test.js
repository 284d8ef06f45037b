// The agent here is a stand-in. test/real-agents has OpenCode and Copilot CLI themselves.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { isAllowed } from '../../src/agents/acp/permission.ts';
import { isHiddenFromCopy } from '../../src/subjects/rules/left-out.ts';
import { approve } from '../support/reviewers.js';
import { repository } from '../support/sandbox.js';
import { call } from './request.js';

const AGENT = join(inject('dist'), 'acp-agent.js');
const PLAN = '# Plan\n\n1. Write the rows to a file, and check them with `npm test`.\n';
const APPROVAL = { chunks: [JSON.stringify(approve())] };
const tool = (kind, ...paths) => ({ kind, locations: paths.map((path) => ({ path })) });

// Most tests start the stand-in, which loads far sooner as one file.
beforeAll(async () => {
  const source = fileURLToPath(new URL('./acp-agent.js', import.meta.url));
  await build({ entryPoints: [source], outfile: AGENT, bundle: true, platform: 'node', format: 'esm' });
});

function setUp(turns, more = {}) {
  const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': 'feedback: off\n' });
  const script = repo.write('../script.json', JSON.stringify({ turns: [turns].flat(), ...more }));
  const command = `node '${AGENT}' '${script}'`;
  const logged = (field) =>
    (repo.exists(`${script}.log`) ? repo.read(`${script}.log`).trim().split('\n') : []).flatMap(
      (line) => JSON.parse(line)[field] ?? [],
    );
  const install = (name) =>
    repo.write(`${repo.bin}/${name}`, `#!/bin/sh\n[ "$1" = --version ] && exit\nexec ${command}\n`, { mode: 0o755 });
  const ask = (request) => call(`acp:${command}`, repo.env, request);
  return { repo, user: repo.at(repo.home), spec: `acp:${command}`, logged, install, ask };
}

test('acp:COMMAND reviews a copy, with no stray variable, and its command stays out of the record', async () => {
  const { repo, spec, logged } = setUp(APPROVAL);
  repo.env.STRAY_KEY = 'stray';
  const result = await repo.json('review', 'plan.md', '--reviewer', spec, '--reviewer', `${spec} again`);
  expect(result).toMatchObject({ code: 0, reviews: [{ reviewer: 'acp' }, { reviewer: 'acp-2' }] });
  expect(logged('message')[0]).toContain('Write the rows');
  expect(logged('cwd')).not.toContain(repo.dir);
  expect(logged('env')[0]).toMatchObject({ GAINSAY_NESTED: '1' });
  expect(logged('env')[0]).not.toHaveProperty('STRAY_KEY');
  expect(logged('effort')).toEqual(['high', 'high']);
  expect(repo.git('log', '-p', '--all')).not.toContain('acp-agent.js');
  expect(JSON.stringify(await repo.json('doctor', '--reviewer', spec))).not.toContain('acp-agent.js');
});

test.each([
  (spec) => ({ panel: [spec] }),
  (spec) => ({ panel: [`copilot=${spec}`] }),
  (spec) => ({ panel: [` ${spec.replace('acp', 'ACP ')}`] }),
  (spec) => ({ reviewers: { claude: spec }, panel: ['claude'] }),
  (spec) => ({ author: spec }),
  () => ({ panel: ['opencode:other-service/model'] }),
])("a repository's configuration names no command or service: %#", async (settings) => {
  const { repo, spec, logged, install } = setUp(APPROVAL);
  install('opencode');
  repo.commit({ 'gainsay.yaml': JSON.stringify(settings(spec)) });
  expect(await repo.json('review', 'plan.md')).toMatchObject({ code: 2, error: { code: 'bad-config' } });
  expect(logged('message')).toEqual([]);
});

test('the reply is what follows the last use of a tool, and an agent that stops at a refusal is told to go on', async () => {
  const usage = { inputTokens: 10, cachedReadTokens: 90, outputTokens: 5, thoughtTokens: 20, totalTokens: 125 };
  const { repo, ask, logged } = setUp([
    { tools: [tool('execute')] },
    { tools: [tool('read', 'plan.md')], chunks: ['Do', 'ne'], usage },
  ]);
  expect(await ask({ access: { kind: 'read', folder: repo.dir } })).toMatchObject({
    text: 'Done',
    usage: { input_tokens: 100, output_tokens: 25 },
  });
  expect(logged('answer')).toEqual(['reject_once', 'allow_once']);
});

test.each([
  [{ chunks: ['APPROVE'], stopReason: 'refusal' }, /^the model refused/],
  [{ chunks: ['APPROVE'], stopReason: 'cancelled' }, /no reply \(cancelled\)/],
  [{ chunks: ['APPROVE'], crash: 'Out of memory' }, /exited with code 3.*Out of memory/],
  [{ signedOut: true }, /^not signed in/],
  [{ tools: [tool('execute')] }, /no reply/],
])('a turn like %j gives no reply', async (turn, error) => {
  expect((await setUp(turn).ask()).error).toMatch(error);
});

test('nor does a hang, another version of the protocol, or a program that is no agent', async () => {
  expect((await setUp({ ...APPROVAL, hang: true }).ask({ timeoutSeconds: 2 })).error).toMatch(/^timed out/);
  expect((await setUp(APPROVAL, { protocolVersion: 9 }).ask()).error).toContain('version 9');
  expect((await call('acp:echo APPROVE', setUp(APPROVAL).repo.env)).error).toContain('gave no reply');
});

test('a reply that hit the limit is cut off', async () => {
  expect(await setUp({ ...APPROVAL, stopReason: 'max_tokens' }).ask()).toMatchObject({ cutOff: true });
});

test.each([
  ['none', tool('read', 'plan.md'), false],
  ['read', tool('search', '.'), true],
  ['read', tool('edit', 'plan.md'), false],
  ['read', tool('read', '../home'), false],
  ['write', tool('edit', 'new/file.js'), true],
  ['write', tool('edit'), false],
  ['write', tool('execute', 'plan.md'), false],
  ['write', tool('move', 'plan.md', '../plan.md'), false],
  ['write', tool('edit', '.GIT/hooks/pre-push'), false],
  ['write', tool('edit', '.env'), false],
  ['write', tool('edit', 'opencode.json'), false],
  ['write', tool('edit', 'out/new.txt'), false],
  ['write', tool('edit', 'broken'), false],
])('with access %s, %j is allowed: %s', (kind, toolCall, expected) => {
  const repo = repository();
  symlinkSync(repo.home, repo.path('out'));
  symlinkSync(`${repo.home}/missing`, repo.path('broken'));
  expect(isAllowed({ kind, folder: repo.dir, isHidden: isHiddenFromCopy }, toolCall)).toBe(expected);
});

describe('the default panel', () => {
  const names = async (repo) => (await repo.json('review', 'plan.md')).reviews.map(({ reviewer }) => reviewer);
  const panel = async (repo) => (await repo.json('doctor')).checks.find(({ kind }) => kind === 'panel').detail;
  const installClaude = (repo, loggedIn) =>
    repo.write(`${repo.bin}/claude`, `#!/bin/sh\necho '{"loggedIn":${loggedIn}}'\n`, { mode: 0o755 });

  test.each([
    ['no other CLI', () => {}, ['lint', 'copilot']],
    ['another that is signed out', (repo) => installClaude(repo, false), ['lint', 'copilot']],
    ['another that works', (repo) => installClaude(repo, true), ['lint', 'claude']],
  ])('with Copilot CLI and %s', async (_, prepare, expected) => {
    const { repo, install } = setUp(APPROVAL);
    install('copilot');
    prepare(repo);
    expect(await names(repo)).toEqual(expected);
    expect(await panel(repo)).toBe(expected.join(', '));
  });

  test('gains nobody if a person chose it, and init lists no standby CLI', async () => {
    const { repo, user, install } = setUp(APPROVAL);
    install('copilot');
    await repo.json('init', '--yes');
    expect(user.read('.config/gainsay/config.yaml')).not.toContain('copilot');
    repo.commit({ 'gainsay.yaml': 'panel: [lint]\n' });
    expect(await names(repo)).toEqual(['lint']);
  });

  test('leaves out an OpenCode with no model, which would use a free service', async () => {
    const { repo, user, install, logged } = setUp(APPROVAL);
    install('opencode');
    expect((await repo.json('review', 'plan.md')).warnings).toEqual([
      expect.stringMatching(/^opencode is left out.*no model/),
    ]);
    expect((await call('opencode', repo.env)).error).toContain('no model is chosen');
    expect(logged('message')).toEqual([]);
    user.write('.local/state/opencode/model.json', '{"recent":[{"providerID":"work","modelID":"large"}]}');
    expect(await names(repo)).toEqual(['lint', 'opencode']);
  });
});

test("OpenCode's settings are read as users save them, and only its provider's keys are passed", async () => {
  const { repo, user, install, logged } = setUp(APPROVAL);
  install('opencode');
  const settings =
    '\uFEFF// Mine\r\n{"model":"work/large","provider":{"work":{"options":{"apiKey":"{env:MINE}"}}},}\r\n';
  user.write('.config/opencode/opencode.jsonc', settings);
  await call('opencode', { ...repo.env, MINE: 'a', WORK_API_KEY: 'b', OPENAI_API_KEY: 'c' });
  expect(
    Object.keys(logged('env')[0])
      .filter((name) => /MINE|API_KEY/.test(name))
      .sort(),
  ).toEqual(['MINE', 'WORK_API_KEY']);
});

test("a GitHub token in the shell does not replace Copilot's login", async () => {
  const { repo, user, install, logged } = setUp(APPROVAL);
  install('copilot');
  const env = { ...repo.env, GITHUB_TOKEN: 'shell-token' };
  await call('copilot', env);
  user.write('.copilot/config.json', '\uFEFF// Managed\r\n{"loggedInUsers":[{"login":"me"}]}');
  await call('copilot', env);
  expect(logged('env').map(({ GITHUB_TOKEN }) => GITHUB_TOKEN)).toEqual(['shell-token', undefined]);
});
