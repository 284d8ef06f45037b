import { expect, test } from 'vitest';
import { changes, model } from '../support/reviewers.js';
import { LOST_DATA, PLAN } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

test('a round that lacks a reviewer of the last one says so', async () => {
  const repo = repository({ 'plan.md': PLAN, 'spec.md': '# Spec\n\nKeep every order.\n' });
  const flags = ['--ref', 'spec.md', ...model(repo, 'a', changes(LOST_DATA)).flags];
  const warningsOf = async (...more) => (await repo.json('review', 'plan.md', ...more)).warnings;
  expect(await warningsOf(...flags)).toEqual([]);
  expect(await warningsOf()).toEqual([expect.stringMatching(/Round 1 had a, .*--reviewer/)]);
  expect(await warningsOf(...flags)).toEqual([]);
});

test('a plan that has grown by half is pointed out, unless it is still short, and feedback is no growth', async () => {
  const repo = repository({ 'plan.md': PLAN.repeat(15) });
  const { flags } = model(repo, 'a', changes(LOST_DATA));
  const review = () => repo.json('review', 'plan.md', '--fresh', ...flags);
  await review();
  expect((await review()).warnings).toEqual([]);
  repo.write('plan.md', PLAN.repeat(23));
  expect((await review()).warnings).toEqual(['It has grown from 345 words to 529 since round 1.']);

  const short = repository({ 'plan.md': PLAN });
  await short.gainsay('review', 'plan.md', '--reviewer', 'lint');
  short.write('plan.md', PLAN.repeat(21));
  expect((await short.json('review', 'plan.md', '--reviewer', 'lint')).warnings).toEqual([]);
});
