import { expect, test } from 'vitest';
import { changes, model } from '../../support/reviewers.js';
import { LOST_DATA, PLAN, SHARED_FILE } from '../../support/samples.js';
import { repository } from '../../support/sandbox.js';

test('a section stays as it was once the next round closes, and later answers go to the latest', async () => {
  const repo = repository({ 'plan.md': PLAN });
  const holding = { ...changes(), earlier: [{ id: 'F1', status: 'stands', why: 'Needed now.' }] };
  const { flags } = model(repo, 'a', changes(LOST_DATA, SHARED_FILE), holding);
  const sections = () => repo.read('plan.md').match(/<!-- gainsay:begin.*?gainsay:end -->/gs);
  await repo.gainsay('review', 'plan.md', ...flags);
  await repo.gainsay('respond', 'plan', 'F1', '--deferred', 'After launch');
  const [first] = sections();
  expect(first).toContain('**Deferred**: After launch\n');

  await repo.gainsay('review', 'plan.md', ...flags);
  expect(sections()).toEqual([
    first,
    expect.stringContaining('Needed now.\n  - **Deferred**: After launch _(disputed)_'),
  ]);

  await repo.gainsay('respond', 'plan', 'F1', '--addressed', 'A backup is taken');
  await repo.gainsay('respond', 'plan', 'F2', '--rebutted', 'One user only');
  const answered = sections();
  expect(answered[0]).toBe(first);
  expect(answered[1]).toContain('Needed now.\n  - **Addressed**: A backup is taken');
  expect(answered[1]).toContain(`### Earlier findings\n\n- F2: ${SHARED_FILE.title}\n  - **Rebutted**: One user only`);

  repo.write('plan.md', PLAN);
  await repo.gainsay('respond', 'plan', 'F2', '--rebutted', 'One user only');
  expect(sections()).toEqual(answered);
});
