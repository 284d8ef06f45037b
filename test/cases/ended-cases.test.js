import { expect, test } from 'vitest';
import { approve, changes, model } from '../support/reviewers.js';
import { LOST_DATA, PLAN, SHARED_FILE } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

const endings = ({ cases }) => Object.fromEntries(cases.map((one) => [one.case, one.ended]));

test('status drops the changes that were merged, squashed or deleted, and --all lists them', async () => {
  const repo = repository({ 'plan.md': PLAN });
  const { flags } = model(repo, 'critic', approve());
  for (const branch of ['merged', 'squashed', 'deleted', 'live']) {
    repo.git('checkout', '-qb', branch, 'main');
    repo.commit({ [`${branch}.js`]: 'exports.a = 1;\n' });
    await repo.gainsay('review', ...flags);
  }
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '-q', 'merged');
  repo.git('merge', '-q', '--squash', 'squashed');
  repo.commit({ 'merged.js': 'exports.a = 2;\n' });
  repo.git('branch', '-D', 'deleted');
  repo.write('uncommitted.js', 'exports.a = 1;\n');
  await repo.gainsay('review', ...flags);

  const live = { live: null, main: null };
  const listing = await repo.json('status');
  expect([endings(listing), listing.hidden]).toEqual([live, 3]);
  const ended = { merged: 'landed', squashed: 'landed', deleted: 'branch-gone' };
  expect(endings(await repo.json('status', '--all'))).toEqual({ ...live, ...ended });
  expect((await repo.gainsay('status')).stdout).toContain('status --all');
});

test('closing a case opens no gate and keeps its backlog, and a review reopens it', async () => {
  const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': 'feedback: off\n' });
  const { flags } = model(repo, 'critic', changes(LOST_DATA, SHARED_FILE), approve());
  await repo.gainsay('review', 'plan.md', ...flags);
  await repo.gainsay('respond', 'plan', 'F2', '--deferred', 'After launch');
  const before = await repo.json('gate', 'plan.md');
  expect(await repo.json('close', 'plan')).toMatchObject({ code: 0, changed: true, open: ['F1'] });
  expect((await repo.json('close', 'plan')).changed).toBe(false);
  expect(await repo.json('gate', 'plan.md')).toEqual(before);
  expect([(await repo.json('status')).cases, endings(await repo.json('status', '--all'))]).toEqual([
    [],
    { plan: 'closed' },
  ]);
  expect((await repo.json('status', '--deferred')).deferred).toMatchObject([
    { case: 'plan', id: 'F2', title: SHARED_FILE.title, answer: 'After launch' },
  ]);

  repo.write('plan.md', `${PLAN}\nAn edit.\n`);
  expect((await repo.json('review', 'plan.md', ...flags)).gate_open).toBe(false);
  expect(endings(await repo.json('status'))).toEqual({ plan: null });
  expect((await repo.json('close', 'other')).error.code).toBe('unknown-case');
});
