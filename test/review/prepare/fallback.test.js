import { expect, test } from 'vitest';
import { approve, changes, finding, model, shell } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';

const PLAN = '# Plan\n\n1. Write the rows to a file, and check them with `npm test`.\n';
const FAILS = shell('echo out of quota >&2; exit 1');

/** `reviewers` gives each name its scripted step, and any settings. */
function setUp(reviewers, { panel = ['first'], policy = {} } = {}) {
  const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': JSON.stringify({ feedback: 'off', policy }) });
  const [models, configured] = [{}, {}];
  for (const [name, [step, settings]] of Object.entries(reviewers)) {
    models[name] = model(repo, name, step);
    configured[name] = { spec: models[name].command, ...settings };
  }
  repo.at(repo.home).write('.config/gainsay/config.yaml', JSON.stringify({ reviewers: configured, panel }));
  return { repo, ...models, review: (...flags) => repo.json('review', 'plan.md', ...flags) };
}

const verdicts = ({ reviews }) => Object.fromEntries(reviews.map(({ reviewer, verdict }) => [reviewer, verdict]));

test('a fallback is called only when its reviewer fails, and answers under its own name', async () => {
  const rejection = changes(finding('The file has no format'));
  const { first, second, review } = setUp({ first: [approve(), { fallback: 'second' }], second: [rejection] });
  expect(verdicts(await review())).toEqual({ first: 'approve' });
  expect(second.wasCalled()).toBe(false);

  first.will(FAILS);
  const result = await review('--fresh');
  expect(verdicts(result)).toEqual({ first: 'none', second: 'changes' });
  expect(result).toMatchObject({ outcome: 'changes', findings: [{ reviewers: ['second'] }] });
});

test.each([
  ['second', 0],
  ['first', 1],
])('policy that names %s sees who really answered', async (name, code) => {
  const reviewers = { first: [FAILS, { fallback: 'second' }], second: [approve()] };
  const { repo, review } = setUp(reviewers, { policy: { reviewers: [name] } });
  expect(await review()).toMatchObject({ outcome: 'approved' });
  expect((await repo.json('gate', 'plan.md')).code).toBe(code);
  expect((await repo.json('fsck')).code).toBe(0);
});

test('a second run tries the failed reviewer again, and does not pay for the fallback twice', async () => {
  const { first, second, review } = setUp({ first: [FAILS, { fallback: 'second' }], second: [approve()] });
  await review();
  expect(await review()).toMatchObject({ outcome: 'approved', round: 1 });
  expect([first.calls().length, second.calls().length]).toEqual([2, 1]);
});

test('a chain is followed to its end, and a loop ends', async () => {
  const { review } = setUp({
    first: [FAILS, { fallback: 'second' }],
    second: [FAILS, { fallback: 'third' }],
    third: [FAILS, { fallback: 'first' }],
  });
  const result = await review();
  expect([result.outcome, verdicts(result)]).toEqual([
    'inconclusive',
    { first: 'none', second: 'none', third: 'none' },
  ]);
});

test.each([
  ['is on the panel', ['first', 'third']],
  ['has replaced another member', ['first', 'second']],
])('a fallback that %s does not vote twice', async (_, panel) => {
  const failing = [FAILS, { fallback: 'third' }];
  const { third, review } = setUp({ first: failing, second: failing, third: [approve()] }, { panel });
  expect(await review()).toMatchObject({ outcome: 'inconclusive', reason: expect.stringContaining('quorum is 2') });
  expect(third.calls()).toHaveLength(1);
});

test('a fallback takes the place of a reviewer that has no key', async () => {
  const reviewers = { first: ['', { spec: 'anthropic:model', fallback: 'second' }], second: [approve()] };
  const result = await setUp(reviewers, { panel: ['first', 'second'] }).review();
  expect(verdicts(result)).toEqual({ second: 'approve' });
  expect(result.warnings.join()).toContain('ANTHROPIC_API_KEY');
});

test('a fallback that is no reviewer is an error before any call', async () => {
  const { first, review } = setUp({ first: [approve(), { fallback: 'secnod' }] });
  expect(await review()).toMatchObject({ code: 2, error: { code: 'unknown-reviewer' } });
  expect(first.wasCalled()).toBe(false);
});

test('a fallback that cannot take the subject is passed over, and the round still closes', async () => {
  const result = await setUp({
    first: [FAILS, { fallback: 'second' }],
    second: [approve(), { max_bytes: 10 }],
  }).review();
  expect(result).toMatchObject({
    outcome: 'inconclusive',
    warnings: [expect.stringContaining('too large for second')],
  });
});

test('a command is told the effort', async () => {
  const echo = shell(`printf '{"verdict":"approve","summary":"%s","findings":[]}' "$GAINSAY_EFFORT"`);
  const { review } = setUp({ first: [echo], second: [echo, { effort: 'Low' }] }, { panel: ['first', 'second'] });
  expect((await review()).reviews.map(({ summary }) => summary)).toEqual(['high', 'low']);
});
