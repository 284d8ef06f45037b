import { describe, expect, test } from 'vitest';
import { LEDGER_REF } from '../../../src/ledger/layout.js';
import { remembered } from '../../support/remembered.js';
import { approve, changes, finding, model, shell } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';

const lines = (count) => Array.from({ length: count }, (_, at) => `exports.value${at} = ${at};\n`).join('');
const BLOCKER = changes(finding('It drops the orders', { severity: 'blocker' }));

/** A branch `feat` that commits `work` on a `main` that has `files`. */
function branch(files, work) {
  const repo = repository({ 'a.txt': 'one\n', ...files });
  const critic = model(repo, 'critic', approve());
  repo.git('checkout', '-qb', 'feat');
  repo.commit(work);
  return {
    repo,
    critic,
    review: (reply, ...flags) => repo.json('review', ...critic.will(reply).flags, ...flags),
    /** As if the round had been killed after its last review arrived. */
    forgetClosing: () => repo.git('update-ref', LEDGER_REF, `${LEDGER_REF}~`),
    rebaseOver(editMain) {
      repo.git('checkout', '-q', 'main');
      editMain();
      repo.commit();
      repo.git('rebase', '-q', 'main', 'feat');
    },
  };
}

describe('after a rebase', () => {
  test('an image that is no longer ignored closes gate and status alike, until the review that they advise', async () => {
    const work = { 'b.js': 'b\n', 'assets/logo.png': Buffer.alloc(50) };
    const { repo, review, rebaseOver } = branch({ 'gainsay.yml': 'ignore: [assets/]\n' }, work);
    await review(approve());
    rebaseOver(() => repo.write('gainsay.yml', 'ignore: []\n'));
    expect(await repo.json('gate')).toMatchObject({ open: false, next: { command: 'gainsay review' } });
    expect(await repo.json('status', 'feat')).toMatchObject({ standing: 'inconclusive', review_due: true });
    await review(approve());
    expect(await repo.json('gate')).toMatchObject({ open: true, unseen: [{ reason: 'binary' }] });
  });

  test('a file that was left out as generated needs a review once the base stops marking it', async () => {
    const base = { '.gitattributes': 'x.js linguist-generated\n', 'x.js': 'x\n', 'y.js': '// @generated\n' };
    const work = { 'b.js': 'b\n', 'x.js': lines(3000), 'y.js': `// @generated\n${lines(3000)}` };
    const { repo, critic, review, rebaseOver } = branch(base, work);
    await review(approve());
    rebaseOver(() => repo.write('a.txt', 'two\n'));
    expect(await repo.json('gate')).toMatchObject({ open: true, unseen: [{ path: 'x.js' }, { path: 'y.js' }] });
    rebaseOver(() => repo.write('.gitattributes', ''));
    expect(await repo.json('gate')).toMatchObject({ open: false, next: { command: 'gainsay review' } });
    await review(approve());
    expect(critic.calls()[1]).toContain('diff: x.js');
    expect(await repo.json('gate')).toMatchObject({ open: true, unseen: [{ path: 'y.js' }] });
  });

  test('no approval is carried to an edit that the base has moved out of an ignored folder', async () => {
    const base = { 'gainsay.yml': 'ignore: [vendor/]\n', 'vendor/x.js': lines(20) };
    const { repo, critic, review, rebaseOver } = branch(base, {
      'b.js': 'b\n',
      'vendor/x.js': `${lines(20)}drop();\n`,
    });
    await review(approve());
    rebaseOver(() => repo.git('mv', 'vendor', 'lib'));
    expect((await review(BLOCKER)).code).toBe(1);
    expect(critic.calls()[1]).toContain('+drop();');
  });

  test('open findings follow an edit to where the base has moved its file', async () => {
    const { repo, review, rebaseOver } = branch({ 'util/x.js': lines(20) }, { 'util/x.js': `${lines(20)}drop();\n` });
    await review(BLOCKER);
    rebaseOver(() => repo.git('mv', 'util', 'lib'));
    expect(await review(approve())).toMatchObject({ case: 'feat', in_the_way: [{ kind: 'open', finding: 'F1' }] });
  });

  test('a carried approval does not answer a request for another reviewer, reference, focus or phase', async () => {
    const { repo, critic, review, rebaseOver } = branch({ 'x.js': lines(20) }, { 'x.js': lines(21) });
    await review(approve());
    const asked = [model(repo, 'other', approve()).flags, ['--ref', 'a.txt'], ['--focus', 'Locks'], ['--phase', 'pr']];
    rebaseOver(() => repo.write('x.js', `top();\n${lines(20)}`));
    await review(approve());
    expect(critic.calls()).toHaveLength(1);
    const carried = repo.git('rev-parse', LEDGER_REF);
    for (const [at, flags] of asked.entries()) {
      repo.git('update-ref', LEDGER_REF, carried);
      await review(approve(), ...flags);
      expect(critic.calls(), flags[0]).toHaveLength(at + 2);
    }
  });
});

test('open findings follow new files to another folder, but not to a copy of a file that has landed', async () => {
  const { repo, review } = branch({}, { 'util/b.js': 'drop();\n' });
  await review(BLOCKER);
  repo.git('mv', 'util', 'lib');
  expect(await review(approve())).toMatchObject({ case: 'feat', in_the_way: [{ kind: 'open', finding: 'F1' }] });

  repo.commit();
  repo.git('branch', '-f', 'main');
  repo.write('other/b.js', 'drop();\n');
  expect(await review(approve())).toMatchObject({ case: 'feat-2', code: 0 });
});

test('open findings and a rejection follow a branch that is renamed and edited', async () => {
  const { repo, review } = branch({}, { 'a.js': 'drop();\n' });
  await review(BLOCKER);
  await repo.gainsay('verdict', 'feat', 'reject', '--message', 'Keep the orders');
  repo.git('branch', '-m', 'team/orders');
  repo.write('a.js', 'drop();\n\n');
  expect(await review(approve())).toMatchObject({ in_the_way: [{ kind: 'open' }, { kind: 'rejected-by-person' }] });
});

describe('work that was reviewed on the trunk', () => {
  const reviewedOnTrunk = remembered(async () => {
    const repo = repository({ 'a.js': 'keep();\n' });
    const critic = model(repo, 'critic', BLOCKER);
    repo.write('a.js', 'drop();\n');
    await repo.gainsay('review', ...critic.flags);
    await repo.gainsay('verdict', 'main', 'reject', '--message', 'Keep the orders');
    return { repo, critic, review: () => repo.json('review', ...critic.will(approve()).flags) };
  });

  test('takes its findings and rejection to a new branch, where the advice ends them', async () => {
    const { repo, critic, review } = await reviewedOnTrunk();
    repo.git('checkout', '-qb', 'feat');
    repo.commit({ 'a.js': 'drop();\n\n' });
    expect(await review()).toMatchObject({ in_the_way: [{ kind: 'open' }, { kind: 'rejected-by-person' }] });
    expect(critic.calls()[1]).toMatch(/It drops the orders/);
    expect(critic.calls()[1]).toMatch(/Keep the orders/);
    await repo.gainsay('respond', 'main', 'F1', '--rebutted', 'They are copies');
    const { in_the_way, next } = await review();
    expect(in_the_way).toMatchObject([{ kind: 'answered' }, { kind: 'rejected-by-person' }]);
    await repo.gainsay(...next.command.split(' ').slice(1));
    expect(await repo.json('gate')).toMatchObject({ open: true, case: 'feat' });
  });

  test('is answered for first, since a round on the new branch could not close its finding', async () => {
    const { repo } = await reviewedOnTrunk();
    repo.git('checkout', '-qb', 'feat');
    repo.write('a.js', 'archive();\n');
    expect((await repo.json('gate')).next).toMatchObject({ action: 'respond', case: 'main', finding: 'F1' });
  });

  test.each([
    ['on a branch that took it', 'a.js', (repo) => repo.git('checkout', '-qb', 'feat')],
    ['in a later case of the trunk', 'b.js', (repo) => repo.git('checkout', '.')],
  ])('does not bring back a rejection that a person has lifted %s', async (_, file, prepare) => {
    const { repo } = await reviewedOnTrunk();
    prepare(repo);
    repo.write(file, 'archive();\n');
    await repo.gainsay('verdict', 'later', 'approve', '--base', 'main');
    repo.write('a.js', 'other();\n');
    for (const move of [['main'], ['-b', 'next']]) {
      repo.git('checkout', '-q', ...move);
      expect((await repo.json('gate')).in_the_way.map(({ kind }) => kind)).toEqual(['open', 'unreviewed']);
    }
  });

  test.each([
    ['edits another file', 'b.js', (repo) => repo.git('checkout', '.')],
    ['starts after it has landed', 'a.js', (repo) => repo.commit()],
    ['is a colleague’s', 'a.js', (repo) => repo.write('../home/.gitconfig', '[user]\nname=B\nemail=b@example.com\n')],
  ])('does not hold up a branch that %s', async (_, file, prepare) => {
    const { repo, review } = await reviewedOnTrunk();
    prepare(repo);
    repo.git('checkout', '-qb', 'feat');
    repo.commit({ [file]: 'other();\n' });
    expect(await review()).toMatchObject({ gate_open: true });
  });
});

describe("the gate's advice leads out", () => {
  test('when two cases each have a fix that left the content as it was', async () => {
    const { repo, review } = branch({}, { 'a.js': 'drop();\n' });
    for (const name of ['one', 'two']) {
      await review(BLOCKER, '--case', name);
      await repo.gainsay('respond', name, 'F1', '--addressed', 'The caller keeps a copy');
    }
    expect(await review(approve(), '--case', 'one', '--blind')).toMatchObject({ outcome: 'inconclusive' });
    expect(await review(approve(), '--case', 'one')).toMatchObject({ gate_open: true });
  });

  test("when a round has accepted another case's answer, and policy wants a person", async () => {
    const { repo, review } = branch({ 'gainsay.yml': 'policy:\n  require_person: true\n' }, { 'a.js': 'drop();\n' });
    await review(BLOCKER, '--case', 'one');
    await repo.gainsay('respond', 'one', 'F1', '--rebutted', 'They are copies');
    const waitsForPerson = { gate_open: false, in_the_way: [{ kind: 'policy' }], next: { action: 'verdict' } };
    expect(await review(approve())).toMatchObject(waitsForPerson);
    // A person's approval does not cover a finding that comes after it.
    await repo.gainsay('verdict', 'feat', 'approve');
    await review(changes(finding('It leaks a handle')), '--fresh');
    await repo.gainsay('respond', 'feat', 'F1', '--rebutted', 'The caller closes it');
    expect(await review(approve())).toMatchObject(waitsForPerson);
  });

  test('at the round limit, when an answer means that a round with a failed reviewer cannot go on', async () => {
    const { repo, review } = branch({ 'gainsay.yml': 'policy:\n  max_rounds: 1\n' }, { 'a.js': 'drop();\n' });
    await review(BLOCKER, ...model(repo, 'broken', shell('exit 1')).flags);
    const { next } = await repo.json('respond', 'feat', 'F1', '--rebutted', 'They are copies');
    expect(next).toMatchObject({ who: 'person', command: 'gainsay review --another-round' });
  });

  test('when a fix is undone, and the author answers again in the same words', async () => {
    const { repo, review } = branch({}, { 'a.js': 'drop();\n' });
    const answer = () => repo.json('respond', 'feat', 'F1', '--addressed', 'Fixed');
    await review(BLOCKER);
    repo.write('a.js', 'keep();\n');
    await answer();
    await review(approve());
    repo.git('checkout', '.');
    await answer();
    expect((await repo.json('gate')).in_the_way).toMatchObject([{ kind: 'answered' }]);
  });
});

test('a finding against a lower branch holds up a review of the one above it as a whole', async () => {
  const { repo, review } = branch({}, { 'a.js': 'drop();\n' });
  await review(BLOCKER);
  repo.git('checkout', '-qb', 'upper');
  repo.commit({ 'b.js': 'b\n' });
  expect(await review(approve(), '--base', 'main')).toMatchObject({ in_the_way: [{ kind: 'open', case: 'feat' }] });
  expect(await review(approve(), '--base', 'feat')).toMatchObject({ gate_open: true });
});

describe('a review of only what is staged', () => {
  test("does not turn the gate's advice to approve the branch into an approval of that part", async () => {
    const { repo, review } = branch({}, { '.env': 'MODE=test\n' });
    repo.write('b.js', 'b\n');
    repo.git('add', 'b.js');
    await review(approve());
    await review(approve(), '--staged');
    const { next } = await repo.json('gate');
    await repo.gainsay(...next.command.split(' ').slice(1));
    expect(await repo.json('gate')).toMatchObject({ open: true, verdict: { origin: expect.stringMatching(/person/) } });
  });

  test('does not end the findings against the other files', async () => {
    const { repo, review } = branch({}, { 'a.js': 'drop();\n' });
    repo.write('b.js', 'b\n');
    await review(BLOCKER);
    repo.git('add', 'b.js');
    await review(approve(), '--staged');
    repo.git('rm', '-qf', 'b.js');
    expect(await review(approve())).toMatchObject({ code: 3, in_the_way: [{ kind: 'open', case: 'feat' }] });
  });

  test("does not lose an interrupted round's request for changes to them", async () => {
    const { repo, critic, review, forgetClosing } = branch({}, { 'a.js': 'drop();\n' });
    await review(BLOCKER);
    forgetClosing();
    repo.write('b.js', 'b\n');
    repo.git('add', 'b.js');
    await review(approve(), '--staged');
    expect(await review(approve())).toMatchObject({ case: 'feat-2', in_the_way: [{ kind: 'open', case: 'feat' }] });
    expect(critic.calls()[2]).toContain('feat/F1');
  });
});

describe('a stack', () => {
  async function stack() {
    const made = branch({}, { 'a.js': 'a\n' });
    const { repo, review } = made;
    repo.git('checkout', '-qb', 'upper');
    repo.commit({ 'b.js': 'b\n' });
    await review(approve(), '--base', 'feat');
    return made;
  }

  test('does not escape a finding against the whole by an edit to its lower layer', async () => {
    const { repo, review } = await stack();
    await review(BLOCKER, '--base', 'main');
    repo.git('checkout', '-q', 'feat');
    repo.commit({ 'a.js': 'a\n\n' });
    await review(approve());
    repo.git('rebase', '-q', 'feat', 'upper');
    expect(await repo.json('gate')).toMatchObject({ open: false, in_the_way: [{ kind: 'open', finding: 'F1' }, {}] });

    await repo.gainsay('respond', 'upper', 'F1', '--addressed', 'The lower layer keeps them now');
    await review(approve(), '--base', 'feat');
    expect(await repo.json('gate')).toMatchObject({ open: true, layers: { length: 2 } });
  });

  test('does not outweigh a request for changes to two of its layers, or an interrupted one to all', async () => {
    const { repo, review, forgetClosing } = await stack();
    await review(approve(), '--commit', 'feat');
    repo.git('checkout', '-qb', 'top');
    repo.commit({ 'c.js': 'c\n' });
    await review(approve(), '--base', 'upper');
    const approved = repo.git('rev-parse', LEDGER_REF);
    await review(BLOCKER, '--base', 'feat');
    expect(await repo.json('gate')).toMatchObject({ open: false, in_the_way: [{ kind: 'open' }, {}] });

    repo.git('update-ref', LEDGER_REF, approved);
    await review(BLOCKER, '--base', 'main');
    forgetClosing();
    expect(await repo.json('gate')).toMatchObject({ open: false, in_the_way: [{ kind: 'interrupted' }, {}] });
  });

  test('opens by its own advice when the lower branch has moved on', async () => {
    const { repo, review } = await stack();
    repo.git('checkout', '-q', 'feat');
    repo.commit({ 'a.js': 'a\n\n' });
    repo.git('checkout', '-q', 'upper');
    const { next } = await repo.json('gate');
    await review(approve(), ...next.command.split(' ').slice(2), '--ref', repo.write('../spec.md', 'Keep orders.\n'));
    repo.write('../spec.md', 'Keep all orders.\n');
    expect(await repo.json('gate')).toMatchObject({ open: true, changed_references: { length: 1 } });
  });
});
