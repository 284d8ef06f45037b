import { describe, expect, test } from 'vitest';
import { approve, changes, finding, model } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';

const blocker = (path = null) => changes(finding('It drops the orders', { severity: 'blocker', path }));

/** A folder `s` of two files. `inTheWay` gives the kinds that close a path's gate, beside the lack of an approval. */
function folder() {
  const repo = repository({ 'gainsay.yml': 'feedback: off\n', 's/a.md': '# A\n', 's/b.md': '# B\n' });
  const critic = model(repo, 'critic', approve());
  return {
    repo,
    review: (path, reply = approve()) => repo.json('review', path, ...critic.will(reply).flags),
    reject: (name, path) => repo.gainsay('verdict', name, 'reject', path, '--message', 'No backup'),
    edit: (path) => repo.write(path, `${repo.read(path)}More.\n`),
    inTheWay: async (path) =>
      (await repo.json('gate', path)).in_the_way.map(({ kind }) => kind).filter((kind) => kind !== 'unreviewed'),
  };
}

describe("a person's rejection", () => {
  test('of a folder holds for each file, and an approval of one file lifts it for that file alone', async () => {
    const { repo, review, reject, edit, inTheWay } = folder();
    await review('s/a.md');
    await reject('s', 's');
    const { next } = await repo.json('gate', 's/a.md');
    expect(next.command).toBe('gainsay verdict s-a approve s/a.md');
    expect((await repo.json('status')).cases.map(({ standing }) => standing)).toEqual(['rejected', 'rejected']);

    await repo.gainsay(...next.command.split(' ').slice(1));
    edit('s/a.md');
    expect(await inTheWay('s/a.md')).toEqual([]);
    for (const path of ['s', 's/b.md']) expect(await inTheWay(path)).toEqual(['rejected-by-person']);
    await repo.gainsay('verdict', 's', 'approve');
    expect(await inTheWay('s/b.md')).toEqual([]);
  });

  test('of a file holds for a folder in which the rejected revision is back', async () => {
    const { repo, reject, edit, inTheWay } = folder();
    await reject('a', 's/a.md');
    edit('s/a.md');
    await repo.gainsay('verdict', 'a', 'approve');
    expect(await inTheWay('s')).toEqual([]);
    repo.write('s/a.md', '# A\n');
    expect(await inTheWay('s')).toEqual(['rejected-by-person']);
    await repo.gainsay('verdict', 's', 'approve', 's');
    expect(await inTheWay('s')).toEqual([]);
  });

  test('follows a file that was moved, reviewed and then edited, unless it came after the move', async () => {
    const { repo, review, reject, edit, inTheWay } = folder();
    await reject('a', 's/a.md');
    await repo.gainsay('verdict', 'b', 'approve', 's/b.md');
    repo.git('mv', 's', 't');
    expect((await review('t')).in_the_way).toMatchObject([{ kind: 'rejected-by-person', case: 'a' }]);
    for (const path of ['t/a.md', 't/b.md']) edit(path);
    repo.write('s/b.md', '# Another B\n');
    await reject('b', 's/b.md');
    expect(await inTheWay('t/a.md')).toEqual(['rejected-by-person']);
    expect(await inTheWay('t/b.md')).toEqual([]);
  });

  test('holds for the folder of a file that was renamed and edited within its case', async () => {
    const { repo, reject, edit, inTheWay } = folder();
    await reject('a', 's/a.md');
    repo.git('mv', 's/a.md', 's/c.md');
    edit('s/c.md');
    await repo.gainsay('review', 's/c.md', '--case', 'a', '--reviewer', 'lint');
    expect(await inTheWay('s')).toEqual(['rejected-by-person']);
  });
});

describe('a finding', () => {
  test('on a folder holds for the file that it cites, approved or not, until its own round has seen the answer', async () => {
    const { repo, review, inTheWay } = folder();
    await review('s/a.md');
    await review('s', blocker('s/a.md'));
    expect([await inTheWay('s/a.md'), await inTheWay('s/b.md')]).toEqual([['open'], []]);
    await repo.gainsay('respond', 's', 'F1', '--addressed', 'b.md restores them');
    expect((await repo.json('gate', 's/a.md')).next.command).toBe('gainsay review s/a.md');
    expect((await review('s/a.md')).gate_open).toBe(true);
  });

  test('on a folder holds for a folder within it only if that has the file that it cites', async () => {
    const { repo, review, inTheWay } = folder();
    for (const path of ['s/one/plan.md', 's/two/plan.md']) repo.write(path, `# ${path}\n`);
    await review('s', blocker('s/one/plan.md'));
    expect([await inTheWay('s/one'), await inTheWay('s/two')]).toEqual([['open'], []]);
  });

  test('on a file closes the gate of an approved folder, and closes it again if the fix is undone', async () => {
    const { repo, review, edit, inTheWay } = folder();
    await review('s');
    await review('s/a.md', blocker());
    expect(await inTheWay('s')).toEqual(['open']);
    edit('s/a.md');
    await repo.gainsay('respond', 's-a', 'F1', '--addressed', 'It keeps them');
    await review('s/a.md');
    expect(await inTheWay('s')).toEqual([]);
    repo.write('s/a.md', '# A\n');
    expect(await inTheWay('s')).toEqual(['fix-undone']);
  });

  test('on a folder holds for a file that was approved before its tasks were ticked', async () => {
    const { repo, review, inTheWay } = folder();
    repo.write('s/a.md', '- [ ] Back up\n');
    await repo.gainsay('verdict', 's-a', 'approve', 's/a.md');
    repo.write('s/a.md', '- [x] Back up\n');
    await review('s', blocker('s/a.md'));
    expect(await inTheWay('s/a.md')).toEqual(['open']);
  });

  test('follows a folder that was moved, reviewed and then edited', async () => {
    const { repo, review, edit, inTheWay } = folder();
    await review('s', blocker('s/a.md'));
    repo.git('mv', 's', 't');
    await review('t');
    edit('t/b.md');
    expect([await inTheWay('t'), await inTheWay('t/a.md'), await inTheWay('t/b.md')]).toEqual([['open'], ['open'], []]);
  });

  test('on the next plan in the same file does not hold for a folder that the last one was moved to', async () => {
    const { repo, review, inTheWay } = folder();
    await repo.gainsay('verdict', 's-a', 'approve', 's/a.md');
    repo.write('done/a.md', repo.read('s/a.md'));
    repo.write('s/a.md', '# Next\n');
    await review('s/a.md', blocker());
    expect(await inTheWay('done')).toEqual([]);
  });
});
