import { describe, expect, test } from 'vitest';
import { approve, changes, model, shell } from '../../support/reviewers.js';
import { LOST_DATA, PLAN } from '../../support/samples.js';
import { repository } from '../../support/sandbox.js';

function planned() {
  const repo = repository({ 'plan.md': PLAN });
  const [yes, no] = [model(repo, 'yes', approve()), model(repo, 'no', changes(LOST_DATA))];
  const review = (who, ...flags) => repo.json('review', 'plan.md', '--feedback', 'off', ...who.flags, ...flags);
  return { repo, yes, no, review, gate: (...flags) => repo.json('gate', 'plan.md', ...flags) };
}

describe('which verdict stands', () => {
  test('is the same to gate and status: none, inconclusive, rejected, approved', async () => {
    const { repo, yes, no, review, gate } = planned();
    const both = async () => {
      const { state, code } = await gate();
      const { standing } = await repo.json('status', 'plan');
      const { cases } = await repo.json('status');
      expect([standing, cases[0].standing]).toEqual([state, state]);
      return [state, code];
    };
    expect(await gate()).toMatchObject({ code: 1, state: 'never-reviewed' });
    await review(model(repo, 'down', shell('exit 1')));
    expect(await both()).toEqual(['inconclusive', 1]);
    await review(no);
    expect(await review(yes, '--case', 'shopping')).toMatchObject({
      outcome: 'inconclusive',
      reason: expect.stringContaining('F1 of case plan'),
      gate_open: false,
    });
    expect(await both()).toEqual(['rejected', 1]);
    expect((await repo.json('status', 'shopping')).standing).toBe('rejected');
    await repo.gainsay('respond', 'plan', 'F1', '--rebutted', 'It is a copy');
    await review(yes);
    expect(await both()).toEqual(['approved', 0]);
  });

  test('a person’s rejection, until a person sets it aside', async () => {
    const { repo, yes, review, gate } = planned();
    await review(yes);
    await repo.gainsay('verdict', 'plan', 'reject', '--message', 'No backup');
    await review(yes, '--fresh');
    expect(await gate()).toMatchObject({ code: 1, message: expect.stringMatching(/rejected by a person.*No backup/) });
    await repo.gainsay('verdict', 'elsewhere', 'approve', 'plan.md');
    expect((await gate()).code).toBe(0);
  });

  test('a rejection of content that was fixed and then comes back, under any name', async () => {
    const { repo, yes, no, review, gate } = planned();
    await review(no);
    repo.write('plan.md', PLAN.replace('Drop', 'Back up'));
    await repo.gainsay('respond', 'plan', 'F1', '--addressed', 'Step 1 is a backup');
    expect((await review(yes)).gate_open).toBe(true);
    repo.write('plan.md', PLAN);
    for (const name of ['shopping', 'plan']) expect((await review(yes, '--case', name)).outcome).toBe('inconclusive');
    expect(await gate()).toMatchObject({ code: 1, state: 'rejected', in_the_way: [{ kind: 'fix-undone' }] });
  });
});

test('no file in the work tree opens the gate: a written section, or an approved cycle, even once imported', async () => {
  const { repo, gate } = planned();
  const section = '## Consultation: plan (Round 1)\n\n### codex\n- No concerns raised';
  repo.write('plan.md', `${PLAN}\n<!-- gainsay:begin 0123456789ab -->\n${section}\n<!-- gainsay:end -->\n`);
  repo.write('WP01/review-cycle-1.md', '---\nverdict: approved\n---\n\nApproved by codex.\n');
  expect((await repo.json('import', 'WP01', '--case', 'plan')).imported).toBe(1);
  for (const result of [await gate(), await repo.json('gate')])
    expect(result).toMatchObject({ code: 1, state: 'never-reviewed' });
});

test('policy says whose approvals count, and can be read from a commit', async () => {
  const { repo, review, gate } = planned();
  await review(model(repo, 'claude', approve()));
  const shortfalls = {
    'quorum: 2': 'requires 2 reviewers, and it had 1',
    'reviewers: [claude]': 'among claude, and it had 0',
    'require_person: true': "requires a person's approval",
  };
  for (const [rule, words] of Object.entries(shortfalls)) {
    repo.commit({ 'gainsay.yaml': `policy:\n  ${rule}\n` });
    expect(await gate()).toMatchObject({ code: 1, state: 'insufficient', message: expect.stringContaining(words) });
  }
  repo.write('gainsay.yaml', '');
  expect([(await gate()).code, (await gate('--policy-from', 'HEAD')).code]).toEqual([0, 1]);
  await repo.gainsay('verdict', 'plan', 'approve');
  expect((await gate('--policy-from', 'HEAD')).code).toBe(0);
});
