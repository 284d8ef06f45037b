import { spawnSync } from 'node:child_process';
import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ownerMark } from '../../src/ledger/owner.js';
import { repository } from '../support/sandbox.js';
import { LEDGER } from './clones.js';

const LOCK = `.git/${LEDGER}.lock`;

/** Leaves the ledger's lock as the process `pid` would have taken it a minute ago. */
function lockedBy(repo, pid) {
  const then = new Date(Date.now() - 60_000);
  const mark = `.git/gainsay/writers/${ownerMark().replace(/^\d+/, pid)}`;
  for (const file of [mark, LOCK]) utimesSync(repo.write(file, ''), then, then);
}

test('32 simultaneous verdicts from two worktrees are numbered 1 to 32', async () => {
  const repo = repository({ 'a.js': 'one\n' });
  repo.git('worktree', 'add', '-q', '../lane');
  const trees = [repo, repo.at('../lane')];
  const numbers = Array.from({ length: 32 }, (_, at) => at + 1);
  // With `run`, the 32 processes would be kept, and later tests would each have to warm one of them up.
  const give = async (n) => {
    const args = ['verdict', 'WP01', n % 3 ? 'reject' : 'approve', '--message', `Note ${n}`, '--cycles', 'cycles'];
    const { code, json } = await trees[n % 2].start([...args, '--json']).done;
    return { ...json, code };
  };
  const results = await Promise.all(numbers.map(give));
  const told = results.toSorted((a, b) => a.cycle - b.cycle);
  expect(told.map(({ code, cycle, cycle_file: file }) => [code, cycle, file])).toEqual(
    numbers.map((n) => [0, n, `cycles/review-cycle-${n}.md`]),
  );
  expect((await repo.json('status', 'WP01')).verdicts).toMatchObject(
    told.map(({ cycle, verdict, message }) => ({ label: String(cycle), verdict, message })),
  );
  expect((await repo.gainsay('fsck')).code).toBe(0);
});

test('the lock of a dead writer is cleared, and no other lock is', async () => {
  const repo = repository({ 'a.js': 'one\n' });
  lockedBy(repo, spawnSync(process.execPath, ['-e', '']).pid);
  const others = ['.git/index.lock', '.git/refs/heads/main.lock'];
  for (const file of others) repo.write(file, '');
  expect(await repo.json('verdict', 'WP01', 'approve')).toMatchObject({ code: 0, cycle: 1 });
  expect([LOCK, ...others].map(repo.exists)).toEqual([false, true, true]);
});

test('a writer that hangs keeps its lock, and the others give up and say so', async () => {
  const repo = repository({ 'a.js': 'one\n' });
  lockedBy(repo, process.pid);
  expect(await repo.json('verdict', 'WP01', 'approve', '--cycles', 'cycles')).toMatchObject({
    code: 2,
    error: { code: 'ledger-busy' },
  });
  expect([repo.exists(LOCK), repo.exists('cycles')]).toEqual([true, false]);
});
