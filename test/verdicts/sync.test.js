import { describe, expect, test } from 'vitest';
import { alter, BRANCH, eventWith, LEDGER, pathsOf, team, without } from '../ledger/clones.js';
import { remembered } from '../support/remembered.js';
import { changes, model } from '../support/reviewers.js';
import { LOST_DATA, SHARED_FILE } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

describe('sync', () => {
  test('publishes the ledger as one branch, and touches nothing else', async () => {
    const { first, origin, clone } = team();
    const single = clone('single', '--depth', '1', '--no-local');
    expect(await first.json('sync')).toMatchObject({ code: 0, remote_had_ledger: false, sent: 0 });
    await first.gainsay('verdict', 'plan', 'approve', 'plan.md');
    first.commit({ 'unpushed.txt': 'x' });
    first.git('tag', '-am', 'v1', 'v1');
    expect((await first.gainsay('gate', 'plan.md')).stdout).toContain('not yet synced');

    expect(await first.json('sync', '--no-push')).toMatchObject({ code: 0, sent: 0, unsent: 2 });
    expect(origin.git('for-each-ref', '--format=%(refname)')).toBe('refs/heads/main');
    expect((await first.gainsay('sync')).stdout).toBe('origin had no ledger. Sent 2 events.\n');
    expect(origin.git('for-each-ref', '--format=%(refname)')).toBe(`${BRANCH}\nrefs/heads/main`);
    expect(origin.git('rev-parse', 'main')).toBe(first.git('rev-parse', 'HEAD^'));
    expect([first.git('branch'), first.git('status', '--short')]).toEqual(['* main', '']);
    expect(await first.json('gate', 'plan.md')).toMatchObject({ open: true, synced: true });

    expect(await single.json('sync')).toMatchObject({ code: 0, remote_had_ledger: true, received: 2, sent: 0 });
    expect(single.git('rev-parse', LEDGER)).toBe(origin.git('rev-parse', BRANCH));
    await single.gainsay('verdict', 'plan', 'approve');
    expect(await single.json('sync')).toMatchObject({ code: 0, sent: 1 });
    expect(await single.json('gate', 'plan.md')).toMatchObject({ open: true, synced: true, verdict: { cycle: 2 } });
  });

  test('brings two clones that wrote offline to one state, with a suffix on each label that both took', async () => {
    const { first, origin, clone } = team();
    const second = clone('second');
    await first.gainsay('review', 'plan.md', '--feedback', 'off', ...model(first, 'a', changes(LOST_DATA)).flags);
    await second.gainsay('review', 'plan.md', '--feedback', 'off', ...model(second, 'b', changes(SHARED_FILE)).flags);
    const written = [...pathsOf(first), ...pathsOf(second)].sort();
    for (const repo of [first, second, first]) expect((await repo.gainsay('sync')).code).toBe(0);

    expect(pathsOf(origin, BRANCH).sort()).toEqual(written);
    expect(first.git('rev-parse', LEDGER)).toBe(second.git('rev-parse', LEDGER));
    const [status, other] = [await first.json('status', 'plan'), await second.json('status', 'plan')];
    expect(status).toEqual(other);
    expect(status.findings.map(({ id }) => id)).toEqual(Array(2).fill(expect.stringMatching(/^F1@[0-9a-f]{6}$/)));
    expect((await first.json('respond', 'plan', 'F1', '--deferred', 'Later')).error.code).toBe('ambiguous-label');
    const answered = await first.json('respond', 'plan', status.findings[0].id, '--deferred', 'Later');
    expect(answered.open).toEqual([status.findings[1].id]);
  });

  test('leaves the gate closed if an approval and a rejection did not see each other', async () => {
    const { first, clone } = team();
    const second = clone('second');
    await first.gainsay('verdict', 'plan', 'reject', 'plan.md', '--message', 'No backup');
    await second.gainsay('verdict', 'plan', 'approve', 'plan.md');
    for (const repo of [first, second]) await repo.gainsay('sync');
    expect(await second.json('gate', 'plan.md')).toMatchObject({ code: 1, state: 'rejected' });
    expect(await second.json('verdict', 'plan', 'override', '--message', 'There is one')).toMatchObject({ cycle: 2 });
    expect((await second.gainsay('gate', 'plan.md')).code).toBe(0);
  });

  test('tries again when it loses the race to push', async () => {
    const { first, origin, clone } = team();
    const second = clone('second');
    await first.gainsay('verdict', 'one', 'approve');
    await second.gainsay('verdict', 'two', 'approve');
    second.git('push', '-q', 'origin', `${LEDGER}:refs/heads/rival`);
    // The rival's push lands between our fetch and our push.
    const rival = `git -C ${origin.dir} update-ref ${BRANCH} refs/heads/rival '' 2>/dev/null; git-receive-pack`;
    first.git('config', 'remote.origin.receivepack', rival);
    expect(await first.json('sync')).toMatchObject({ code: 0, received: 2, sent: 2 });
    expect(pathsOf(origin, BRANCH)).toHaveLength(4);
  });

  test('exits 2, and loses nothing, if the remote is unknown, unreachable or refuses', async () => {
    const { first, origin } = team();
    await first.gainsay('verdict', 'plan', 'approve');
    const tip = first.git('rev-parse', LEDGER);
    first.git('remote', 'add', 'gone', first.path('../nowhere.git'));
    origin.write('hooks/pre-receive', '#!/bin/sh\necho "The branch is protected"; exit 1\n', { mode: 0o755 });
    const results = [
      await first.json('sync', 'gone'),
      await first.json('sync', 'upstream'),
      await first.json('sync'),
      await repository().json('sync'),
    ];
    expect(results).toMatchObject([
      { code: 2, error: { code: 'fetch-failed' } },
      { code: 2, error: { code: 'unknown-remote', message: expect.stringContaining('gone, origin') } },
      { code: 2, error: { code: 'push-failed', message: expect.stringContaining('The branch is protected') } },
      { code: 2, error: { code: 'unknown-remote' } },
    ]);
    expect(first.git('rev-parse', LEDGER)).toBe(tip);
  });
});

describe('a remote that was tampered with', () => {
  const rejectedAfterApproval = remembered(async () => {
    const { first, origin, clone } = team();
    await first.gainsay('verdict', 'plan', 'approve', 'plan.md');
    await first.gainsay('verdict', 'plan', 'reject', '--message', 'No backup');
    await first.gainsay('sync');
    return { first, origin, clone, rejection: eventWith(first, 'No backup') };
  });

  test('is reported, is not pushed to, and is healed for every clone by one repair', async () => {
    const { first, origin, clone, rejection } = await rejectedAfterApproval();
    alter(origin, BRANCH, without(rejection.path, ...rejection.entries));
    const tampered = origin.git('rev-parse', BRANCH);
    const removed = { path: rejection.path, kind: 'removed', commits: [tampered], case: 'plan' };

    expect(await first.json('sync')).toMatchObject({
      code: 1,
      sent: 0,
      damage: [{ ...removed, remedy: null }, {}, {}],
    });
    expect(origin.git('rev-parse', BRANCH)).toBe(tampered);
    expect((await first.json('gate', 'plan.md')).state).toBe('rejected');

    const late = clone('late');
    expect(await late.json('fsck')).toMatchObject({ code: 1, damage: [removed, {}, {}] });
    expect(await late.json('fsck', '--repair')).toMatchObject({ code: 0, damage: [{ remedy: 'restored' }, {}, {}] });
    for (const repo of [late, first]) expect(await repo.json('sync')).toMatchObject({ code: 0, damage: [] });
    expect((await clone('fresh').json('gate', 'plan.md')).state).toBe('rejected');
  });

  test('by a forced push gets back what it dropped, even from a clone that had only fetched it', async () => {
    const { origin, clone, rejection } = await rejectedAfterApproval();
    const witness = clone('witness');
    origin.git('update-ref', BRANCH, `${BRANCH}^`);
    const damage = [{ path: rejection.path, kind: 'removed', remedy: 'restored' }];
    expect(await witness.json('sync')).toMatchObject({ code: 1, sent: 1, damage });
    expect(pathsOf(origin, BRANCH)).toContain(rejection.path);
    expect((await witness.gainsay('sync')).code).toBe(0);
  });

  test('by a forced edit never replaces the sound copy', async () => {
    const { first, origin, rejection } = await rejectedAfterApproval();
    alter(origin, BRANCH, { [rejection.path]: rejection.text.replace('rejected', 'approved') }, { rewrite: true });
    const { code, stdout } = await first.gainsay('sync');
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/edited +cases\/.*case plan\nNext: gainsay fsck --repair/),
    ]);
    await first.gainsay('fsck', '--repair');
    expect((await first.gainsay('sync')).code).toBe(0);
    expect(eventWith(origin, 'No backup', BRANCH)).toEqual(rejection);
  });
});
