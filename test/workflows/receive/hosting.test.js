import { describe, expect, test } from 'vitest';
import { FIXED, reviewedDefect } from '../../support/proof.js';
import { approve, changes, finding, model } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';
import { assessed, CODE, chain, change, claim, confirmed, dismissed, FILES, fixed, judged, plan } from './answers.js';
import { ANSWERS, CHECK, problems, reports, reviewedShop, reviewShop, shop, submit, writeFix } from './shop.js';

/* What a host sees and leaves behind, on real repositories. */

const sarif = (...results) =>
  JSON.stringify({ version: '2.1.0', runs: [{ tool: { driver: { name: 'scan' } }, results }] });
const notesAnswer = (claims, assessment) => ({ is_review: true, claims, ...assessment });

test('hosting five findings takes two tasks and under 12 KB of step text', async () => {
  const repo = shop();
  const titles = ['An empty cart throws', 'A missing name crashes', 'Cents drift', 'Prices may be text', 'It is slow'];
  const why =
    'When the checkout passes such a list, reduce() is reached with it unchanged, and the customer sees an error page or a wrong total in place of the order summary.';
  const found = titles.map((title) =>
    finding(title, { ...CODE, line: 1, why, fix: 'Handle that case before the sum.' }),
  );
  await repo.gainsay('review', ...model(repo, 'critic', changes(...found)).flags);
  const labels = titles.map((_, index) => `F${index + 1}`);
  const send = (step, result) => repo.run(['submit', 'cart', '-', '--step', step], { input: JSON.stringify(result) });

  const first = await repo.gainsay('receive', ...CHECK);
  const second = await send(
    'assess-1',
    assessed(
      labels.map((label) => chain([label])),
      ...labels.map((label) => confirmed(label)),
    ),
  );
  writeFix(repo);
  const others = labels.slice(1).map((label) => change(label, { failure_text: null, no_test_reason: 'The same line' }));
  const last = await send('fix-1', fixed(change('F1'), ...others));

  expect([first.code, second.code, last.code]).toEqual([4, 4, 0]);
  // All that is printed for the two tasks, with their schemas and the plan.
  const printed = first.stdout + second.stdout;
  expect(Buffer.byteLength(printed)).toBeLessThan(12_000);
  for (const title of titles) expect(printed.split(title.replace(/^An empty cart/, 'cart'))).toHaveLength(2);
});

test('a check that already fails is shown first, and still proves a new test', async () => {
  const repo = shop();
  repo.write('test/old.js', "throw new Error('an unrelated old failure');\n");
  await reviewShop(repo);
  const first = await repo.json('receive', ...CHECK);
  expect(first.notices).toEqual([expect.stringMatching(/already fails.*an unrelated old failure/s)]);
  const fixing = await submit(repo, first, ANSWERS.assess);
  writeFix(repo);
  const result = await submit(repo, fixing, ANSWERS.fix);
  expect([result.status, result.items[0].proof.kind, problems(repo, result)]).toEqual(['Resolved', 'proven', []]);
});

test('a reproduction that exists proves the fix, with no check and no new test', async () => {
  const { repo, prove } = await reviewedDefect();
  await prove();
  const first = await repo.json('receive');
  expect([first.warnings, first.step.text]).toEqual([[], expect.stringContaining('wrong difference: 4')]);
  const traced = chain(['F1'], {
    basis: { kind: 'hard-invariant', evidence: 'sub subtracts', citation: null },
    citations: [{ path: 'm.js', quote: 'exports.sub' }],
  });
  let result = await submit(
    repo,
    first,
    assessed([traced], confirmed('F1', { fix: plan({ files: ['m.js'], test_files: [] }) })),
  );
  const done = fixed(change('F1', { files: ['m.js'], failure_text: null }));
  repo.write('m.js', `${repo.read('m.js')}// Fixed.\n`);
  result = await submit(repo, result, done);
  expect(result.step.text).toMatch(/reproduction still fails.*wrong difference: 4/s);
  repo.write('m.js', FIXED);
  result = await submit(repo, result, done);
  expect([result.status, problems(repo, result)]).toEqual(['Resolved', []]);
  expect((await repo.json('status', 'feat')).findings).toMatchObject([{ state: 'addressed', proof: 'proven' }]);
});

describe("a colleague's notes", () => {
  test("join the branch's case, with one label in every output, and get a reply", async () => {
    const repo = await reviewedShop();
    const first = await repo.json('receive', repo.write('../notes.md', 'Thanks!\n\nTotals are slow.\n'), '--no-fix');
    expect([first.case, first.step.text]).toEqual(['cart', expect.stringContaining('Label the claims F4, F5')]);
    const result = await submit(repo, first, notesAnswer([claim('F4', 'Totals are slow.')], judged(dismissed('F4'))));

    expect(result).toMatchObject({
      items: [{ id: 'F4', finding: 'F4', report_id: 'F4' }],
      unclaimed: ['Thanks!'],
      reply: '- F4 **Totals are slow.**\n  No change. The code is right. The cited line handles it.',
    });
    const outputs = [result.step.text, repo.read(result.source_report), repo.read(result.resolution_report)];
    for (const text of outputs) expect(new Set(text.match(/\bF\d+\b/g))).toEqual(new Set(['F4']));
    expect([result.step.text.includes(result.reply), problems(repo, result)]).toEqual([true, []]);
  });

  test('are known to the gate and the first round, even on a branch with no change yet', async () => {
    const repo = repository(FILES);
    const first = await repo.json('receive', repo.write('../notes.md', 'Empty carts throw.'), '--no-fix');
    await submit(repo, first, notesAnswer([claim('F1', 'Empty carts throw.')], judged(confirmed('F1'))));
    repo.write('src/name.js', '// Another change.\n');
    const critic = model(repo, 'critic', approve());
    expect(await repo.json('review', ...critic.flags)).toMatchObject({ case: first.case, gate_open: false });
    expect(critic.calls()[0]).toContain('F1 (major): Empty carts throw.');
  });

  test('of one name on two branches share nothing', async () => {
    const repo = repository(FILES);
    const notes = repo.write('../notes.md', 'Empty carts throw.');
    for (const [branch, ruling] of [
      ['one', dismissed('F1')],
      ['two', confirmed('F1')],
    ]) {
      repo.git('checkout', '-qb', branch, 'main');
      repo.commit({ [`${branch}.js`]: '// Work.\n' });
      const first = await repo.json('receive', notes, '--no-fix');
      await submit(repo, first, notesAnswer([claim('F1', 'Empty carts throw.')], judged(ruling)));
    }
    const states = async (name) => (await repo.json('status', name)).findings.map(({ state }) => state);
    expect([await states('one'), await states('two')]).toEqual([['rebutted'], ['open']]);
  });

  test("that are a bot's folded claims need no model to list them", async () => {
    const repo = shop();
    const claims = '`1`: _Major_ **One**\n\nWhy.\n\n---\n\n`2`: **Two**\n\nWhy.';
    const body = `Posted: 0\n\n<details><summary>Comments (2)</summary>\n<details><summary>src/cart.js (2)</summary>\n\n${claims}\n\n</details></details>\n`;
    const first = await repo.json('receive', repo.write('../bot.md', body));
    expect(first.step.text).toMatch(
      /F1\n {2}severity: major\n {2}title: One\n {2}at: src\/cart.js:1.*F2\n {2}severity: unrated/s,
    );
    expect((await submit(repo, first, judged(dismissed('F1'), dismissed('F2')))).unclaimed).toEqual(['Posted: 0']);
  });
});

test('a claim with no severity closes the gate once it is confirmed as a defect', async () => {
  const repo = shop();
  await repo.gainsay('review', ...model(repo, 'critic', approve()).flags);
  const log = repo.write('../scan.sarif', sarif({ kind: 'review', message: { text: 'Can this throw?' } }));
  const first = await repo.json('receive', log, '--no-fix');
  expect((await repo.json('gate')).code).toBe(0);
  await submit(repo, first, judged(confirmed('F1', { severity: 'major' })));
  expect(await repo.json('gate')).toMatchObject({ code: 1, in_the_way: [{ kind: 'open', finding: 'F1' }] });
  expect((await repo.json('status', 'cart')).findings).toMatchObject([
    { severity: 'major', reviewers: ['scan'], also: [] },
  ]);
});

test('a finding that a person has decided is done as decided, with no question', async () => {
  const repo = shop();
  const choice = finding('What does an empty cart cost?', { ...CODE, needs_person: true });
  await repo.gainsay('review', ...model(repo, 'critic', changes(choice)).flags);
  await repo.gainsay('decide', 'cart', 'F1', 'It is free');
  const first = await repo.json('receive', ...CHECK);
  expect(first.step.text).toContain('decision: It is free');
  const basis = { kind: 'product-intent', evidence: 'It should be free', citation: null };
  const fixing = await submit(repo, first, assessed([chain(['F1'], { basis })], confirmed('F1')));
  writeFix(repo);
  const result = await submit(repo, fixing, ANSWERS.fix);
  expect([result.status, result.reply, problems(repo, result)]).toEqual(['Resolved', null, []]);
  const critic = model(repo, 'second', approve());
  await repo.gainsay('review', ...critic.flags);
  expect(critic.calls()[0]).toContain('It is free');
});

test('a run can be abandoned, which keeps its rulings and the files, and a new one can begin', async () => {
  const repo = await reviewedShop();
  const fixing = await submit(repo, await repo.json('receive', ...CHECK), ANSWERS.assess);
  repo.write('test/cart.js', '// Half done.\n');
  expect(await repo.json('receive', '--abandon')).toMatchObject({ code: 0, case: 'cart', status: 'Abandoned' });
  expect((await repo.json('status')).cases).toMatchObject([{ unfinished_run: null }]);
  expect((await repo.json('status', 'cart')).findings.map(({ state }) => state)).toEqual([
    'open',
    'rebutted',
    'rebutted',
  ]);
  expect(repo.read('test/cart.js')).toBe('// Half done.\n');
  expect((await submit(repo, fixing, ANSWERS.fix)).error.code).toBe('stale-step');
  expect((await repo.json('receive', 'cart', '--abandon')).error.code).toBe('unknown-run');
  expect((await repo.json('receive', ...CHECK)).step.id).toBe('assess-1.2');
});

test.each([
  ['by default', () => {}, false],
  ['if the user has emptied its .gitignore', (repo) => repo.commit({ 'tmp/reviews/.gitignore': '' }), true],
  ['if the user commits reports', (repo) => repo.commit({ 'tmp/reviews/earlier.txt': 'A report' }), true],
])('git add -A takes the reports only by choice: %s', async (_, choose, isTaken) => {
  const repo = repository(FILES);
  choose(repo);
  await repo.gainsay('receive', repo.write('../scan.sarif', sarif()));
  repo.git('add', '-A');
  expect(reports(repo)).toHaveLength(2);
  expect(repo.git('diff', '--cached', '--name-only').split('\n').filter(Boolean)).toHaveLength(isTaken ? 2 : 0);
});
