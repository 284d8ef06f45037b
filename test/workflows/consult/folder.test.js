import { readdirSync, renameSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { plainFolder } from '../../support/sandbox.js';
import { hosting, hostingAtStart, rememberedHost } from './hosting.js';
import { question, reply } from './script.js';

describe('a fresh request', () => {
  test('does not list the root or read a sibling', async ({ skip }) => {
    const it = hosting();
    it.repo.write(it.file('consultation.md', 'sibling'), 'Theirs');
    // Reading a folder or a file whose access time is this old brings that time up to date.
    const watched = [it.file('..'), it.file('.', 'sibling'), it.file('consultation.md', 'sibling')];
    for (const path of watched) utimesSync(path, 1, 1);
    expect((await it.consult('Add CSV export')).code).toBe(4);
    expect(watched.map((path) => statSync(path).atimeMs)).toEqual([1000, 1000, 1000]);
    readdirSync(watched[0]);
    skip(statSync(watched[0]).atimeMs === 1000, 'this file system does not record access times');
  });

  test('overwrites nothing if its slug is taken, and says how to resume or rename', async () => {
    const it = hosting();
    it.repo.write(it.file('consultation.md'), 'Theirs');
    expect((await it.consult('Add CSV export')).error).toMatchObject({
      code: 'slug-taken',
      message: expect.stringMatching(/--resume add-csv-export.*--slug/),
    });
    expect(readdirSync(it.file('.'))).toEqual(['consultation.md']);
    expect((await it.consult('Add CSV export', '--slug', 'second')).case).toBe('second');
  });

  test.each([
    [['x', '--slug', '../up'], 'bad-slug'],
    [['x', '--slug', 'Two Words'], 'bad-slug'],
    [['???'], 'bad-slug'],
    [[' '], 'usage'],
    [['--resume', 'nothing'], 'unknown-consultation'],
    [['--plan', 'lost.md'], 'file-not-found'],
    [['x', '--author', 'nobody'], 'unknown-reviewer'],
    [['x'.repeat(70_000)], 'too-large'],
  ])('bad input leaves nothing behind (%#)', async (args, code) => {
    const folder = plainFolder();
    expect(await folder.json('consult', ...args)).toMatchObject({ code: 2, error: { code } });
    expect(readdirSync(folder.home)).toEqual([]);
  });

  test('takes a policy that the request states, and asks about a flag that is not allowed', async () => {
    const it = hosting();
    const { step } = await it.consult('Add CSV export. Stop at 4/5.', '--max-reviews', '0', '--slug', 'csv');
    expect(step.text).toContain('"0" is not allowed');
    expect(it.repo.read(it.file('consultation.md', 'csv'))).toContain('Stop policy: stop at 4/5');
  });
});

describe('resuming', () => {
  test("under --root the case is the folder's path, which works from anywhere, and the folder may move", async () => {
    const it = hosting(reply(5, 'APPROVED'));
    const gate = await it.toGate('--root', '../my plans');
    expect(gate.case).toBe(it.repo.path('../my plans/add-csv-export'));
    expect((await it.state.json('next', gate.case)).step).toEqual(gate.step);
    const moved = it.repo.path('../moved');
    renameSync(gate.case, moved);
    await it.run(['consult', '--resume', '../moved/consultation.md']);
    expect(await it.answer('1')).toMatchObject({ code: 0, plan: `${moved}/plan.md` });
  });

  test('an exit keeps the state, and a flag changes the policy of a resumed run', async () => {
    const it = hosting();
    await it.toGate('--max-reviews', '2');
    expect(await it.answer('exit')).toMatchObject({ code: 1, handoff: null });
    const { step } = await it.run(['consult', '--resume', 'add-csv-export', '--stop-at', 'zero-comments']);
    expect(step.text).toMatch(/Question 2: Ready.*zero comments remain, and the automatic-review limit is 2,/s);
  });

  test('a record from the prose process is migrated in place before the first step', async () => {
    const it = hosting();
    const prose = '## Brief\nExport it.\n\n## Decisions\n- Question 4: commas\n\n## Odds and ends\nKeep this.\n';
    it.repo.write(it.file('consultation.md'), '\n');
    expect((await it.consult('--resume', 'add-csv-export')).error.message).toContain('is empty');
    it.repo.write(it.file('consultation.md'), `\uFEFF${prose.replaceAll('\n', '\r\n')}`);
    await it.consult('--resume', 'add-csv-export');
    expect(it.repo.read(it.file('consultation.md'))).toMatch(/Reviews completed: 0.*Earlier record/s);
    expect((await it.submit(question())).step.text).toContain('**Question 5: ');
    expect(it.repo.read(it.file('consultation.md'))).toContain(prose);
    expect(readdirSync(it.file('.')).sort()).toEqual(['consultation.md', 'ledger.git']);
  });

  test('an edit to consultation.md is set aside, and a link out of the folder is not followed', async () => {
    const it = await hostingAtStart();
    it.repo.write(it.file('consultation.md'), `Mine\n${it.repo.read(it.file('consultation.md'))}`);
    const [warning] = (await it.run(['next', 'add-csv-export'])).warnings;
    expect(it.repo.read(it.file(/consultation\.edited\S+md/.exec(warning)[0]))).toMatch(/^Mine/);
    symlinkSync(it.state.write('other.md', 'Other'), it.file('plan.md'));
    await expect(it.work()).rejects.toThrow(/leads out/);
    expect(it.state.read('other.md')).toBe('Other');
  });
});

describe('--plan', () => {
  const PLAN = '# Export\n\nEnd of steps.\n\n## References\n\n- [rows](../src/report.js)\n- `api.md`\n';

  const revised = rememberedHost(async (saved = PLAN) => {
    const it = hosting(reply(4, 'REVISE', ['No header row']));
    it.repo.commit({ 'docs/export.md': saved, 'docs/api.md': 'THE API' });
    expect((await it.consult('--plan', 'docs/export.md', '--stop-at', '4')).step.text).toContain(
      'Question 1: Ready to run',
    );
    await it.answer('1');
    expect((await it.work()).step.text).toMatch(/Should the revised plan replace .*docs\/export\.md/);
    return it;
  });

  test("reviews a copy with its references, and replaces the user's file with its own paths and line ends", async () => {
    const asSaved = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const it = await revised(asSaved(PLAN));
    expect(it.reviewer.calls()[0]).toMatch(/export const rows.*THE API.*\[rows\]\(references\/src\/report\.js\)/s);
    expect(it.repo.read(it.file('references/docs/api.md', 'export'))).toBe('THE API');
    expect(await it.answer('1')).toMatchObject({ code: 0 });
    expect(it.repo.read('docs/export.md')).toBe(
      asSaved(PLAN.replace('End of', 'Handle point 1.\n\nRevised.\n\nEnd of')),
    );
  });

  test.each([
    ['they decline', '2', PLAN],
    ['it has changed since', '1', 'Rewritten'],
  ])("leaves the user's file if %s", async (_, answer, text) => {
    const it = await revised();
    it.repo.write('docs/export.md', text);
    expect(await it.answer(answer)).toMatchObject({ code: 0 });
    expect(it.repo.read('docs/export.md')).toBe(text);
  });

  test('a reference that is not there is asked about, with the cause', async () => {
    const it = hosting();
    it.repo.write('plan.md', '# Export\n\n## References\n\n- docs/lost.md\n');
    expect((await it.consult('--plan', 'plan.md')).step.text).toMatch(
      /Question 1: What should.*lost\.md does not exist/s,
    );
  });

  test('an approval opens the gate for the file that was reviewed', async () => {
    const it = hosting(reply(5, 'APPROVED'));
    it.repo.write('plan.md', '# Export\n\nWrite the rows.\n');
    await it.consult('--plan', 'plan.md');
    expect(await it.answer('1')).toMatchObject({ code: 0, step: { kind: 'done' } });
    expect((await it.repo.gainsay('gate', 'plan.md')).code).toBe(0);
  });
});
