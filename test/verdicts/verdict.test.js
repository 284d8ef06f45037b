import { describe, expect, test } from 'vitest';
import { team } from '../ledger/clones.js';
import { approve, changes, model } from '../support/reviewers.js';
import { LOST_DATA, PLAN } from '../support/samples.js';
import { repository } from '../support/sandbox.js';

const story = async (repo, name) =>
  (await repo.json('status', name)).verdicts.map(({ cycle, verdict }) => `${cycle} ${verdict}`);

describe('a verdict', () => {
  test('from a round or a person joins one history, which every worktree reads, and leaves the checkout alone', async () => {
    const repo = repository({ 'plan.md': PLAN, 'gainsay.yaml': 'feedback: off\n' });
    repo.git('worktree', 'add', '-q', '../lane');
    const lane = repo.at('../lane');
    const head = repo.git('rev-parse', 'HEAD');
    await repo.gainsay('review', 'plan.md', ...model(repo, 'a', changes(LOST_DATA)).flags);
    expect(await lane.json('verdict', 'plan', 'reject', '--message', 'I agree')).toMatchObject({ code: 0, cycle: 2 });
    await lane.gainsay('verdict', 'PLAN', 'approve');
    for (const tree of [repo, lane]) {
      expect(await tree.json('status', 'plan')).toMatchObject({
        standing: 'approved',
        verdicts: [{ source: 'round' }, { verdict: 'rejected', source: 'person' }, { cycle: 3, verdict: 'approved' }],
      });
      expect([tree.git('rev-parse', 'HEAD'), tree.git('status', '--short')]).toEqual([head, '']);
    }
    expect((await repo.gainsay('gate', 'plan.md')).code).toBe(0);
  });

  test('on a new case binds to what the flags choose, or to nothing', async () => {
    const repo = repository({ 'plan.md': PLAN });
    repo.write('a.js', 'one\n');
    repo.git('add', 'a.js');
    expect(await repo.json('verdict', 'WP01', 'approve')).toMatchObject({ code: 0, digest: null });
    expect((await repo.json('gate', '--staged')).state).toBe('never-reviewed');
    await repo.gainsay('verdict', 'WP02', 'approve', '--staged');
    expect(await repo.json('gate', '--staged')).toMatchObject({ code: 0, case: 'WP02' });
  });

  test('needs words to reject or override, and a refusal records nothing', async () => {
    const repo = repository({ 'blank.md': '---\ntitle: x\n---\n \n' });
    const refusals = [
      ['empty-feedback', 'reject'],
      ['empty-feedback', 'override', '--message', ' '],
      ['empty-feedback', 'reject', '--feedback-file', 'blank.md'],
      ['file-not-found', 'reject', '--feedback-file', 'missing.md'],
      ['not-a-file', 'reject', '--feedback-file', '.'],
      ['not-a-folder', 'approve', '--cycles', 'blank.md'],
      ['usage', 'approve', '--commit-cycle'],
    ];
    for (const [code, ...args] of refusals) {
      expect(await repo.json('verdict', 'WP01', ...args), args.join(' ')).toMatchObject({ code: 2, error: { code } });
    }
    expect(repo.git('for-each-ref', 'refs/gainsay')).toBe('');
  });

  test('may repeat an approval’s note freely, and a rejection’s feedback only with --repeat', async () => {
    const repo = repository({ 'notes.md': '---\nauthor: me\n---\n\nThe cafe\u0301 export\r  overwrites files.\r\n' });
    const give = (...args) => repo.json('verdict', 'WP01', ...args);
    expect((await give('reject', '--feedback-file', 'notes.md')).message).toContain('export\n  overwrites');
    await give('approve', '--message', 'Looks right');
    const copy = { code: 2, error: { code: 'repeated-feedback', message: expect.stringContaining('cycle 1') } };
    expect(await give('reject', '--feedback-file', 'notes.md')).toMatchObject(copy);
    expect(await give('reject', '--message', 'The café export overwrites files.')).toMatchObject(copy);
    expect(await give('reject', '--feedback-file', 'notes.md', '--repeat')).toMatchObject({ cycle: 3, repeats: 1 });
    expect(await give('approve', '--message', 'Looks right')).toMatchObject({ code: 0, cycle: 4 });
  });

  test('names its author by git’s identity, and says so plainly where there is none', async () => {
    const repo = repository({ 'plan.md': PLAN });
    await repo.gainsay('verdict', 'WP01', 'approve');
    repo.git('config', 'user.name', 'Ada');
    repo.git('config', 'user.email', 'ada@example.com');
    await repo.gainsay('verdict', 'WP01', 'approve');
    expect((await repo.gainsay('show', 'WP01')).stdout.match(/by a person.*/g)).toEqual([
      'by a person (unnamed user)',
      'by a person (Ada <ada@example.com>)',
    ]);
  });

  test('keeps pasted terminal output without its colour codes', async () => {
    const repo = repository({ 'log.txt': '\x1b[31m2 tests fail\x1b[0m\n' });
    const { message } = await repo.json('verdict', 'WP01', 'reject', '--feedback-file', 'log.txt');
    expect(message).toBe('2 tests fail');
  });

  test('by override opens the gate in a fresh clone, and leaves the rejection in sight', async () => {
    const { first, clone } = team();
    await first.gainsay('verdict', 'plan', 'reject', 'plan.md', '--message', 'No backup');
    await first.gainsay('verdict', 'plan', 'override', '--message', 'The data is disposable');
    await first.gainsay('sync');
    const fresh = clone('fresh');
    const { code, stdout } = await fresh.gainsay('gate', 'plan.md');
    expect([code, stdout]).toEqual([0, expect.stringMatching(/a person's override.*The data is disposable/)]);
    expect(await story(fresh, 'plan')).toEqual(['1 rejected', '2 approved']);
  });

  test('comes from no command that only looks, and every command that is printed works as printed', async () => {
    const repo = repository({ 'my plan.md': PLAN });
    const a = model(repo, 'a', changes(LOST_DATA), changes(LOST_DATA), approve());
    const review = () => repo.gainsay('review', 'my plan.md', ...a.flags);
    const follow = ({ stdout }) => {
      const words = /^Next[^:]*: gainsay (.*?)(?: {2}\(.*)?$/m.exec(stdout)[1].match(/"[^"]*"|'[^']*'|\S+/g);
      return repo.run(words.map((word) => word.replace(/^["']|["']$/g, '')));
    };
    const first = await review();
    await review();
    await repo.gainsay('show', 'my-plan');
    await repo.gainsay('respond', 'my-plan', '--template');
    expect((await repo.gainsay('gate', 'my plan.md')).stdout).toContain(/^Next.*/m.exec(first.stdout)[0]);
    expect(await story(repo, 'my-plan')).toEqual(['1 rejected']);

    expect((await follow(first)).code).toBe(0);
    await repo.gainsay('respond', 'my-plan', 'F1', '--rebutted', 'It is a copy');
    expect((await follow(await review())).stdout).toContain('cycle 3, by override');
  });
});
