import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { documentDigest } from '../../src/core/subject.js';
import { withOpenBoxes } from '../../src/subjects/document/open-boxes.js';
import { makeDocument } from '../../src/subjects/document/read-document.js';
import { lintDocuments } from '../../src/subjects/lint/document.js';
import { clearBoxes } from '../../src/subjects/rules/boxes.js';
import { SPEC_KIT as DIR, SPEC_KIT_FILES as FILES, OPENSPEC, OPENSPEC_FILES } from '../support/plan-folders.js';
import { approve, changes, finding, model } from '../support/reviewers.js';
import { plainFolder, repository } from '../support/sandbox.js';

const edit = (repo, file, from, to) => repo.write(file, repo.read(file).replace(from, to));
const gateState = async (repo, ...args) => (await repo.json('gate', ...args)).state;

describe('a folder', () => {
  test('is one subject, whose findings name their file and whose feedback goes to one review file', async () => {
    const repo = repository({ ...FILES, 'plan.md': '# Another plan\n' });
    const a = model(
      repo,
      'a',
      changes(finding('Retention differs', { quote: 'after 7 days' }), finding('No rollback', { path: 'plan.md' })),
    );
    const result = await repo.json('review', DIR, ...a.flags);
    expect(result.subject).toMatchObject({ kind: 'documents', path: DIR, files: Object.keys(FILES).sort() });
    expect(result.findings.map(({ path }) => path)).toEqual([`${DIR}/plan.md`, `${DIR}/plan.md`]);
    expect(a.calls()[0]).toContain('Read them against each other');
    expect(result.feedback).toEqual([`${DIR}/review.md`]);
    expect(repo.git('status', '--porcelain').trim()).toBe(`?? ${DIR}/review.md`);
    expect((await repo.json('review', `${DIR}/`, ...a.flags)).calls).toBe(0);
    expect((await repo.json('status', result.case)).next.command).toContain('respond');
  });

  test('keeps its approval as a list of files or under another name, and loses it to any edit', async () => {
    const repo = repository(FILES);
    await repo.json('review', DIR, ...model(repo, 'a', approve()).flags);
    expect(await gateState(repo, ...Object.keys(FILES), `${DIR}/review.md`)).toBe('approved');
    expect(await gateState(repo, `${DIR}/spec.md`)).toBe('never-reviewed');
    repo.write(`${DIR}/contracts/api.yaml`, 'openapi: 3.1.0\n');
    expect(await repo.json('gate', DIR)).toMatchObject({ state: 'edited', changed: [`${DIR}/contracts/api.yaml`] });
    repo.git('clean', '-qfd');
    repo.git('mv', DIR, 'specs/003-export');
    expect(await gateState(repo, 'specs/003-export')).toBe('approved');
  });

  test('sends no hidden, ignored or linked outside file, and names what it skips', async () => {
    const repo = repository({ ...FILES, '.gitignore': 'notes.md\n', [`${DIR}/logo.png`]: '\0' });
    repo.write(`${DIR}/notes.md`, 'private-notes\n');
    repo.write(`${DIR}/.draft.md`, 'private-draft\n');
    repo.write(join(repo.base, 'outside.md'), 'private-outside\n');
    symlinkSync(join(repo.base, 'outside.md'), repo.path(`${DIR}/link.md`));
    const { stdout, stderr } = await repo.gainsay('review', DIR, '--dry-run', '--reviewer', 'lint');
    expect(stdout).toContain('FR-001');
    expect(stdout).not.toContain('private-');
    expect(stderr).toMatch(
      /link\.md \(not a file of the project\).*logo\.png \(not Markdown\).*notes\.md \(ignored by git\)/,
    );
  });

  test('is a reference, file by file', async () => {
    const repo = repository({ ...FILES, 'notes.md': '# Notes\n' });
    const a = model(repo, 'a', approve());
    await repo.json('review', 'notes.md', '--ref', DIR, ...a.flags);
    for (const path of Object.keys(FILES)) expect(a.calls()[0]).toContain(`reference: ${path}`);
  });

  test('works outside a repository, without telling reviewers where it is', async () => {
    const folder = plainFolder();
    for (const [path, text] of Object.entries(FILES)) folder.write(path, text);
    const a = model(folder, 'a', approve());
    expect((await folder.json('review', DIR, ...a.flags)).case).toBe('specs-002-export');
    expect(a.calls()[0]).toContain('subject: spec.md>>>');
    expect(await gateState(folder, DIR)).toBe('approved');
  });

  test('that is empty or has no Markdown is refused before any call', async () => {
    const repo = repository({ 'code/a.js': 'one\n', 'blank/a.md': '\n' });
    mkdirSync(repo.path('empty'));
    const a = model(repo, 'a', approve());
    for (const [folder, words] of [
      ['empty', 'is empty'],
      ['code', 'has no Markdown'],
      ['blank', 'has no Markdown'],
    ]) {
      const { code, stderr } = await repo.gainsay('review', folder, ...a.flags);
      expect([code, stderr]).toEqual([2, expect.stringContaining(`${folder} ${words}`)]);
    }
    expect([a.wasCalled(), repo.git('for-each-ref', 'refs/gainsay')]).toEqual([false, '']);
  });
});

test("a person's rejection follows a file into a set, and a set into a larger one", async () => {
  const repo = repository(FILES);
  const a = model(repo, 'a', approve());
  const [spec, plan, tasks] = Object.keys(FILES);
  await repo.gainsay('verdict', 'one', 'reject', spec, '--message', 'Too long');
  await repo.gainsay('verdict', 'two', 'reject', plan, tasks, '--message', 'Too short');
  edit(repo, plan, '7', '30');
  const result = await repo.json('review', DIR, ...a.flags);
  expect(
    result.in_the_way
      .filter(({ kind }) => kind === 'rejected-by-person')
      .map((one) => one.case)
      .sort(),
  ).toEqual(['one', 'two']);
  await repo.gainsay('verdict', result.case, 'approve');
  expect(await gateState(repo, DIR)).toBe('approved');
});

test('an OpenSpec delta spec never gets a marker, alone or with its folder', async () => {
  const repo = repository(OPENSPEC_FILES);
  const a = model(repo, 'a', changes(finding('No limit')));
  for (const subject of [`${OPENSPEC}/specs/export/spec.md`, `${OPENSPEC}/specs`, OPENSPEC]) {
    const { feedback } = await repo.json('review', subject, '--feedback', 'inline', ...a.flags);
    expect(feedback).toEqual([`${OPENSPEC}/review.md`]);
  }
  expect(repo.git('status', '--porcelain').trim()).toBe(`?? ${OPENSPEC}/review.md`);
});

describe('ticking a task', () => {
  const TASKS =
    '# Tasks\n\n- [x] T001 Done\n- [ ] T002 Next\n  1. [ ] Nested\n\n```md\n- [ ] Example\n```\n\nSet a[ ] here.\n';

  test.each([['tasks.md'], ['.']])('leaves the approval of %s standing, and no other edit does', async (subject) => {
    const repo = repository({ 'tasks.md': TASKS, 'spec.md': '# Spec\n' });
    const a = model(repo, 'a', approve());
    await repo.json('review', subject, ...a.flags);
    edit(repo, 'tasks.md', '[ ] T002', '[X] T002');
    edit(repo, 'tasks.md', '[ ] Nested', '[x] Nested');
    const ticked = repo.read('tasks.md');
    expect(await gateState(repo, subject)).toBe('approved');
    expect((await repo.json('review', subject, ...a.flags)).calls).toBe(0);
    expect(repo.read('tasks.md')).toBe(ticked);
    for (const [from, to] of [
      ['[x] T001', '[ ] T001'],
      ['[ ] Example', '[x] Example'],
      ['a[ ]', 'a[x]'],
      ['[X]', '[-]'],
      ['Next', 'Later'],
    ]) {
      repo.write('tasks.md', ticked.replace(from, to));
      expect([to, await gateState(repo, subject)]).toEqual([to, 'edited']);
    }
  });

  test("leaves a person's approval standing, and does not lift their later rejection", async () => {
    const repo = repository({ 'tasks.md': TASKS });
    await repo.gainsay('verdict', 'tasks', 'approve', 'tasks.md');
    repo.write('tasks.md', TASKS.replace('[ ] T002', '[x] T002').replaceAll('\n', '\r\n'));
    expect(await gateState(repo, 'tasks.md')).toBe('approved');
    await repo.gainsay('verdict', 'tasks', 'reject', '--message', 'No');
    edit(repo, 'tasks.md', '[ ] Nested', '[x] Nested');
    expect(await gateState(repo, 'tasks.md')).toBe('rejected');
  });

  test('is the only change of one character that gives the approved digest back', () => {
    const document = makeDocument('tasks.md', TASKS);
    const { open_boxes: open, digest } = withOpenBoxes({ subject: document.subject, documents: [document] });
    const boxes = ['[ ] T002', '[ ] Nested'].map((text) => TASKS.indexOf(text) + 1);
    const place = fc.oneof(
      fc.nat(TASKS.length - 1),
      fc.constantFrom(...[...TASKS.matchAll(/\[/g)].map(({ index }) => index + 1)),
    );
    const property = fc.property(place, fc.constantFrom(...'xX -~[]\n`'), (at, character) => {
      const edited = TASKS.slice(0, at) + character + TASKS.slice(at + 1);
      const isProgress = edited === TASKS || (boxes.includes(at) && 'xX'.includes(character));
      expect(documentDigest(clearBoxes('tasks.md', edited, open)) === digest).toBe(isProgress);
    });
    fc.assert(property, { seed: 16, numRuns: 1000 });
  });
});

test("a change that is only a plan gets the plan's prompt", async () => {
  const repo = repository({ 'README.md': '# Project\n' });
  repo.git('checkout', '-qb', 'feature');
  const prompt = async () => (await repo.json('review', '--dry-run', '--reviewer', 'lint')).prompt;
  for (const [path, text] of Object.entries(FILES)) repo.write(path, text);
  expect(await prompt()).toContain('The subject is a plan');
  repo.write('export.js', 'one\n');
  expect(await prompt()).toContain('The subject is a code change');
});

describe('lint', () => {
  const lint = (files, project = null) => lintDocuments(new Map(Object.entries(files)), 'plan', project);

  test.each([
    ['**Language/Version**: NEEDS CLARIFICATION', true],
    ['- **FR-006**: Keep all data for [NEEDS CLARIFICATION: how long?]', true],
    ['- **FR-007**: Keep all [NEEDS CLARIFICATION: which?] rows', true],
    ['- [ ] T001 Choose a store [NEEDS CLARIFICATION]', true],
    ['| Storage | NEEDS CLARIFICATION |', true],
    ['- [x] No [NEEDS CLARIFICATION] markers remain', false],
    ['- [ ] All NEEDS CLARIFICATION resolved', false],
    ['**Output**: research.md with all NEEDS CLARIFICATION resolved', false],
    ['The two NEEDS CLARIFICATION items are settled below.', false],
    ['1. Use [NEEDS CLARIFICATION: specific question] for any assumption', false],
  ])('takes %j for a marker: %s', (line, isMarker) => {
    expect(lint({ 'spec.md': `# Exports\n\n${line}\n` }).map(({ severity }) => severity)).toEqual(
      isMarker ? ['major'] : [],
    );
  });

  test('lets one file of a set create what another edits', () => {
    const tasks = { 'tasks.md': 'Modify `src/rows.js` to stream.\n' };
    expect(lint(tasks, ['src/a.js'])).toHaveLength(1);
    expect(lint({ ...tasks, 'design.md': 'Create `src/rows.js`.\n' }, ['src/a.js'])).toEqual([]);
  });
});
