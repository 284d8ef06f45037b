import { describe, expect, test } from 'vitest';
import { team } from '../../ledger/clones.js';
import { remembered } from '../../support/remembered.js';
import { approve, changes, finding, model } from '../../support/reviewers.js';
import { code, PLAN, SHARED_FILE } from '../../support/samples.js';
import { repository } from '../../support/sandbox.js';

/* Histories in which `gate` needs more than a case's own record, so that another command could come to another answer. */

const shown = ({ in_the_way, next }) => ({ in_the_way, next });

describe('an approval whose reviewers were kept from a file that the base does not ignore', () => {
  const narrowlyApproved = remembered(async (hidden = 'exports.hidden = 1;\n') => {
    const repo = repository({ 'a.js': code('a', 20), 'gainsay.yaml': 'feedback: off\n' });
    repo.git('checkout', '-qb', 'feat');
    repo.commit({ 'a.js': `${code('a', 20)}// Last\n`, 'hidden.js': hidden });
    const critic = model(repo, 'critic', approve());
    const lax = repo.write('../lax.yaml', 'ignore: [hidden.js]\n');
    const review = (...flags) => repo.json('review', ...critic.flags, ...flags);
    const reviewNarrowly = (...flags) => review('--config', lax, ...flags);
    return { repo, critic, review, reviewNarrowly, first: await reviewNarrowly() };
  });

  test('counts neither for status nor for review', async () => {
    const { repo, critic, review, first } = await narrowlyApproved();
    expect(first.gate_open).toBe(true);
    const gate = await repo.json('gate');
    expect(gate).toMatchObject({ open: false, message: expect.stringContaining('the base does not ignore') });
    expect.soft(await repo.json('status', 'feat')).toMatchObject({ standing: gate.state, ...shown(gate) });
    expect.soft((await repo.json('status')).cases).toMatchObject([{ standing: gate.state, review_due: true }]);

    critic.will('No opinion.');
    expect(await review()).toMatchObject({ gate_open: false, ...shown(await repo.json('gate')) });
  });

  test('is not carried across a rebase, and is not shown again in place of a round', async () => {
    const { repo, critic, review, reviewNarrowly } = await narrowlyApproved();
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'a.js': `// First\n${code('a', 20)}` });
    repo.git('rebase', '-q', 'main', 'feat');
    critic.will('No opinion.');
    expect.soft(await review()).toMatchObject({ carried: false, gate_open: false });

    critic.will(approve());
    await reviewNarrowly('--fresh');
    expect(await review()).toMatchObject({ calls: 1, gate_open: true });
  });

  test('does not excuse that file when it cannot be sent', async () => {
    const { repo, review } = await narrowlyApproved(Buffer.from('caf\xe9();\n', 'latin1'));
    await review('--fresh');
    expect(await repo.json('gate')).toMatchObject({ open: false, in_the_way: [{ kind: 'unseen-files' }] });
  });
});

test('status judges a case whose base was never fetched by the ignore list of the checkout', async () => {
  const { first: repo, clone } = team({ 'gainsay.yaml': 'feedback: off\nignore: [hidden.js]\n' });
  repo.git('checkout', '-qb', 'lower');
  repo.commit({ 'lower.js': 'one\n' });
  repo.git('checkout', '-qb', 'feat');
  repo.commit({ 'a.js': 'one\n', 'hidden.js': 'one\n' });
  await repo.gainsay('review', '--base', 'lower', ...model(repo, 'critic', approve()).flags);
  await repo.gainsay('sync');
  expect((await clone('colleague').json('status', 'feat')).standing).toBe('approved');
});

test('an uncommitted edit of the policy applies to a document in every command', async () => {
  const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': 'feedback: off\npolicy: { block_on: minor }\n' });
  repo.write('gainsay.yaml', 'feedback: off\n');
  const minor = ['A vague name', 'No owner for the rollout', 'Stale link'].map((one) =>
    finding(one, { severity: 'minor' }),
  );
  const critic = model(repo, 'critic', approve({ findings: minor }), approve());
  await repo.gainsay('review', 'plan.md', ...critic.flags);
  const open = { in_the_way: [], next: null };
  expect(await repo.json('gate', 'plan.md')).toMatchObject(open);
  expect.soft(await repo.json('respond', 'plan', 'F1', '--rebutted', 'It is the usual name')).toMatchObject(open);
  expect.soft(await repo.json('decide', 'plan', 'F2', 'Nobody needs to own it')).toMatchObject(open);
  repo.write('a.js', 'one\n');
  expect.soft((await repo.json('review', '--against', 'plan.md', ...critic.flags)).against.approved).toBe(true);
  await repo.gainsay('verdict', 'plan', 'override', '--message', 'Good enough');
  expect((await repo.json('show', 'plan', 'F3')).findings[0].state).toBe('open');
});

test('the list of cases counts what another case holds against the same file', async () => {
  const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': 'feedback: off\n' });
  const critic = model(repo, 'critic', changes(SHARED_FILE), approve());
  repo.write('copy.md', `${PLAN}\nAn edit.\n`);
  for (const file of ['plan.md', 'copy.md']) await repo.gainsay('review', file, ...critic.flags);
  repo.write('plan.md', repo.read('copy.md'));
  await repo.gainsay('review', 'plan.md', '--new', ...critic.flags);
  const { open, state } = await repo.json('gate', 'plan.md');
  expect(open).toBe(false);
  expect((await repo.json('status')).cases[0]).toMatchObject({ case: 'plan-2', standing: state });
});
