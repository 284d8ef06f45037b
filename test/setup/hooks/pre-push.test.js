import { expect, test } from 'vitest';
import { remembered } from '../../support/remembered.js';
import { approve, changes, finding, model } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';

const INIT = ['init', '--yes', '--pre-push', '--agent', 'none'];

/** A repository whose `main` is published, on a branch with one new commit. */
const published = remembered(() => {
  const repo = repository({ 'a.txt': 'one\n' });
  const remote = repo.at('../remote.git');
  remote.git('init', '-q', '--bare', '-b', 'main');
  repo.git('remote', 'add', 'origin', remote.dir);
  repo.git('push', '-q', 'origin', 'main');
  repo.git('switch', '-qc', 'work');
  repo.commit({ 'a.txt': 'two\n' });
  return { repo, remote, yes: model(repo, 'yes', approve()).flags };
});

function push(repo, ...args) {
  try {
    return { pushed: true, said: repo.git('push', 'origin', ...args) };
  } catch (error) {
    return { pushed: false, said: error.stdout + error.stderr };
  }
}

const refused = (words) => ({ pushed: false, said: expect.stringMatching(words) });

test('a push is refused until its commits are approved, whatever the work tree holds', async () => {
  const { repo, remote, yes } = await published();
  await repo.gainsay(...INIT);
  const { said } = push(repo, 'work');
  expect(said).toMatch(/closed {2}refs\/heads\/work: .*never reviewed/);
  expect(remote.git('branch', '--list', 'work')).toBe('');

  await repo.gainsay(.../^Next: gainsay (.*)/m.exec(said)[1].split(' '), ...yes);
  repo.write('a.txt', 'not committed\n');
  expect(push(repo, 'work')).toEqual({ pushed: true, said: expect.stringContaining('approved by round 1') });

  repo.commit();
  expect(push(repo, 'HEAD')).toEqual(refused(/edited since review/));
  await repo.gainsay('review', ...yes);
  expect(push(repo, 'HEAD').pushed).toBe(true);
});

test('one unapproved ref stops the push, be it a tag or a branch that the remote has under another name', async () => {
  const { repo } = await published();
  push(repo, 'work');
  await repo.gainsay(...INIT);
  repo.git('tag', '-am', 'Old', 'old', 'main');
  repo.git('tag', '-am', 'New', 'new', 'work');
  expect(push(repo, 'work:main', 'old', 'new')).toEqual(
    refused(/^(?=.*closed {2}refs\/heads\/main)(?=.*open {2}refs\/tags\/old)(?=.*closed {2}refs\/tags\/new)/s),
  );
});

test("the ledger's own push, a deletion and a push of nothing go through", async () => {
  const { repo, remote } = await published();
  push(repo, 'work');
  await repo.gainsay(...INIT);
  await repo.gainsay('review', ...model(repo, 'no', changes(finding('Wrong number'))).flags);
  expect(push(repo, 'refs/gainsay/ledger:refs/heads/gainsay-ledger').pushed).toBe(true);
  await repo.gainsay('respond', 'work', 'F1', '--rebutted', 'It is right');
  expect(await repo.json('sync')).toMatchObject({ code: 0 });
  expect(remote.git('rev-parse', 'gainsay-ledger')).toBe(repo.git('rev-parse', 'refs/gainsay/ledger'));
  expect(push(repo, 'main').pushed).toBe(true);
  expect(push(repo, '--delete', 'work').pushed).toBe(true);
  expect(push(repo, 'work')).toEqual(refused(/rejected by round 1/));
});

test('commits that were each approved go through, unless one was not or the whole was rejected', async () => {
  const { repo, yes } = await published();
  await repo.gainsay(...INIT);
  repo.commit({ 'b.txt': 'more\n' });
  await repo.gainsay('review', '--commit', 'HEAD', ...yes);
  expect(push(repo, 'work').pushed).toBe(false);
  await repo.gainsay('review', '--commit', 'HEAD~', ...yes);
  expect(push(repo, 'work')).toEqual({ pushed: true, said: expect.stringContaining('Each new commit') });
  await repo.gainsay('review', ...model(repo, 'no', changes(finding('They clash'))).flags);
  expect(push(repo, 'work:other')).toEqual(refused(/rejected/));
});

test("an approved commit does not take along a merge that drops the trunk's latest work", async () => {
  const { repo, yes } = await published();
  await repo.gainsay('review', ...yes);
  repo.git('switch', '-q', 'main');
  repo.commit({ 'fix.txt': 'fixed\n' });
  push(repo, 'main');
  repo.git('switch', '-q', 'work');
  repo.git('merge', '-q', '-s', 'ours', 'main');
  await repo.gainsay(...INIT);
  expect(push(repo, 'work:main')).toEqual(refused(/fix\.txt/));
});

test('with no default branch to go by, only the very first push is not gated', async () => {
  const { repo } = await published();
  repo.git(
    'push',
    '-q',
    'origin',
    '--delete',
    'main',
    '--receive-pack=git -c receive.denyDeleteCurrent=ignore receive-pack',
  );
  repo.git('branch', '-D', 'main');
  await repo.gainsay(...INIT);
  expect(push(repo, 'work')).toEqual({ pushed: true, said: expect.stringContaining('Not gated') });
  repo.commit({ 'b.txt': 'more\n' });
  expect(push(repo, 'work', 'work:other')).toEqual(refused(/closed.*closed/s));
});

test('a local main with no remote-tracking branch is measured from what the remote has', async () => {
  const { repo } = await published();
  repo.git('branch', '-M', 'work', 'main');
  repo.git('update-ref', '-d', 'refs/remotes/origin/main');
  await repo.gainsay(...INIT);
  expect(push(repo, 'main')).toEqual(refused(/never reviewed/));
});

test('a hook that is there still gets its arguments and input, can still refuse, and is restored', async () => {
  const { repo, yes } = await published();
  const theirs = '#!/usr/bin/env bash\nset -euo pipefail\n{ echo "$1"; cat; } > ../seen\n[ ! -e ../refuse ]\n';
  repo.write('.git/hooks/pre-push', theirs, { mode: 0o755 });
  await repo.gainsay(...INIT);
  await repo.gainsay('review', ...yes);
  repo.write('../refuse', '');
  expect(push(repo, 'work').pushed).toBe(false);
  expect(repo.read('../seen')).toBe(
    `origin\nrefs/heads/work ${repo.git('rev-parse', 'work')} refs/heads/work ${'0'.repeat(40)}\n`,
  );
  push(repo, 'main');
  expect(repo.read('../seen')).toBe('origin\n');
  await repo.gainsay('init', '--undo', '--pre-push', '--yes');
  expect(repo.read('.git/hooks/pre-push')).toBe(theirs);
});

test.each([
  ['#!/usr/bin/env python3\nprint(1)\n', 0o755, /not a shell script.*hook pre-push/],
  ['#!/bin/sh\nexit 1\n', 0o644, /not executable/],
  ['#!/bin/sh\r\nexit 1\r\n', 0o755, /line ends/],
])('the hook %j is left alone and named', async (theirs, mode, reason) => {
  const repo = repository();
  const path = repo.write('.git/hooks/pre-push', theirs, { mode });
  const { code, files } = await repo.json(...INIT);
  expect([code, repo.read(path)]).toEqual([1, theirs]);
  expect(files.find((file) => file.path === path)).toMatchObject({
    action: 'failed',
    reason: expect.stringMatching(reason),
  });
});

test('a core.hooksPath that repositories share gates only those that asked', async () => {
  const { repo } = await published();
  repo.git('config', '--global', 'core.hooksPath', '~/hooks');
  await repo.gainsay(...INIT);
  expect(repo.exists('.git/hooks/pre-push')).toBe(false);
  expect(push(repo, 'work')).toEqual(refused(/never reviewed/));

  repo.git('clone', '-q', '../remote.git', '../other');
  const other = repo.at('../other');
  other.commit({ 'c.txt': 'unreviewed\n' });
  expect(push(other, 'main:one').pushed).toBe(true);
  await other.gainsay(...INIT);
  await repo.gainsay('init', '--undo', '--pre-push', '--yes');
  expect(push(repo, 'work').pushed).toBe(true);
  expect(push(other, 'main:two').pushed).toBe(false);
});

test("with husky's layout it edits the script that husky runs, and not the generated one", async () => {
  const { repo } = await published();
  const generated = '#!/bin/sh\nsh -e .husky/pre-push "$@"\n';
  repo.write('.husky/_/h', '');
  repo.write('.husky/_/pre-push', generated, { mode: 0o755 });
  repo.write('.husky/pre-push', 'echo theirs\n');
  repo.git('config', 'core.hooksPath', '.husky/_');
  await repo.gainsay(...INIT);
  expect(repo.read('.husky/_/pre-push')).toBe(generated);
  expect(push(repo, 'work')).toEqual(refused(/never reviewed/));
  expect(push(repo, 'main')).toEqual({ pushed: true, said: 'theirs' });
});

test('set up in a linked worktree, it gates every worktree by one ledger', async () => {
  const { repo, yes } = await published();
  repo.git('worktree', 'add', '-qb', 'side', '../side', 'main');
  const side = repo.at('../side');
  side.commit({ 'b.txt': 'side\n' });
  await side.at('deep').gainsay(...INIT);
  expect([push(side, 'side').pushed, push(repo, 'work').pushed]).toEqual([false, false]);
  await repo.gainsay('review', '--commit', 'side', '--base', 'main', ...yes);
  expect(push(side, 'side').pushed).toBe(true);
});

test("input that is not git's is an error, never an open gate", async () => {
  const { code, json } = await repository().run(['hook', 'pre-push', '--json'], { input: 'main\n' });
  expect([code, json.error.code]).toEqual([2, 'usage']);
});
