import { expect, test } from 'vitest';
import { changes, finding, model } from '../support/reviewers.js';
import { dismissed, FILES, judged, open } from '../workflows/receive/answers.js';
import { ANSWERS, CHECK, fixStep, problems, submit } from '../workflows/receive/shop.js';
import { failure, github } from './hub.js';

const RUNNER =
  "import { readdirSync } from 'node:fs';\nfor (const file of readdirSync('test')) await import('./test/' + file);\n";

async function shopPull() {
  const { 'README.md': readme, ...code } = FILES;
  const hub = await github(
    { 'package.json': '{"type":"module"}', 'check.js': RUNNER, 'test/empty.js': '', 'README.md': readme },
    code,
  );
  const repo = hub.clone('developer');
  repo.git('fetch', '-q', 'origin', 'refs/pull/7/head:cart');
  repo.git('checkout', '-q', 'cart');
  return { hub, repo };
}

/** Comments that name no severity are rated by the author. */
const RATED = {
  ...ANSWERS.assess,
  rulings: ANSWERS.assess.rulings.with(0, { ...ANSWERS.assess.rulings[0], severity: 'major' }),
};
const idsOf = ({ items }) => items.map(({ foreign_id }) => foreign_id);

test('threads and comments end as a proven fix and challenges, and a rerun finishes a failed posting', async () => {
  const { hub, repo } = await shopPull();
  const threads = [
    hub.thread('src/cart.js', 1, [hub.said('reviewer', 'An empty cart throws.')]),
    hub.thread('src/name.js', 1, [hub.said('reviewer', 'A missing name crashes, @octocat.')]),
  ];
  hub.comments.push(hub.said('scanner[bot]', 'Cents are never rounded, @octocat.'));
  const author = model(repo, 'author', RATED, fixStep());
  const receive = (...flags) => repo.json('receive', '--pr', '7', '--author', author.spec, ...CHECK, ...flags);
  const replies = () =>
    [...threads.map(({ comments }) => comments), hub.comments].map((said) => said.slice(1).map(({ body }) => body));

  const result = await receive();
  expect(result).toMatchObject({ code: 0, case: 'cart', status: 'Resolved', posted: [] });
  expect(problems(repo, result)).toEqual([]);
  expect(replies()).toEqual([[], [], []]);

  hub.intercept = (name) => (name === 'reply' && threads[0].comments.length > 1 ? failure(502, 'Bad Gateway') : null);
  expect((await receive('--post')).error.message).toMatch(/Posted 1 of 3 replies.*posts the rest/);
  hub.intercept = () => null;
  expect((await receive('--post')).posted).toHaveLength(2);
  expect(await receive('--post')).toMatchObject({ code: 0, posted: [] });
  expect(replies()).toEqual([
    [expect.stringMatching(/F1: addressed.*Confirmed.*fails without the fix[\s\S]*node check\.js/)],
    [expect.stringMatching(/F2: rebutted.*Disproved\. Read along the chain/)],
    [expect.stringMatching(/what scanner wrote[\s\S]*F3: rebutted.*Intentional/)],
  ]);
  expect(replies().join()).not.toContain('@octocat');
  expect(author.calls()).toHaveLength(2);
});

test('every page is read, what is settled is skipped, and importing again adds only what is new', async () => {
  const { hub, repo } = await shopPull();
  const { said } = hub;
  hub.pageSize = 2;
  const talk = ['The sum is slow.', 'Is it?', 'Yes, on page two.'].map((words) => said('reviewer', words));
  const long = hub.thread('src/cart.js', 1, [...talk, said('viewer', 'Unsent.', { state: 'PENDING' })]);
  hub.thread('src/cart.js', 1, [said('reviewer', 'Settled.')], { isResolved: true });
  const outdated = hub.thread(
    'src/name.js',
    null,
    [said('reviewer', 'nit: rename it', { author: null, diffHunk: '@@ -0,0 +1 @@\n+const old = 1;' })],
    { isOutdated: true },
  );
  hub.reviews.push(
    said('reviewer', '', { state: 'APPROVED' }),
    said('reviewer', 'Withdrawn.', { state: 'DISMISSED' }),
    said('reviewer', 'Totals need a currency.', { state: 'CHANGES_REQUESTED' }),
  );
  hub.comments.push(
    said('reviewer', 'Thanks!'),
    said('scanner[bot]', 'Stale.', { isMinimized: true }),
    said('scanner[bot]', 'Coverage fell.'),
  );
  const author = model(repo, 'author', judged(dismissed('F1'), dismissed('F2'), dismissed('F3'), open('F4')));
  const receive = () => repo.json('receive', '--pr', '7', '--author', author.spec);

  expect(idsOf(await receive())).toEqual([long.id, outdated.id, hub.reviews[2].id, hub.comments[2].id]);
  expect(author.calls()[0]).toContain('Yes, on page two.');
  expect(author.calls()[0]).toMatch(/ghost wrote:\s+nit: rename it[\s\S]*Outdated[\s\S]*const old = 1/);
  expect(author.calls()[0]).not.toMatch(/Unsent|Settled\.|Withdrawn|Thanks|Stale\./);

  hub.pageSize = 100;
  long.isOutdated = true;
  expect(await receive()).toMatchObject({
    code: 1,
    step: { text: expect.stringMatching(/nothing new.*Still open: F4/) },
  });
  long.comments.push(said('reviewer', 'I still think so.'));
  const added = hub.thread('src/cart.js', 1, [said('reviewer', 'Prices may be strings.')]);
  author.will(judged(dismissed('F1'), dismissed('F5')));
  const again = await receive();
  expect([idsOf(again), again.items.map((item) => item.finding)]).toEqual([
    [long.id, added.id],
    ['F1', 'F5'],
  ]);
  expect((await repo.json('status', 'cart')).findings).toHaveLength(5);
});

test("a hosted run answers Gainsay's own findings where they were posted", async () => {
  const { hub, repo } = await shopPull();
  const onLine = finding('An empty cart throws', { path: 'src/cart.js', line: 1, quote: 'prices.reduce' });
  const critic = model(repo, 'critic', changes(onLine, finding('Nothing is documented', { severity: 'minor' })));
  await repo.gainsay('review', '--pr', '7', '--post', ...critic.flags);
  const receive = () => repo.json('receive', '--pr', '7', '--post');

  const rulings = judged(dismissed('F1'), dismissed('F2'));
  const first = await receive();
  expect(first).toMatchObject({ code: 4, notices: [expect.stringContaining('gainsay receive --pr 7 --post')] });
  let result = await receive();
  expect(result.step.id).toBe(first.step.id);
  result = await submit(repo, result, rulings);
  expect(result.step).toMatchObject({ kind: 'done', text: expect.stringContaining('gainsay receive --pr 7 --post') });

  expect((await receive()).posted).toHaveLength(2);
  expect(hub.threads[0].comments[1].body).toContain('F1: rebutted');
  expect(hub.comments[1].body).toMatch(/Nothing is documented[\s\S]*F2: rebutted/);
  expect((await repo.json('status', 'pr-7')).findings.map(({ state }) => state)).toEqual(['rebutted', 'rebutted']);
});

test("the branch must be checked out, and a fork's code runs no check that was not named", async () => {
  const { hub, repo } = await shopPull();
  hub.pull.fork = true;
  for (const words of ['Empty carts throw.', 'Names crash.', 'Cents.'])
    hub.thread('src/cart.js', 1, [hub.said('reviewer', words)]);
  repo.git('checkout', '-q', 'main');
  expect((await repo.json('receive', '--pr', '7')).error.code).toBe('not-checked-out');
  expect((await repo.json('receive', '--post')).error.code).toBe('usage');

  repo.git('switch', '-q', '--detach', 'refs/gainsay/pull/7');
  repo.write(`${repo.home}/.config/gainsay/config.yaml`, `checks: { tests: touch ${repo.base}/ran }\n`);
  const author = model(repo, 'author', RATED, fixStep());
  const { items } = await repo.json('receive', '--pr', '7', '--author', author.spec);
  expect(items[0]).toMatchObject({ implementation: 'Implemented', proof: null });
  expect(repo.exists('../ran')).toBe(false);
});
