import { describe, expect, test } from 'vitest';
import { team } from '../../ledger/clones.js';
import { remembered } from '../../support/remembered.js';
import { approve, changes, finding, model } from '../../support/reviewers.js';

function published(files = {}) {
  const { first: repo, clone, origin } = team({ 'a.txt': 'one\n', ...files });
  const critic = model(repo, 'critic', approve());
  return {
    ...{ repo, clone, origin },
    work(branch, ...names) {
      repo.git('checkout', '-qB', branch);
      for (const name of names) repo.commit({ [name]: `exports.name = '${name}';\n` });
    },
    review: (reply, ...flags) => repo.json('review', ...critic.will(reply).flags, ...flags),
    files: async (...flags) => (await repo.json('gate', ...flags)).subject.files,
    async prePush(branch, to = branch) {
      const input = `refs/heads/${branch} ${repo.git('rev-parse', branch)} refs/heads/${to} ${'0'.repeat(40)}\n`;
      return (await repo.run(['hook', 'pre-push', '--json'], { input })).json.refs[0];
    },
  };
}

const twoApprovedLayers = remembered(async () => {
  const stack = published();
  stack.work('lower', 'a.js');
  await stack.review(approve());
  stack.work('upper', 'b.js');
  await stack.review(approve(), '--base', 'lower');
  return stack;
});

describe('a stack', () => {
  test('is approved when all its layers are, by gate, the hook and a fresh clone', async () => {
    const { repo, clone, work, review, prePush } = published();
    work('lower', 'a.js', 'a2.js');
    work('middle', 'b.js');
    await review(approve(), '--base', 'lower');
    work('upper', 'c.js');
    await review(approve(), '--base', 'middle');
    const advice = { open: false, next: { command: 'gainsay review --commit lower --base origin/main' } };
    expect(await repo.json('gate')).toMatchObject(advice);
    expect(await prePush('upper')).toMatchObject(advice);

    await review(approve(), '--commit', 'lower', '--base', 'origin/main');
    expect(await repo.json('gate')).toMatchObject({ open: true, layers: { length: 3 } });
    expect((await prePush('upper')).open).toBe(true);
    repo.git('push', '-q', 'origin', 'lower', 'middle', 'upper');
    await repo.gainsay('sync');
    const fresh = clone('fresh');
    fresh.git('checkout', '-q', '--detach', 'origin/upper');
    expect((await fresh.run(['gate'], { env: { GITHUB_BASE_REF: 'main' } })).code).toBe(0);

    await repo.gainsay('verdict', 'lower', 'reject', '--message', 'Not this way');
    expect(await repo.json('gate')).toMatchObject({ open: false, in_the_way: [{ kind: 'rejected-by-person' }] });
    expect((await repo.json('gate', '--base', 'middle')).open).toBe(true);
  });

  test('has only its edited layer reviewed again, and forgets a layer that has landed', async () => {
    const { repo, review, prePush } = await twoApprovedLayers();
    repo.commit({ 'b.js': 'exports.b = 2;\n' });
    expect(await prePush('upper')).toMatchObject({
      changed: ['b.js'],
      next: { command: 'gainsay review --commit upper --base lower' },
    });
    expect(await review(approve())).toMatchObject({ case: 'upper', subject: { files: ['b.js'] } });

    repo.git('checkout', '-q', 'lower');
    repo.commit({ 'theirs.js': 'exports.t = 1;\n' });
    repo.git('push', '-q', 'origin', 'lower:main');
    repo.git('reset', '-q', '--hard', 'lower~');
    repo.git('rebase', '-q', 'origin/main', 'upper');
    expect(await repo.json('gate')).toMatchObject({ open: true, subject: { files: ['b.js'] } });
  });

  test('is not made of one reviewed commit on top of others', async () => {
    const { repo, work, review } = published();
    work('feat', 'a.js', 'b.js');
    await review(approve(), '--base', 'HEAD~');
    expect(await repo.json('gate')).toMatchObject({ open: false, layers: [{ open: true }, { open: false }] });
  });

  test('does not outweigh a rejection of the whole, or cover a merge that drops the trunk’s work', async () => {
    const { repo, review } = await twoApprovedLayers();
    repo.git('checkout', '-q', 'main');
    repo.commit({ 'fix.js': 'exports.safe = true;\n' });
    repo.git('checkout', '-qb', 'dropping', 'upper');
    repo.git('merge', '-q', '-s', 'ours', 'main');
    expect((await repo.json('gate', '--base', 'main')).open).toBe(false);

    repo.git('checkout', '-q', 'upper');
    await review(changes(finding('They clash')), '--base', 'main', '--case', 'whole');
    await review(approve(), '--base', 'lower', '--case', 'upper');
    expect((await repo.json('gate')).open).toBe(false);
  });
});

describe('the base', () => {
  test('is the configured one, or a long-lived one that the case remembers', async () => {
    for (const [settings, flags] of [
      [{ 'gainsay.yaml': 'base: next\n' }, []],
      [{}, ['--base', 'release/2']],
    ]) {
      const { repo, work, review, prePush } = published(settings);
      work(flags[1] ?? 'next', 'theirs.js');
      work('feat', 'mine.js');
      await review(approve(), ...flags);
      expect(await repo.json('gate')).toMatchObject({ open: true, subject: { files: ['mine.js'] } });
      expect((await prePush('feat')).open).toBe(true);
    }
  });

  test('is remembered through later reviews that do not name it', async () => {
    const { repo, work, review, files } = published();
    work('develop', 'theirs.js');
    work('feat', 'mine.js');
    await review(approve(), '--base', 'develop');
    repo.commit({ 'mine.js': 'exports.a = 2;\n' });
    await review(approve());
    expect(await files()).toEqual(['mine.js']);
  });

  test('is not the pushed copy of a branch that has since been renamed', async () => {
    const { repo, work, files } = published();
    work('feat', 'theirs.js');
    repo.git('push', '-q', 'origin', 'feat');
    repo.git('checkout', '-q', 'main');
    repo.git('branch', '-qD', 'feat');
    repo.git('checkout', '-qb', 'feat', 'origin/feat');
    repo.git('branch', '-m', 'better');
    repo.commit({ 'mine.js': 'exports.a = 1;\n' });
    expect(await files()).toEqual(['mine.js', 'theirs.js']);
  });

  test('is the branch that this one was cut from and tracks, and never its own pushed copy', async () => {
    const { repo, work, files } = published();
    work('v2', 'theirs.js');
    repo.git('push', '-q', 'origin', 'v2');
    repo.git('checkout', '-qb', 'feat', 'origin/v2');
    repo.commit({ 'mine.js': 'exports.a = 1;\n' });
    expect(await files()).toEqual(['mine.js']);
    repo.git('push', '-qu', 'origin', 'feat:mine/feat');
    expect(await files()).toEqual(['mine.js', 'theirs.js']);
  });

  test('is upstream’s only while the fork is behind it', async () => {
    const { repo, origin, work, files } = published();
    repo.git('remote', 'add', 'upstream', origin.dir);
    work('main', 'theirs.js');
    repo.git('update-ref', 'refs/remotes/upstream/main', 'main');
    work('feat', 'ours.js', 'mine.js');
    expect(await files()).toEqual(['mine.js', 'ours.js']);
    repo.git('update-ref', 'refs/remotes/origin/main', 'feat~');
    expect(await files()).toEqual(['mine.js']);
  });
});

test.each([
  ['base: lower', 'policy: { quorum: 2 }'],
  ['policy: { quorum: 1 }', 'policy: { quorum: 2 }'],
  ['', 'policy: { require_person: true }'],
  ['policy: { reviewers: [critic] }', 'policy: { reviewers: [claude] }'],
  ['policy: { block_on: blocker }', ''],
])('a change that sets %j over %j does not loosen its own review', async (proposed, accepted) => {
  const { repo, work, review } = published({ 'gainsay.yaml': accepted });
  work('lower', 'a.js');
  work('feat');
  repo.write('gainsay.yaml', proposed);
  const reply = accepted ? approve() : changes(finding('A wrong sum'));
  expect((await review(reply)).gate_open).toBe(false);
  repo.commit();
  expect(await repo.json('gate')).toMatchObject({ open: false, subject: { files: ['a.js', 'gainsay.yaml'] } });
});

test('an approval under another base’s ignore list does not cover the files that this base wants seen', async () => {
  const { repo, work, review } = published();
  work('lax');
  repo.commit({ 'gainsay.yaml': 'ignore: [hidden.js]\n' });
  work('feat', 'a.js', 'hidden.js');
  await review(approve(), '--base', 'lax');
  expect((await repo.json('gate', '--base', 'lax')).open).toBe(true);
  repo.git('rebase', '-q', '--onto', 'main', 'lax');
  expect((await repo.json('gate', '--base', 'main')).open).toBe(false);
  await review(approve(), '--base', 'main');
  expect((await repo.json('gate')).open).toBe(true);
});

test('a stricter policy applies at once', async () => {
  const { repo, work, review } = published();
  work('feat', 'a.js');
  repo.write('gainsay.yaml', 'policy: { require_person: true }');
  expect((await review(approve())).in_the_way).toMatchObject([{ kind: 'policy' }]);
});

describe('advice', () => {
  test('names the scratch file by which a push differs from what was approved', async () => {
    const { repo, work, review, prePush } = published();
    work('feat', 'a.js');
    repo.write('scratch.txt', 'Notes\n');
    await review(approve());
    expect(await prePush('feat')).toMatchObject({ open: false, changed: ['scratch.txt'] });
  });

  test.each([
    ['package-lock.json', `${'"name": "left-pad",\n'.repeat(4000)}`, 'author'],
    ['logo.png', Buffer.from([0x89, 0x50, 0x4e, 0x47, 0, 0, 1]), 'person'],
  ])('for a branch that changes only %s works as printed', async (file, content, who) => {
    const { repo, work, review, prePush } = published();
    work('feat');
    repo.commit({ [file]: content });
    const { next } = await prePush('feat');
    expect([next.who, (await repo.json('gate')).next.who]).toEqual([who, who]);
    const [, command, ...rest] = next.command.split(' ');
    await (command === 'review' ? review(approve(), ...rest) : repo.gainsay(command, ...rest));
    expect((await prePush('feat')).open).toBe(true);
  });

  test('at the limit on rounds is for a person', async () => {
    const { repo, work, review } = published({ 'gainsay.yaml': 'policy: { max_rounds: 1 }' });
    work('feat', 'a.js');
    await review(changes(finding('A wrong sum')));
    repo.commit({ 'a.js': 'exports.a = 2;\n' });
    expect((await repo.json('gate')).next).toMatchObject({ who: 'person', command: 'gainsay review --another-round' });
  });
});
