import { describe, expect, test } from 'vitest';
import { alter, eventFile, eventWith, LEDGER, without } from '../ledger/clones.js';
import { remembered } from '../support/remembered.js';
import { approve, model } from '../support/reviewers.js';
import { PLAN } from '../support/samples.js';
import { plainFolder, repository } from '../support/sandbox.js';

const approved = remembered(async () => {
  const repo = repository({ 'plan.md': PLAN, 'other.md': '# Other\n' });
  await repo.gainsay('verdict', 'plan', 'approve', 'plan.md', '--message', 'Sound');
  return { repo, approval: eventWith(repo, 'Sound'), gate: () => repo.json('gate', 'plan.md') };
});

describe('fsck', () => {
  test('finds nothing wrong where there is no ledger', async () => {
    for (const folder of [repository(), plainFolder()]) {
      expect(await folder.json('fsck', '--repair')).toMatchObject({ code: 0, ok: true, events: 0, damage: [] });
    }
  });

  test.each([
    ['edited', (text) => text.replace('Sound', 'Superb')],
    ['unreadable', (text) => text.slice(0, 40)],
    ['removed', () => null],
  ])('reports an event that is %s, which closes the gate until it is restored', async (kind, harm) => {
    const { repo, approval, gate } = await approved();
    alter(repo, LEDGER, { [approval.path]: harm(approval.text) });
    const tip = repo.git('rev-parse', LEDGER);
    expect([await gate(), await repo.json('fsck')]).toMatchObject([
      { code: 1, state: 'damaged', message: expect.stringContaining('fsck --repair') },
      { code: 1, ok: false, damage: [{ path: approval.path, kind, commits: [tip], remedy: null }] },
    ]);
    expect(await repo.json('fsck', '--repair')).toMatchObject({ code: 0, events: 2, damage: [{ remedy: 'restored' }] });
    expect(repo.git('rev-parse', `${LEDGER}^`)).toBe(tip);
    expect(await gate()).toMatchObject({ code: 0, verdict: { message: 'Sound' } });
  });

  test('reports an edit that was undone by hand, and the same harm done again after a repair', async () => {
    const { repo, approval } = await approved();
    for (const _ of [1, 2]) {
      alter(repo, LEDGER, without(approval.path));
      alter(repo, LEDGER, { [approval.path]: approval.text });
      const damage = [{ kind: 'removed', commits: [repo.git('rev-parse', `${LEDGER}^`)] }];
      expect(await repo.json('fsck', '--repair')).toMatchObject({ code: 0, damage });
    }
    expect((await repo.gainsay('fsck')).stdout).toBe('The ledger is sound: 2 events.\n');
  });

  test('rebuilds index entries that no history holds', async () => {
    const { repo, approval, gate } = await approved();
    alter(repo, LEDGER, without(...approval.entries), { rewrite: true });
    const damage = approval.entries.map((path) => ({ path, kind: 'removed', remedy: 'restored' }));
    expect(await repo.json('fsck', '--repair')).toMatchObject({ code: 0, damage });
    expect((await gate()).code).toBe(0);
  });
});

describe('quarantine', () => {
  test('of a file that never was an event lets the approval stand again', async () => {
    const { repo, approval, gate } = await approved();
    const [junk, nested] = ['notes "1".json', 'old/notes.json'].map((name) =>
      approval.path.replace(/\w+\.json$/, name),
    );
    alter(repo, LEDGER, { [junk]: '{', [nested]: '{', 'README.md': 'Not ours to judge.' });
    expect((await gate()).state).toBe('damaged');
    expect(await repo.json('fsck', '--repair')).toMatchObject({ code: 0, quarantined: [junk, nested] });
    expect((await gate()).code).toBe(0);
  });

  test('of a rejection keeps the gate closed until a person approves that content again', async () => {
    const { repo, gate } = await approved();
    await repo.gainsay('verdict', 'second-opinion', 'reject', 'plan.md', '--message', 'No backup');
    const rejection = eventWith(repo, 'No backup');
    alter(repo, LEDGER, { [rejection.path]: '<<<<<<<' }, { rewrite: true });
    expect(await repo.json('fsck', '--repair')).toMatchObject({ code: 0, damage: [{ remedy: 'quarantined' }] });
    const closed = { code: 1, message: expect.stringContaining('quarantined event of case second-opinion') };
    expect(await gate()).toMatchObject(closed);

    const review = () =>
      repo.json('review', 'plan.md', '--case', 'second-opinion', ...model(repo, 'a', approve()).flags);
    expect(await review()).toMatchObject({ outcome: 'approved', gate_open: false });
    repo.write('plan.md', `${PLAN}4. Take a backup first.\n`);
    expect((await review()).gate_open).toBe(false);
    await repo.gainsay('verdict', 'second-opinion', 'approve');
    repo.write('plan.md', `${PLAN}4. Take two backups first.\n`);
    expect((await review()).gate_open).toBe(true);

    repo.write('plan.md', PLAN);
    expect(await gate()).toMatchObject(closed);
    await repo.gainsay('verdict', 'plan', 'approve');
    expect((await gate()).code).toBe(0);
  });

  test('of a rejection that only a later event remembers keeps the gate closed too', async () => {
    const { repo, gate } = await approved();
    await repo.gainsay('verdict', 'plan', 'reject', '--message', 'No backup');
    await repo.gainsay('verdict', 'plan', 'approve', 'other.md');
    const { path, entries } = eventWith(repo, 'No backup');
    alter(repo, LEDGER, without(path, ...entries), { rewrite: true });
    expect(await repo.json('fsck', '--repair')).toMatchObject({
      damage: [{ path, kind: 'removed' }],
      quarantined: [path],
    });
    expect(await gate()).toMatchObject({ code: 1, message: expect.stringContaining('quarantined') });
  });

  test('of all that a case had leaves its name usable', async () => {
    const { repo, approval, gate } = await approved();
    alter(repo, LEDGER, { [approval.path]: '', [eventWith(repo, 'case.opened').path]: '' }, { rewrite: true });
    expect(await repo.json('verdict', 'plan', 'approve', 'plan.md')).toMatchObject({ code: 0, case: 'plan' });
    expect((await gate()).state).toBe('damaged');
    await repo.gainsay('fsck', '--repair');
    await repo.gainsay('verdict', 'plan', 'approve');
    expect(await gate()).toMatchObject({ code: 0, case: 'plan' });
  });
});

test('an event of an unknown type or version is kept, is no damage, and closes only its own gate', async () => {
  const { repo, approval, gate } = await approved();
  await repo.gainsay('verdict', 'other', 'approve', 'other.md');
  const later = { ...eventFile(approval, { type: 'verdict.revoked', clock: 3 }), ...eventFile(approval, { v: 2 }) };
  alter(repo, LEDGER, later);
  await repo.gainsay('verdict', 'plan', 'approve');
  expect([await gate(), await repo.json('gate', 'other.md'), await repo.json('fsck', '--repair')]).toMatchObject([
    { code: 1, message: expect.stringContaining('Upgrade') },
    { code: 0 },
    { code: 0, damage: [], newer: Object.keys(later).sort() },
  ]);
});
