import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { approve, changes, model, shell } from '../support/reviewers.js';
import { failure, listen, TOKEN } from './hub.js';
import { cartPull, EMPTY_CART, NO_GUARD, NO_TESTS, OLD_CODE, RATE } from './samples.js';

const places = ({ threads }) => threads.map(({ path, line, diffSide }) => `${path}:${line} ${diffSide}`).sort();

test('a pull request is reviewed without touching the checkout, and its approval opens the gate on that head', async () => {
  const hub = await cartPull({ 'gainsay.yaml': 'feedback_file: notes.md\n' });
  const repo = hub.clone('maintainer');
  hub.author.git('checkout', '-q', 'main');
  hub.author.commit({ 'later.js': 'The base has moved on.\n' });
  hub.author.git('push', '-q', hub.bare.dir, 'main');
  repo.write('cart.js', 'Work in progress.\n');
  const state = () => [
    readFileSync(repo.path('.git/index')),
    repo.git('--no-optional-locks', 'status', '--short', '--branch'),
    repo.git('for-each-ref', 'refs/heads', 'refs/remotes'),
    repo.exists('.git/FETCH_HEAD'),
  ];
  const before = state();
  expect(await repo.json('gate', '--pr', '7')).toMatchObject({ code: 1, state: 'never-reviewed' });

  const critic = model(repo, 'critic', approve());
  const result = await repo.json('review', '--pr', '#7', ...critic.flags);
  expect(result).toMatchObject({ code: 0, case: 'pr-7', posted: [], subject: { files: ['cart.js', 'tax.js'] } });
  expect(result.pull).toMatchObject({ number: 7, base: 'main', head: hub.author.git('rev-parse', 'cart') });
  expect(state()).toEqual(before);
  expect(new Set(hub.requests)).toEqual(new Set(['pull']));

  hub.author.git('checkout', '-q', 'cart');
  expect((await hub.author.json('gate', '--base', 'main')).subject.digest).toBe(result.subject.digest);
  expect((await repo.json('gate', '--pr', '7')).code).toBe(0);
  hub.push({ 'tax.js': 'export const rate = 0;\n' });
  const closed = await repo.gainsay('gate', '--pr', '7');
  expect(closed).toMatchObject({ code: 1, stdout: expect.stringMatching(/edited[\s\S]*Next: gainsay review --pr 7/) });
});

test("a stranger's branch sets no policy and is not a command's folder, even when it is checked out", async () => {
  const hub = await cartPull(
    { 'gainsay.yaml': 'policy: { require_person: true }\n' },
    { 'gainsay.yaml': 'policy: {}\n' },
  );
  const repo = hub.clone('maintainer');
  repo.git('pull', '-q', 'origin', 'refs/pull/7/head');
  const critic = model(repo, 'critic', shell(`ls > ${repo.base}/seen; echo '${JSON.stringify(approve())}'`));
  expect(await repo.json('review', '--pr', '7', ...critic.flags)).toMatchObject({
    outcome: 'approved',
    gate_open: false,
  });
  expect(repo.read('../seen')).not.toContain('cart.js');
  expect(await repo.json('gate', '--pr', '7')).toMatchObject({ code: 1, state: 'insufficient' });
  expect((await repo.json('verdict', 'pr-7', 'approve', '--message', 'Read it.')).code).toBe(0);

  hub.bare.git('update-ref', 'refs/heads/main', 'refs/pull/7/head');
  hub.pull.state = 'closed';
  expect((await repo.json('gate', '--pr', '7')).code).toBe(0);
});

test('one review holds the line comments and the rest, and nothing is posted twice', async () => {
  const hub = await cartPull();
  hub.pageSize = 1;
  const repo = hub.clone('maintainer');
  const leaky = { ...RATE, why: `Ask @acme/owners. The token is ${TOKEN}.` };
  const critic = model(repo, 'critic', changes(EMPTY_CART, NO_GUARD, leaky, OLD_CODE, NO_TESTS));
  const post = () => repo.json('review', '--pr', '7', '--post', ...critic.flags);

  expect(await post()).toMatchObject({ code: 1, posted: [expect.stringContaining('/pull/7#')], warnings: [] });
  expect(places(hub)).toEqual(['cart.js:1 LEFT', 'cart.js:41 RIGHT', 'tax.js:1 RIGHT']);
  expect(hub.reviews).toMatchObject([{ event: 'COMMENT', commit_id: hub.author.git('rev-parse', 'HEAD') }]);
  expect(hub.reviews[0].body).toMatch(/computed twice\n\nWhere: cart.js:21[\s\S]*Nothing is tested/);
  expect(JSON.stringify(hub.threads)).not.toMatch(new RegExp(`${TOKEN}|@acme`));
  expect(await post()).toMatchObject({ calls: 0, posted: [] });

  hub.pageSize = 100;
  hub.push({ 'cart.js': `// Moves every line down.\n${hub.author.read('cart.js')}` });
  critic.will(changes({ ...EMPTY_CART, line: 42 }));
  expect((await post()).posted).toHaveLength(1);
  expect(hub.threads).toHaveLength(3);
  expect(hub.reviews[1].body).toMatch(/Posted before, and still open[\s\S]*An empty cart throws/);
});

test('a post that fails is finished by a rerun, whether or not it landed, and no reviewer is called again', async () => {
  const hub = await cartPull();
  const repo = hub.clone('maintainer');
  const critic = model(repo, 'critic', changes(EMPTY_CART));
  const post = () => repo.json('review', '--pr', '7', '--post', ...critic.flags);

  hub.intercept = (name) => (name === 'review' ? failure(403, 'Resource not accessible by integration') : null);
  expect((await post()).error).toEqual({
    code: 'github-forbidden',
    message: expect.stringMatching(/pull-requests: write[\s\S]*recorded in case pr-7/),
  });
  hub.intercept = (name, serve) => (name === 'review' ? serve() && failure(502, 'Bad Gateway') : null);
  expect((await post()).error.code).toBe('github-failed');
  hub.intercept = () => null;
  expect(await post()).toMatchObject({ code: 1, posted: [] });
  expect([hub.reviews.length, hub.threads.length, critic.calls().length]).toEqual([1, 1, 1]);
});

test('findings go in the body if GitHub cannot place their lines', async () => {
  const hub = await cartPull();
  const repo = hub.clone('maintainer');
  hub.intercept = (name) => {
    if (name === 'review') hub.bare.git('update-ref', 'refs/pull/7/head', 'main');
  };
  const result = await repo.json('review', '--pr', '7', '--post', ...model(repo, 'critic', changes(RATE)).flags);
  expect(result.warnings).toEqual([expect.stringContaining('refused the line comments')]);
  expect(hub.reviews).toMatchObject([{ body: expect.stringContaining('Where: tax.js:1') }]);
});

describe('bad input', () => {
  test('each failure names its cause and its cure, before any reviewer is called', async () => {
    const hub = await cartPull();
    const repo = hub.clone('maintainer');
    const critic = model(repo, 'critic', approve());
    const error = async (number, env) => {
      const { code, json } = await repo.run(['review', '--pr', number, ...critic.flags, '--json'], { env });
      expect(code).toBe(2);
      return `${json.error.code}: ${json.error.message}`;
    };
    expect(await error('7', { GITHUB_TOKEN: '' })).toMatch(/^github-token: There is no token.*gh auth login/);
    expect(hub.requests).toEqual([]);
    expect(await error('7', { GITHUB_TOKEN: 'expired' })).toMatch(/^github-token: .*GITHUB_TOKEN was refused.*Renew/);
    expect(await error('8')).toMatch(/^github-not-found: .*pull request 8 of acme\/shop.*Check the number/);
    hub.intercept = () =>
      failure(403, 'API rate limit exceeded', { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': '2145916800' });
    expect(await error('7')).toMatch(/^github-rate-limit: .*again after 00:00:00 UTC/);
    hub.intercept = () => failure(429, 'You have exceeded a secondary rate limit', { 'retry-after': '900' });
    expect(await error('7')).toMatch(/^github-rate-limit: .*again in 900 seconds/);
    hub.intercept = () => null;
    hub.pull.head = 'a'.repeat(40);
    expect(await error('7')).toMatch(/^pull-moved: .*run this again/);
    hub.bare.git('update-ref', '-d', 'refs/pull/7/head');
    expect(await error('7')).toMatch(/^fetch-failed: .*git fetch origin/);
    const portal = await listen((_, response) => response.end('<h1>Sign in</h1>'));
    expect(await error('7', { GITHUB_API_URL: portal })).toMatch(/^github-failed: .*does not answer as GitHub does/);
    expect(critic.wasCalled()).toBe(false);
  });

  test('a short rate limit is waited out', async () => {
    const hub = await cartPull();
    hub.intercept = () =>
      hub.requests.length === 1 ? failure(403, 'A secondary rate limit', { 'retry-after': '1' }) : null;
    expect(await hub.clone('maintainer').json('gate', '--pr', '7')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('1 second'),
    });
  });

  test('a shallow clone without the merge base is told a cure that works', async () => {
    const hub = await cartPull();
    hub.author.git('checkout', '-q', 'main');
    hub.author.commit({ 'later.js': 'The base has moved on.\n' });
    hub.author.git('push', '-q', hub.bare.dir, 'main');
    const repo = hub.clone('shallow', '--depth', '1');
    const { error } = await repo.json('gate', '--pr', '7');
    expect(error).toMatchObject({ code: 'no-merge-base', message: expect.stringContaining('git fetch --unshallow') });
    repo.git('fetch', '-q', '--unshallow');
    expect((await repo.json('review', '--pr', '7', '--dry-run')).subject.files).toEqual(['cart.js', 'tax.js']);
  });

  test('flags that do not go together are refused before any request', async () => {
    const hub = await cartPull();
    const repo = hub.clone('maintainer');
    for (const flags of ['--post', '--pr x', '--pr 7 --staged', '--pr 7 --post --dry-run']) {
      expect((await repo.json('review', ...flags.split(' '))).error.code, flags).toBe('usage');
    }
    expect(hub.requests).toEqual([]);
  });
});
