import { chmodSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { team } from '../../ledger/clones.js';
import { remembered } from '../../support/remembered.js';
import { approve, model } from '../../support/reviewers.js';
import { code, PLAN } from '../../support/samples.js';
import { repository } from '../../support/sandbox.js';

const SOURCE = code('a', 30);
const CHANGED = SOURCE.replace('compute(2,', 'recompute(2,');

/** A branch whose uncommitted change, a plan included, has been approved and has had its feedback written. */
const approvedChange = remembered(async () => {
  const { first: repo, clone } = team({ 'a.js': SOURCE });
  repo.git('switch', '-qc', 'export');
  for (const [file, text] of Object.entries({ 'a.js': CHANGED, 'b.js': 'new\n', 'plan.md': PLAN }))
    repo.write(file, text);
  const a = model(repo, 'a', approve());
  const review = () => repo.json('review', '--feedback-to', 'plan.md', ...a.flags);
  await review();
  const gate = (...flags) => repo.json('gate', ...flags);
  const moveMain = (files) => {
    repo.git('switch', '-q', 'main');
    repo.commit(files);
    repo.git('push', '-q', 'origin', 'main');
    repo.git('rebase', '-q', 'main', 'export');
  };
  return { repo, clone, a, review, gate, moveMain };
});

describe('a change’s approval', () => {
  test('survives its feedback, staging, commits, a rebase, a squash, and a fresh clone with a detached HEAD', async () => {
    const { repo, clone, gate, moveMain } = await approvedChange();
    expect(repo.read('plan.md')).toContain('## Consultation: implement (Round 1)');
    expect(await gate()).toMatchObject({
      code: 0,
      synced: false,
      message: expect.stringContaining('round 1 (a [cmd]: approve)'),
    });
    repo.git('add', '-A');
    expect((await gate('--staged')).code).toBe(0);
    repo.git('commit', '-qm', 'First half', 'a.js');
    repo.commit();
    expect((await gate()).code).toBe(0);
    moveMain({ 'other.js': 'x\n' });
    expect((await gate()).code).toBe(0);

    repo.git('push', '-q', 'origin', 'export');
    await repo.gainsay('sync');
    const ci = clone('ci');
    ci.git('switch', '-q', '--detach', 'origin/export');
    const stored = () => [ci.git('for-each-ref'), ci.git('count-objects')];
    const before = stored();
    expect(await ci.json('gate')).toMatchObject({ code: 0, case: 'export', synced: true });
    expect(stored()).toEqual(before);

    repo.git('switch', '-q', 'main');
    repo.git('merge', '-q', '--squash', 'export');
    repo.commit();
    expect((await gate('--commit', 'HEAD')).code).toBe(0);
  });

  test('does not survive one byte, indentation, a mode, or a file more or less', async () => {
    const { repo, gate } = await approvedChange();
    repo.commit();
    const edits = [
      ['b.js', () => repo.write('b.js', 'now\n')],
      ['a.js', () => repo.write('a.js', ` ${CHANGED}`)],
      ['b.js', () => chmodSync(repo.path('b.js'), 0o755)],
      ['b.js', () => rmSync(repo.path('b.js'))],
      ['c.js', () => repo.write('c.js', '')],
      ['plan.md', () => repo.write('plan.md', repo.read('plan.md').replace('No concerns raised', 'Skip the tests'))],
    ];
    for (const [path, edit] of edits) {
      edit();
      expect(await gate()).toMatchObject({ code: 1, state: 'edited', changed: [path] });
      repo.git('checkout', '-q', '.');
      repo.git('clean', '-qf');
    }
    expect((await gate()).code).toBe(0);
  });

  test('is carried across a clean rebase of the same file with no call, and not across one that changes it', async () => {
    const { repo, a, review, gate, moveMain } = await approvedChange();
    repo.commit();
    moveMain({ 'a.js': `${SOURCE}// one\n` });
    expect(await gate()).toMatchObject({ code: 1, message: expect.stringContaining('the base has moved') });
    expect(await review()).toMatchObject({ code: 0, carried: true, gate_open: true });
    expect(await gate()).toMatchObject({ code: 0, message: expect.stringContaining('carried across a rebase') });
    expect(a.calls()).toHaveLength(1);

    moveMain({ 'a.js': `${SOURCE}// two\n` });
    repo.write('a.js', repo.read('a.js').replace('export const a2 ', '  export const a2 '));
    expect(await review()).toMatchObject({ carried: false, calls: 1 });
  });
});

test('a change that git cannot read is an error before any call, and opens no gate', async () => {
  const repo = repository({ 'a.js': SOURCE });
  const blob = repo.git('rev-parse', 'HEAD:a.js');
  repo.write('a.js', CHANGED);
  rmSync(repo.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
  const a = model(repo, 'a', approve());
  expect(await repo.json('review', ...a.flags)).toMatchObject({ code: 2, error: { code: 'git-failed' } });
  expect(a.wasCalled()).toBe(false);
  expect((await repo.json('gate')).code).not.toBe(0);
});

test('on a trunk, an edit is of the reviewed change only until that has landed', async () => {
  const repo = repository({ 'a.js': 'one\n' });
  repo.write('a.js', 'two\n');
  await repo.gainsay('review', ...model(repo, 'a', approve()).flags);
  repo.write('a.js', 'three\n');
  expect(await repo.json('gate')).toMatchObject({ open: false, state: 'edited', case: 'main', changed: ['a.js'] });
  repo.commit({ 'a.js': 'two\n' });
  repo.write('a.js', 'three\n');
  expect(await repo.json('gate')).toMatchObject({ open: false, state: 'never-reviewed', case: null, changed: [] });
});

test.each([
  ['an ignored file', { 'vendor/lib.js': 'one\n' }, 'gainsay verdict work approve --base main'],
  ['an image and code', { 'logo.png': '\0'.repeat(40), 'b.js': 'one\n' }, 'gainsay review'],
])('the next step for %s is one that can be taken', async (_, files, command) => {
  const repo = repository({ 'gainsay.yaml': 'ignore: vendor/\n' });
  repo.git('switch', '-qc', 'work');
  for (const [file, text] of Object.entries(files)) repo.write(file, text);
  expect(await repo.json('gate')).toMatchObject({ open: false, next: { command } });
});

test('a document’s approval follows its content, whatever its name and line ends, and says what changed', async () => {
  const { first: repo } = team();
  await repo.gainsay('review', 'plan.md', ...model(repo, 'a', approve()).flags);
  repo.write('moved.md', `\uFEFF${repo.read('plan.md').replaceAll('\n', '\r\n')}`);
  expect((await repo.gainsay('gate', 'moved.md')).code).toBe(0);
  repo.write('plan.md', repo.read('plan.md').replace('Drop', 'Keep'));
  const { code: exit, stdout } = await repo.gainsay('gate', 'plan.md');
  expect([exit, stdout]).toEqual([1, expect.stringMatching(/edited since review.*\n.*1\. Drop.*\n.*1\. Keep/)]);
});
