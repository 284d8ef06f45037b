import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { repository } from '../support/sandbox.js';

const MISSION = 'kitty-specs/safe-export';
const FOLDER = `${MISSION}/tasks/WP01-export`;
const cycle = (number, folder = FOLDER) => `${folder}/review-cycle-${number}.md`;
const filed = (fields, body) => `---\ncycle_number: 1\nwp_id: WP01\n${fields}\n---\n\n${body}\n`;

function workPackage(files = {}) {
  const repo = repository({ 'a.js': 'one\n', ...files });
  const give = (...args) => repo.json('verdict', 'WP01', ...args, '--cycles', FOLDER);
  return { repo, give, names: () => readdirSync(repo.path(FOLDER)).sort() };
}

describe('a cycle file', () => {
  test('is written for a rejection and for an approval, in Spec Kitty’s shape, and is no part of the change', async () => {
    const { repo, give } = workPackage({ 'notes.md': 'Exporting twice replaces the first file.\n' });
    repo.write('a.js', 'two\n');
    await give('reject', '--feedback-file', 'notes.md', '--base', 'HEAD');
    expect(await give('approve')).toMatchObject({ cycle_file: cycle(2), commit: null });
    const [, fields, body] = repo.read(cycle(1)).split('---\n');
    expect(parse(fields)).toMatchObject({
      cycle_number: 1,
      mission_slug: 'safe-export',
      verdict: 'rejected',
      wp_id: 'WP01',
    });
    expect(body).toBe('\nExporting twice replaces the first file.\n');
    expect(repo.read(cycle(2))).toMatch(/verdict: approved\n[\s\S]*---\n\nApproved by /);
    expect(await repo.json('gate')).toMatchObject({ code: 0, subject: { files: ['a.js'] } });
    expect(await repo.json('import', FOLDER, '--case', 'WP01')).toMatchObject({ code: 0, imported: 0 });
    expect(await repo.json('import', '.')).toMatchObject({ code: 0, imported: 0 });

    repo.write(cycle(3), repo.read(cycle(2)));
    expect(await repo.json('gate')).toMatchObject({ code: 1, changed: [cycle(3)] });
  });

  test('takes the highest number plus one, whatever state the others are in', async () => {
    const damaged = { [cycle(1)]: Buffer.from([0xff, 0xfe, 0x41]), [cycle(10)]: '<<<<<<< HEAD\n---\nverdict: [\n' };
    const { repo, give } = workPackage({ ...damaged, [cycle(3)]: 'Too slow.\n' });
    expect(await give('override', '--message', 'Not ours')).toMatchObject({ code: 0, cycle_file: cycle(11) });
    expect(await give('reject', '--message', 'Still wrong')).toMatchObject({ code: 0, cycle_file: cycle(12) });
    expect(repo.git('status', '--short')).toBe(`?? ${cycle(11)}\n?? ${cycle(12)}`);
    expect(repo.read(cycle(11))).toContain("review_artifact_override_reason: 'Not ours'");
  });

  test('is refused as feedback: by hand, as written or renamed', async () => {
    const { repo, give, names } = workPackage({ [cycle(1)]: 'Written by hand.\n' });
    const refused = async (file, ...flags) => (await give('reject', '--feedback-file', file, ...flags)).error?.code;
    expect(await refused(cycle(1))).toBe('own-cycle-file');
    await give('reject', '--message', 'Too slow');
    for (const number of [1, 2]) repo.write(`copy-${number}.md`, repo.read(cycle(number)));
    expect([await refused(cycle(2), '--repeat'), await refused('copy-1.md'), await refused('copy-2.md')]).toEqual([
      'own-cycle-file',
      'repeated-feedback',
      'repeated-feedback',
    ]);
    expect(names()).toHaveLength(2);
    await give('reject', '--feedback-file', 'copy-2.md', '--repeat');
    expect(repo.read(cycle(3)).split('---\n').slice(2)).toEqual([
      expect.stringMatching(/review-cycle-2.md.*\n\nToo slow\n$/),
    ]);
  });

  test('is refused as feedback through a link, but another work package may be given it', async () => {
    const { repo, give } = workPackage();
    await give('reject', '--message', 'Too slow');
    symlinkSync(repo.path(cycle(1)), repo.path('notes.md'));
    expect((await give('reject', '--feedback-file', 'notes.md', '--repeat')).error?.code).toBe('own-cycle-file');
    const other = await repo.json('verdict', 'WP02', 'reject', '--feedback-file', cycle(1));
    expect(other).toMatchObject({ code: 0, message: 'Too slow' });
  });
});

describe('--commit-cycle', () => {
  const REJECT = ['reject', '--message', 'Too slow', '--commit-cycle'];

  /** Runs the command in a process of its own, whose id a hook can read in ../pid. */
  function runKillable(repo, args) {
    const { child, done } = repo.start(args);
    repo.write('../pid', `${child.pid}\n`);
    return done;
  }

  test('commits that one file, and leaves what is staged exactly as it was', async () => {
    const { repo, give } = workPackage({ 'gone.js': 'x\n' });
    repo.write('a.js', 'staged\n');
    repo.write('new.js', 'intended\n');
    repo.git('add', 'a.js');
    repo.git('add', '-N', 'new.js');
    repo.git('rm', '-q', 'gone.js');
    repo.write('a.js', 'unstaged\n');
    const state = () => [repo.git('status', '--short'), repo.git('diff', '--cached'), repo.git('diff')];
    const before = state();
    expect((await give(...REJECT)).commit).toBe(repo.git('rev-parse', 'main'));
    expect(repo.git('show', '--name-only', '--format=')).toBe(cycle(1));
    expect(state()).toEqual(before);
  });

  test.each([
    ['a hook refuses the commit', 'exit 1', 0],
    ['git dies', 'kill -9 $PPID', 0],
    ['Gainsay is killed', 'read -r pid < ../pid; kill -9 $pid; exit 1', null],
  ])('keeps the verdict if %s, and a retry finishes it without a second one', async (_, script, exit) => {
    const { repo, give, names } = workPackage();
    const hook = repo.write('.git/hooks/pre-commit', `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const args = ['verdict', 'WP01', ...REJECT, '--cycles', FOLDER];
    const { code, stderr } = await (exit === null ? runKillable(repo, args) : repo.run(args));
    expect([code, stderr.includes('was not committed')]).toEqual([exit, exit === 0]);
    expect((await repo.json('status', 'WP01')).verdicts).toMatchObject([{ verdict: 'rejected' }]);

    rmSync(hook);
    // A killed git leaves its own lock, which is not Gainsay's to clear.
    if (script.includes('PPID')) rmSync(repo.path('.git/index.lock'));
    expect(await give(...REJECT)).toMatchObject({ code: 0, cycle: 1, commit: expect.any(String) });
    expect([names(), repo.git('status', '--short')]).toEqual([['review-cycle-1.md'], '']);
  });

  test('says that an approval’s file was not committed, and a retry commits one', async () => {
    const { repo, give } = workPackage();
    const hook = repo.write('.git/hooks/pre-commit', '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    expect(await give('approve', '--commit-cycle')).toMatchObject({
      commit: null,
      warnings: [expect.stringContaining('was not committed')],
    });
    rmSync(hook);
    const retry = await give('approve', '--commit-cycle');
    expect(repo.git('show', '--name-only', '--format=', retry.commit)).toBe(retry.cycle_file);
  });

  test('from a subfolder of a linked worktree makes one record, on that worktree’s branch', async () => {
    const { repo, give } = workPackage({ [`${MISSION}/spec.md`]: '# Spec\n' });
    repo.git('worktree', 'add', '-q', '../lane');
    const inner = repo.at(`../lane/${MISSION}`);
    await inner.gainsay('verdict', 'WP01', ...REJECT, '--cycles', 'tasks/WP01-export');
    expect(repo.git('diff', '--name-only', 'main', 'lane')).toBe(cycle(1));
    expect([repo.git('status', '--short'), inner.git('status', '--short')]).toEqual(['', '']);
    expect((await repo.json('status', 'WP01')).verdicts).toMatchObject([{ cycle: 1, verdict: 'rejected' }]);
    expect(await give('approve')).toMatchObject({ cycle: 2, cycle_file: cycle(2) });
  });

  test('keeps an approval whose file cannot be written, and says so', async () => {
    const { repo, give } = workPackage();
    repo.write(MISSION, 'A file is in the way.\n');
    const result = await give('approve', 'a.js', '--commit-cycle');
    expect(result).toMatchObject({ code: 0, cycle_file: null, warnings: [expect.stringContaining('was not written')] });
    expect((await repo.gainsay('gate', 'a.js')).code).toBe(0);
    rmSync(repo.path(MISSION));
    const retry = await give('approve', 'a.js', '--commit-cycle');
    expect(repo.git('show', '--name-only', '--format=')).toBe(retry.cycle_file);
  });

  test('from another worktree gives that one the same file, and records no second verdict', async () => {
    const { repo, give } = workPackage();
    repo.git('worktree', 'add', '-q', '../lane');
    await give(...REJECT);
    const lane = repo.at('../lane');
    const again = await lane.json('verdict', 'WP01', ...REJECT, '--cycles', FOLDER);
    expect([again.cycle, lane.read(cycle(1))]).toEqual([1, repo.read(cycle(1))]);
    expect((await repo.json('status', 'WP01')).verdicts).toHaveLength(1);
  });

  test('is no retry once the content has changed', async () => {
    const { repo, give } = workPackage();
    await give('reject', 'a.js', '--message', 'Too slow');
    repo.write('a.js', 'two\n');
    expect((await give(...REJECT)).error.code).toBe('repeated-feedback');
  });

  test('from several commands at once commits a file for each', async () => {
    const { repo, give } = workPackage();
    const numbers = [1, 2, 3, 4, 5];
    const results = await Promise.all(numbers.map((n) => give('reject', '--message', `Fault ${n}`, '--commit-cycle')));
    expect(results.flatMap(({ warnings }) => warnings)).toEqual([]);
    expect(repo.git('ls-tree', '-r', '--name-only', 'HEAD', FOLDER).split('\n')).toEqual(numbers.map((n) => cycle(n)));
    for (const { cycle_file: file, message } of results) expect(repo.read(file)).toContain(message);
    expect(repo.git('status', '--short')).toBe('');
  });
});

describe('import', () => {
  const story = ({ verdicts }) => verdicts.map(({ verdict, override }) => (override ? 'override' : verdict));

  test('reads every shape once, names what it cannot read, and opens no gate', async () => {
    const override = 'review_artifact_override_actor: lead\nreview_artifact_override_reason: Not ours';
    const { repo } = workPackage({
      [cycle(1)]: 'No frontmatter, and too slow.\n',
      [cycle(2)]: filed('verdict: rejected\nreviewer_agent: unknown', 'No frontmatter, and too slow.'),
      [cycle(3)]: Buffer.from([0xff, 0xfe]),
      [cycle(4)]: filed(`verdict: changes_requested\n${override}`, 'Still slow.'),
      [cycle(10)]: filed('reviewer: codex', 'Approved by codex: fast now'),
    });
    const first = await repo.json('import', '.');
    expect(story(first)).toEqual(['rejected', 'rejected', 'override', 'approved']);
    expect(first).toMatchObject({ case: 'WP01-export', warnings: [expect.stringContaining('review-cycle-3.md')] });
    expect(first.verdicts[0]).toMatchObject({ message: 'No frontmatter, and too slow.', digest: null });
    expect(await repo.json('import', FOLDER)).toMatchObject({ imported: 0, verdicts: first.verdicts });
    expect((await repo.json('status', 'WP01-export')).standing).toBe('unbound');
    const copy = await repo.json('verdict', 'WP01-export', 'reject', '--feedback-file', cycle(4));
    expect(copy.error.code).toBe('own-cycle-file');
  });

  test('lets the event log outrank the files, and keeps two missions’ packages apart', async () => {
    const other = 'kitty-specs/tides/tasks/WP01-export';
    const line = {
      ...{ event_id: '01', wp_id: 'WP01', from_lane: 'in_review', to_lane: 'planned', at: '2026-12-01T09:00:00Z' },
      ...{ actor: 'codex', force: false, execution_mode: 'worktree' },
      review_result: { reviewer: 'codex', verdict: 'changes_requested', reference: 'Too slow' },
    };
    const { repo } = workPackage({
      [cycle(1)]: filed("verdict: approved\nreviewed_at: '2026-12-02T09:00:00Z'", 'I approve of myself.'),
      [`${MISSION}/status.events.jsonl`]: `${JSON.stringify(line)}\n`,
      [cycle(1, other)]: filed('verdict: approved', 'Fine.'),
    });
    const { cases, warnings } = await repo.json('import', 'kitty-specs');
    expect(cases.map(story)).toEqual([['rejected'], ['approved']]);
    expect(warnings).toEqual([expect.stringContaining('status.events.jsonl decides')]);
    expect((await repo.json('import', 'kitty-specs')).imported).toBe(0);
    expect((await repo.json('import', '.git')).error.code).toBe('nothing-to-import');
  });
});
