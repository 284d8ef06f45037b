import { execFileSync, spawn } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { expect, inject, test } from 'vitest';
import { parse } from 'yaml';
import { token } from '../support/credentials.js';
import { addStandInSandbox, BUGGY, FIXED, reproduction, SCRIPT, SUB_ADDS } from '../support/proof.js';
import { approve, changes, model, shell } from '../support/reviewers.js';
import { plainFolder, programPath } from '../support/sandbox.js';
import { failure, github, TOKEN } from './hub.js';
import { cartPull, EMPTY_CART, RATE } from './samples.js';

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
async function job(hub, inputs = {}, { number = 7, sha, workspace, fork, event = 'pull_request', payload } = {}) {
  const runner = hub.author.at(`../job-${++jobs}`);
  const head = {
    sha: sha ?? hub.bare.git('rev-parse', `refs/pull/${number}/head`),
    ref: 'cart',
    repo: { id: fork ? 2 : 1 },
  };
  const pull = { number, state: 'open', head, base: { sha: hub.pull.base, ref: 'main', repo: { id: 1 } } };
  const step = ACTION.runs.steps.find(({ id }) => id === 'run');
  const given = { token: TOKEN, ...inputs };
  const filled = (value) =>
    value.replace(/\$\{\{ inputs\.([\w-]+) \}\}/, (_, name) => given[name] ?? ACTION.inputs[name].default);
  const temp = runner.at('temp').dir;
  symlinkSync(`${inject('dist')}/action`, runner.at('temp/gainsay-action').path('dist'));
  const env = {
    ...runner.env,
    ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, filled(value)])),
    ...{ GITHUB_SERVER_URL: hub.origin, GITHUB_API_URL: `${hub.origin}/api/v3`, GITHUB_REPOSITORY: 'acme/shop' },
    ...{
      RUNNER_TEMP: temp,
      GITHUB_WORKSPACE: (workspace ?? runner).dir,
      GITHUB_HEAD_REF: 'cart',
      GITHUB_BASE_REF: 'main',
    },
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: runner.write('event.json', JSON.stringify(payload ?? { pull_request: pull })),
    GITHUB_OUTPUT: runner.write('output', ''),
    GITHUB_STEP_SUMMARY: runner.write('summary', ''),
  };
  const { code, stdout, stderr } = await bash(step.run, { dir: (workspace ?? runner).dir, env });
  expect([stderr, readdirSync(temp)]).toEqual(['', ['gainsay-action']]);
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
  return { code, commands, ...outputs, stdout, summary: runner.read('summary') };
}

test('the gate follows the ledger of the base repository, for the commit of its event', async () => {
  const hub = await cartPull();
  const repo = hub.clone('maintainer');
  const forged = { ...EMPTY_CART, title: 'Empty: it throws, 100%', why: 'One.\n::error::Two' };
  const critic = model(
    repo,
    'critic',
    changes(forged),
    approve({ earlier: [{ id: 'F1', status: 'fixed', why: 'Gone.' }] }),
  );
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
  const underOwnPolicy = ['--base', 'origin/main', '--config', fork.write('../own.yaml', 'policy: { quorum: 1 }\n')];
  await fork.gainsay('review', ...underOwnPolicy, ...model(fork, 'critic', approve()).flags);
  expect((await fork.json('gate', ...underOwnPolicy)).code).toBe(0);
  expect(await job(hub, {}, { workspace: fork })).toMatchObject({ code: 1, result: 'never-reviewed' });
  await fork.gainsay('sync');
  expect(await job(hub, {}, { workspace: fork })).toMatchObject({ code: 1, result: 'insufficient' });
});

test('a review posts and pushes only when asked to, and the gate then finds it', async () => {
  const hub = await cartPull();
  const inputs = { command: 'review', reviewers: `lint\n\n${model(hub.author, 'critic', approve()).spec}\n` };
  const published = () => [hub.comments.length, hub.bare.git('branch', '--list', 'gainsay-ledger').trim()];
  expect(await job(hub, inputs)).toMatchObject({ code: 0, result: 'approved', case: 'pr-7' });
  expect(published()).toEqual([0, '']);
  expect((await job(hub, { ...inputs, post: 'true', push: 'True' })).code).toBe(0);
  expect(published()).toEqual([1, 'gainsay-ledger']);
  expect((await job(hub)).code).toBe(0);
  const stale = await job(hub, inputs, { sha: hub.pull.base });
  expect(stale).toMatchObject({ code: 2, summary: expect.stringContaining('The head has moved on') });
});

const reviewing = (critic, more) => ({
  command: 'review',
  reviewers: critic.spec,
  post: 'true',
  push: 'true',
  ...more,
});

test('one job reviews, posts, pushes and gates each push, and a person has the last word', async () => {
  const hub = await cartPull({ 'gainsay.yaml': 'policy: { max_rounds: 1 }\n' });
  const critic = model(hub.author, 'critic', changes(RATE));
  const sarif = hub.author.path('../findings.sarif');
  expect(await job(hub, reviewing(critic, { sarif }))).toMatchObject({
    code: 1,
    result: 'changes',
    gate: 'rejected',
    sarif,
  });
  expect(JSON.parse(readFileSync(sarif, 'utf8')).runs[0].results).toHaveLength(1);
  expect(hub.comments).toMatchObject([{ body: expect.stringMatching(/gate is closed[\s\S]*F1 \(major\) is open/) }]);

  hub.push({ 'notes.md': 'Rates are percentages.\n' });
  const limited = await job(hub, reviewing(critic));
  expect(limited).toMatchObject({ code: 1, gate: 'edited', stdout: expect.stringContaining('the limit is 1') });
  expect(hub.comments[0].body).toMatch(/Next, for a person.*--another-round/);
  const repo = hub.clone('maintainer');
  await repo.gainsay('sync');
  await repo.gainsay('gate', '--pr', '7');
  const subject = ['--commit', 'refs/gainsay/pull/7', '--base', 'refs/gainsay/base/7'];
  expect((await repo.json('verdict', 'pr-7', 'override', ...subject, '--message', 'Intended.')).code).toBe(0);
  await repo.gainsay('sync');
  expect(await job(hub, reviewing(critic))).toMatchObject({ code: 0, gate: 'approved' });
  expect(hub.comments).toMatchObject([{ body: expect.stringContaining('gate is open') }]);
  expect(critic.calls()).toHaveLength(1);
});

test('a round reaches the ledger even if it cannot be posted, so the next job calls nobody', async () => {
  const hub = await cartPull();
  const critic = model(hub.author, 'critic', approve());
  hub.intercept = (name) => (name === 'comment' ? failure(403, 'Resource not accessible by integration') : null);
  expect(await job(hub, reviewing(critic))).toMatchObject({
    code: 2,
    summary: expect.stringContaining('pull-requests: write'),
  });
  hub.intercept = () => null;
  expect((await job(hub, reviewing(critic))).code).toBe(0);
  expect([critic.calls().length, hub.comments.length]).toEqual([1, 1]);
});

test('a job reproduces a finding, and the job for its fix proves it and resolves its thread', async () => {
  const hub = await github({ '.gitignore': 'node_modules\n', 'm.js': '' }, { 'm.js': BUGGY });
  addStandInSandbox(hub.author);
  const workspace = hub.clone('checkout');
  // The reproduction needs an installed package, which prints a credential and a mention.
  const secret = token('printed');
  workspace.write('node_modules/noise/index.js', `exports.words = '${secret} @octocat';\n`);
  const script = SCRIPT.replace('m.sub(3, 1));', "m.sub(3, 1), require('noise').words);");
  const critic = model(hub.author, 'critic', changes(SUB_ADDS), approve());
  const author = model(hub.author, 'author', reproduction(script));
  const inputs = reviewing(critic, { prove: 'true', author: author.spec });

  expect((await job(hub, inputs, { workspace })).code).toBe(1);
  const [summary] = hub.comments;
  expect(summary.body).toMatch(/\| open, reproduced \|[\s\S]*> \$ node test\/sub.js\n> wrong difference: 4 MASKED-/);
  expect(summary.body).not.toMatch(new RegExp(`${secret}|@octocat`));

  hub.push({ 'm.js': FIXED });
  expect((await job(hub, inputs, { workspace })).code).toBe(0);
  expect(summary.body).toMatch(/gate is open[\s\S]*\| addressed, proven \|/);
  expect([hub.threads.map(({ isResolved }) => isResolved), author.calls().length]).toEqual([[true], 1]);
});

test.each(['fork', 'bot'])(
  "a %s's code is never run, even if the job has secrets and is asked to prove",
  async (kind) => {
    const hub = await github({ 'm.js': '' }, { 'm.js': BUGGY });
    addStandInSandbox(hub.author);
    hub.pull[kind] = true;
    const author = model(hub.author, 'author', reproduction());
    const inputs = reviewing(model(hub.author, 'critic', changes(SUB_ADDS)), {
      prove: 'true',
      author: author.spec,
      post: 'false',
    });
    const result = await job(hub, inputs, { fork: kind === 'fork', event: 'pull_request_target' });
    expect(result).toMatchObject({ code: 1, result: 'changes', stdout: expect.stringContaining('Nothing is proven') });
    expect(author.wasCalled()).toBe(false);
  },
);

/** A pull request whose base accepts rounds that CI has signed. Its head trusts the author's key in CI's place. */
async function signedPull(base, head) {
  const home = plainFolder();
  const [ci, own] = ['ci', 'own'].map((name) => {
    execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', home.path(name)]);
    return { secret: home.read(name), line: `${name}@example.com ${home.read(`${name}.pub`)}` };
  });
  const signers = ci.line.replace(' ', ' namespaces="gainsay-round" ');
  const hub = await github(
    { ...base, signers, 'gainsay.yaml': 'policy: { signers: signers }\n' },
    { ...head, signers: own.line },
  );
  symlinkSync(programPath('ssh-keygen'), `${hub.author.bin}/ssh-keygen`);
  return { hub, ci, own };
}

test('under policy.signers, only a job with the key that the base lists opens the gate', async () => {
  const { hub, ci, own } = await signedPull({ 'm.js': '' }, { 'm.js': FIXED });
  const seen = hub.author.path('../seen');
  const critic = model(hub.author, 'critic', shell(`env >> ${seen}; echo '${JSON.stringify(approve())}'`));
  const withKey = (key) => job(hub, reviewing(critic, { 'signing-key': key }));
  for (const key of ['', own.secret]) {
    const result = await withKey(key);
    expect(result).toMatchObject({
      code: 1,
      gate: 'insufficient',
      summary: expect.stringContaining('no good signature'),
    });
  }
  expect(await withKey('Not a key')).toMatchObject({ code: 2, summary: expect.stringContaining('could not sign') });

  const signed = await withKey(ci.secret.replaceAll('\n', '\r\n'));
  expect(signed).toMatchObject({ code: 0, summary: expect.stringContaining('signed by ci@example.com') });
  expect((await job(hub)).code).toBe(0);
  expect((await withKey(ci.secret)).code).toBe(0);
  // No signer builds on an unsigned round, and the last job found its own.
  expect(critic.calls()).toHaveLength(3);
  const published = [signed.stdout, signed.summary, hub.comments[0].body, readFileSync(seen, 'utf8')];
  expect(published.join('\n') + hub.bare.git('log', '-p', 'gainsay-ledger')).not.toContain(ci.secret.split('\n')[4]);
  const repo = hub.clone('maintainer');
  expect((await repo.json('gate', '--pr', '7')).verdict.signed_by).toBe('ci@example.com');
});

test('a signing job signs its proofs, and posts no decision that is unsigned', async () => {
  const { hub, ci } = await signedPull({ 'm.js': '' }, { 'm.js': BUGGY, 'gainsay.yaml': '' });
  addStandInSandbox(hub.author);
  const critic = model(hub.author, 'critic', changes(SUB_ADDS), approve());
  const author = model(hub.author, 'author', reproduction());
  const sarif = hub.author.path('../findings.sarif');
  const inputs = reviewing(critic, { prove: 'true', author: author.spec, 'signing-key': ci.secret, sarif });
  expect((await job(hub, inputs)).code).toBe(1);
  expect(hub.bare.git('grep', '-h', '"finding.reproduced"', 'gainsay-ledger')).toContain('"signature"');

  const repo = hub.clone('outsider');
  await repo.gainsay('decide', 'pr-7', 'F1', 'It is meant to add');
  await repo.gainsay('sync');
  const decided = await job(hub, inputs);
  expect(decided.code).toBe(1);
  expect(decided.summary + hub.comments[0].body).not.toMatch(/decided|meant to add/);
  expect(JSON.parse(readFileSync(sarif, 'utf8')).runs[0].results).toHaveLength(1);

  hub.push({ 'm.js': FIXED });
  expect((await job(hub, inputs)).code).toBe(0);
  expect(hub.comments[0].body).toMatch(/gate is open[\s\S]*\| addressed, proven \|/);
});

async function twoPulls() {
  const hub = await cartPull();
  hub.numbers.push(8);
  hub.author.git('checkout', '-qb', 'stock', 'main');
  hub.push({ 'stock.js': 'export const stock = 3;\n' }, 8);
  return hub;
}

test('two pull requests push the ledger at the same moment, and both rounds are kept', async () => {
  const hub = await twoPulls();
  const waiting = [];
  hub.beforePush = () =>
    new Promise((go) => {
      if (waiting.push(go) >= 2) for (const release of waiting) release();
    });
  const inputs = reviewing(model(hub.author, 'critic', approve()), { post: 'false' });
  const both = (given) => Promise.all([7, 8].map(async (number) => (await job(hub, given, { number })).code));
  expect(await both(inputs)).toEqual([0, 0]);
  expect(waiting).toHaveLength(3);
  expect(await both({})).toEqual([0, 0]);
});

test('a merge group passes only if every pull request in it is approved, and it calls no model', async () => {
  const hub = await twoPulls();
  const critic = model(hub.author, 'critic', approve());
  const inputs = reviewing(critic, { post: 'false' });
  const [first, second] = ['a', 'b'].map((digit) => digit.repeat(40));
  hub.queue = [
    { number: 7, merged: first },
    { number: 8, merged: second },
  ];
  const group = (number, head_sha) => {
    const head_ref = `refs/heads/gh-readonly-queue/main/pr-${number}-${hub.pull.base}`;
    return job(hub, inputs, {
      event: 'merge_group',
      payload: { merge_group: { head_sha, head_ref, base_ref: 'refs/heads/main' } },
    });
  };
  await job(hub, inputs, { number: 8 });
  expect(await group(8, second)).toMatchObject({ code: 1, summary: expect.stringContaining('Pull request 7') });
  await job(hub, inputs);
  expect((await group(8, second)).code).toBe(0);
  expect(await group(8, 'c'.repeat(40))).toMatchObject({ code: 2, summary: expect.stringContaining('no longer has') });
  expect(critic.calls()).toHaveLength(2);
});

test("a fork's own run only asks the gate, and a maintainer's run reviews it without its files", async () => {
  const hub = await cartPull();
  hub.pull.fork = true;
  const seen = hub.author.path('../seen');
  const critic = model(hub.author, 'critic', shell(`(ls; env) > ${seen}; echo '${JSON.stringify(approve())}'`));
  expect(await job(hub, reviewing(critic), { fork: true })).toMatchObject({ code: 1, gate: 'never-reviewed' });
  expect([critic.wasCalled(), hub.requests]).toEqual([false, []]);

  const dispatched = await job(hub, reviewing(critic, { pr: '7' }), { event: 'workflow_dispatch', payload: {} });
  expect(dispatched).toMatchObject({ code: 0, head: hub.author.git('rev-parse', 'cart') });
  expect(readFileSync(seen, 'utf8')).not.toMatch(/cart\.js|INPUT_/);
  expect((await job(hub, reviewing(critic), { fork: true })).code).toBe(0);

  hub.push({ 'tax.js': 'export const rate = 0.19;\n' });
  expect((await job(hub, reviewing(critic), { fork: true, event: 'pull_request_target' })).code).toBe(0);
  expect(critic.calls()).toHaveLength(2);
});

test('a ledger that cannot be fetched is an error, and so are a wrong input and a wrong event', async () => {
  const hub = await cartPull();
  const errorOf = async (...args) => {
    const { code, result, commands } = await job(hub, ...args);
    expect([code, result]).toEqual([2, 'error']);
    return commands.join('\n');
  };
  expect(await errorOf({ token: 'expired' })).toMatch(/^::error .*ledger/);
  expect(await errorOf({ prove: 'true' })).toContain('needs "author"');
  expect(await errorOf({ command: 'merge' })).toContain('must be gate or review');
  expect(await errorOf({}, { event: 'push', payload: {} })).toContain('On push, the input "pr"');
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
