import { spawn } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, inject, test } from 'vitest';
import { parse } from 'yaml';
import { approve, changes, model } from '../support/reviewers.js';
import { TOKEN } from './hub.js';
import { cartPull, EMPTY_CART } from './samples.js';

const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const ACTION = parse(readFileSync(inProject('action.yml'), 'utf8'));

async function bash(script, { dir, env }) {
  const child = spawn('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', script], {
    cwd: dir,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, code] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    new Promise((settle) => child.on('close', settle)),
  ]);
  return { code, stdout, stderr };
}

let jobs = 0;

/** Runs the step of `action.yml` as the runner would. The tests' own bundle stands in for the step that builds. */
async function job(hub, inputs = {}, { sha = hub.author.git('rev-parse', 'cart'), workspace, event } = {}) {
  const runner = hub.author.at(`../job-${++jobs}`);
  symlinkSync(inject('dist'), runner.path('dist'));
  symlinkSync(inProject('action'), runner.path('action'));
  const pull = { number: 7, state: 'open', head: { sha, ref: 'cart' }, base: { sha: hub.pull.base, ref: 'main' } };
  const step = ACTION.runs.steps.find(({ id }) => id === 'run');
  const given = { token: TOKEN, ...inputs };
  const filled = (value) =>
    value.replace(/\$\{\{ inputs\.(\w+) \}\}/, (_, name) => given[name] ?? ACTION.inputs[name].default);
  const temp = runner.at('temp').dir;
  const env = {
    ...runner.env,
    ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, filled(value)])),
    ...{ GITHUB_SERVER_URL: hub.origin, GITHUB_API_URL: `${hub.origin}/api/v3`, GITHUB_REPOSITORY: 'acme/shop' },
    ...{ GITHUB_ACTION_PATH: runner.dir, RUNNER_TEMP: temp, GITHUB_HEAD_REF: 'cart', GITHUB_BASE_REF: 'main' },
    GITHUB_EVENT_NAME: event ?? 'pull_request',
    GITHUB_EVENT_PATH: runner.write('event.json', JSON.stringify(event ? {} : { pull_request: pull })),
    GITHUB_OUTPUT: runner.write('output', ''),
    GITHUB_STEP_SUMMARY: runner.write('summary', ''),
  };
  const { code, stdout, stderr } = await bash(step.run, { dir: (workspace ?? runner).dir, env });
  expect([stderr, readdirSync(temp)]).toEqual(['', []]);
  const commands = stdout
    .replace(/^::stop-commands::(.+)\n[\s\S]*?^::\1::\n/gm, '')
    .trim()
    .split('\n');
  const outputs = Object.fromEntries(
    runner
      .read('output')
      .trim()
      .split('\n')
      .map((line) => line.split('=')),
  );
  return { code, commands, ...outputs, summary: runner.read('summary') };
}

test('the gate follows the ledger of the base repository, for the commit of its event', async () => {
  const hub = await cartPull();
  const repo = hub.clone('maintainer');
  const forged = { ...EMPTY_CART, title: 'Empty: it throws, 100%', why: 'One.\n::error::Two' };
  const critic = model(repo, 'critic', changes(forged), approve());
  const reviewAndSync = async () => {
    await repo.gainsay('review', '--pr', '7', ...critic.flags);
    expect((await repo.json('sync')).code).toBe(0);
  };
  await reviewAndSync();
  const first = hub.author.git('rev-parse', 'cart');
  const rejected = await job(hub);
  expect(rejected).toMatchObject({ code: 1, result: 'rejected', case: 'pr-7' });
  expect(rejected.commands.slice(1)).toEqual([
    '::error title=F1%3A Empty%3A it throws%2C 100%25,file=cart.js,line=41::One.%0A::error::Two',
  ]);
  expect(rejected.summary).toMatch(/^## Gainsay: the gate is closed[\s\S]*### F1: Empty/);

  hub.push({ 'tax.js': 'export const rate = 0.19;\n' });
  expect(await job(hub)).toMatchObject({ code: 1, result: 'edited', summary: expect.stringContaining('tax.js') });
  await reviewAndSync();
  expect(await job(hub)).toMatchObject({ code: 0, result: 'approved' });
  expect(await job(hub, {}, { sha: first })).toMatchObject({ code: 1, result: 'rejected' });
});

test("a fork's shallow checkout can neither bring its own ledger nor loosen the policy", async () => {
  const hub = await cartPull({ 'gainsay.yaml': 'policy: { quorum: 2 }\n' }, { 'gainsay.yaml': 'policy: {}\n' });
  const fork = hub.clone('fork', '--depth', '1');
  fork.git('pull', '-q', 'origin', 'refs/pull/7/head');
  await fork.gainsay('review', '--base', 'origin/main', ...model(fork, 'critic', approve()).flags);
  expect((await fork.json('gate', '--base', 'origin/main')).code).toBe(0);
  expect(await job(hub, {}, { workspace: fork })).toMatchObject({ code: 1, result: 'never-reviewed' });
  await fork.gainsay('sync');
  expect(await job(hub, {}, { workspace: fork })).toMatchObject({ code: 1, result: 'insufficient' });
});

test('a review posts and pushes only when asked to, and the gate then finds it', async () => {
  const hub = await cartPull();
  const inputs = { command: 'review', reviewers: `lint\n\n${model(hub.author, 'critic', approve()).spec}\n` };
  const published = () => [hub.reviews.length, hub.bare.git('branch', '--list', 'gainsay-ledger').trim()];
  expect(await job(hub, inputs)).toMatchObject({ code: 0, result: 'approved', case: 'pr-7' });
  expect(published()).toEqual([0, '']);
  expect((await job(hub, { ...inputs, post: 'true', push: 'True' })).code).toBe(0);
  expect(published()).toEqual([1, 'gainsay-ledger']);
  expect((await job(hub)).code).toBe(0);
  const stale = await job(hub, inputs, { sha: hub.pull.base });
  expect(stale).toMatchObject({ code: 2, summary: expect.stringContaining('The head has moved on') });
});

test('a ledger that cannot be fetched is an error, and so are a wrong input and a wrong event', async () => {
  const hub = await cartPull();
  const errorOf = async (...args) => {
    const { code, result, commands } = await job(hub, ...args);
    expect([code, result]).toEqual([2, 'error']);
    return commands.join('\n');
  };
  expect(await errorOf({ token: 'expired' })).toMatch(/^::error .*ledger/);
  expect(await errorOf({ command: 'merge' })).toContain('must be gate or review');
  expect(await errorOf({}, { event: 'push' })).toContain('not on push');
});

test('the recipe for other CI systems works in a shallow clone', async () => {
  const hub = await cartPull();
  const head = hub.author.git('rev-parse', 'cart');
  hub.author.git('checkout', '-q', 'main');
  hub.author.commit({ 'later.js': 'The base has moved on.\n' });
  hub.author.git('push', '-q', hub.bare.dir, 'main', 'cart');
  const repo = hub.clone('maintainer');
  await repo.gainsay('review', '--pr', '7', ...model(repo, 'critic', approve()).flags);
  const ci = hub.clone('ci', '--depth', '1', '--branch', 'cart');
  ci.write(`${ci.bin}/gainsay`, `#!/bin/sh\nexec node '${inject('dist')}/cli.js' "$@"\n`, { mode: 0o755 });
  const [, recipe] = /## Other CI systems[\s\S]*?```sh\n([\s\S]*?)```/.exec(
    readFileSync(inProject('docs/github.md'), 'utf8'),
  );
  const run = () => bash(recipe, { dir: ci.dir, env: { ...ci.env, TARGET_BRANCH: 'main', HEAD_COMMIT: head } });
  expect(await run()).toMatchObject({ code: 1, stdout: expect.stringContaining('never reviewed') });
  await repo.gainsay('sync');
  expect((await run()).code).toBe(0);
});
