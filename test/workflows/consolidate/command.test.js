import { chmodSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { consolidate } from '../../../src/workflows/consolidate/command.js';
import { remembered } from '../../support/remembered.js';
import { model, shell } from '../../support/reviewers.js';
import { plainFolder } from '../../support/sandbox.js';
import { deferral, finding, findingsFile, framed, json, proposal, REQUEST, rewrite, sampleSpec } from './fixtures.js';
import { ACTIVE, addedLines, answer, FINDINGS, ORIGINAL, project, SESSION, SIDECAR, SPEC, submit } from './project.js';

const LINE = 'Prevent (P2): Commas shift columns.';
const inProcess = (folder, options) => consolidate({ cwd: folder.dir, env: folder.env, ...options });

test('a host consolidates the active session from any folder, step by step', async () => {
  const repo = project({ [FINDINGS]: json(findingsFile([finding()], ['Jest or Vitest?'])) });
  const framing = await repo.at('src').json('consolidate');
  expect(framing).toMatchObject({ code: 4, step: { id: 'frame-1', kind: 'task' } });
  expect(repo.read(SIDECAR)).toBe(ORIGINAL);

  const question = await submit(repo, framing, { questions: [framed()], severities: [] });
  expect(await repo.json('consolidate')).toMatchObject({ case: framing.case, step: question.step });
  const task = await answer(repo, question, 'You pick');
  const decisions = [{ id: 'Q1', why: 'It is faster', unaffected: null }];
  const refused = await submit(repo, task, proposal({ decisions }));
  expect(refused).toMatchObject({ code: 2, error: { message: expect.stringContaining('Q1 changes no task') } });
  expect(repo.read(SPEC)).toBe(ORIGINAL);

  const verification = { edit: 'set-verification', for: ['Q1'], phase: 'phase-1', verification: 'npx vitest run' };
  const closing = await submit(repo, task, proposal({ decisions, edits: [rewrite(), verification] }));
  expect(closing.notices.join()).toContain(`Spec refined — ${SESSION}\nIntegrated: 0 P1, 1 P2, 0 P3\nDeferred: 0`);
  expect(addedLines(repo)).toEqual(['Decision: Test runner → Vitest (delegated). It is faster.', LINE]);
  expect(repo.git('status', '--porcelain')).toBe(` D ${FINDINGS}\n M ${SPEC}\n?? ${SIDECAR}`);
  expect(await answer(repo, closing, '1')).toMatchObject({
    code: 0,
    outcome: 'refined',
    integrated: { p1: 0, p2: 1, p3: 0 },
    next: 'work',
  });
  expect(await repo.json('consolidate')).toMatchObject({ code: 2, error: { code: 'no-findings' } });
});

test('a driven author gets its violations back, and another model does the recheck', async () => {
  const folder = plainFolder();
  const saved = (value) => `\uFEFF${JSON.stringify(value, null, '\t').replaceAll('\n', '\r\n')}`;
  folder.write('plan.json', saved(sampleSpec()), { mode: 0o600 });
  folder.write('review.json', saved(findingsFile()));
  const author = model(folder, 'author', deferral('contradicts-user', 'No quoting'), proposal());
  const checker = model(folder, 'checker', { findings: [] });

  const flags = ['--findings', 'review.json', '--recheck', '--author', author.spec, ...checker.flags];
  const { stdout, code } = await folder.gainsay('consolidate', 'plan.json', ...flags);
  expect(code).toBe(4);
  expect(stdout).toMatch(/recheck found nothing.*```diff\n@@ phase-1\/t2 @@.*Spec refined — plan.json.*1. Start work/s);
  expect(author.calls()[1]).toContain("F1 is deferred on words that are not in the user's request");
  expect(checker.calls()).toEqual([expect.stringContaining(REQUEST)]);
  expect(checker.calls()[0]).not.toContain(finding().title);
  expect(folder.read('plan.json')).toBe(saved(JSON.parse(folder.read('plan.json').slice(1))));
  expect(statSync(folder.path('plan.json.pre-consolidation')).mode & 0o777).toBe(0o600);
  expect(folder.exists('review.json')).toBe(false);
});

test('with nothing found, the spec keeps its bytes, the review is consumed and no model is called', async () => {
  const repo = project({ [FINDINGS]: json(findingsFile([])) });
  const author = model(repo, 'author', proposal());
  const { notices, step } = await inProcess(repo, { author: author.spec });
  expect(notices).toEqual(['No refinements needed — spec is already work-ready.']);
  expect(step.text).toContain('What next?');
  expect([repo.read(SPEC), repo.read(SIDECAR), repo.exists(FINDINGS)]).toEqual([ORIGINAL, ORIGINAL, false]);
  expect(author.wasCalled()).toBe(false);
});

test('rejecting every option exits 1, and leaves the spec, its sidecar and the findings', async () => {
  const repo = project({ [FINDINGS]: json(findingsFile([], ['Jest or Vitest?'])) });
  const author = model(repo, 'author', { questions: [framed()], severities: [] });
  const question = await inProcess(repo, { author: author.spec });
  expect(await answer(repo, question, 'None of these')).toMatchObject({ code: 1, outcome: 'aborted' });
  expect(repo.git('status', '--porcelain')).toBe(`?? ${SIDECAR}`);
});

test("Ixion's active session is found too", async () => {
  const folder = plainFolder();
  for (const [path, text] of [
    [ACTIVE, json({ schema_version: 1, session_id: SESSION })],
    [SPEC, ORIGINAL],
    [FINDINGS, json(findingsFile())],
  ]) {
    folder.write(path.replace('flywheel', 'ixion'), text);
  }
  const { notices } = await inProcess(folder, { author: model(folder, 'author', proposal()).spec });
  expect(notices.join()).toContain(`Spec refined — ${SESSION}`);
});

describe('a dry run', () => {
  test('changes no file, and the next real run writes the last one shown with no further call', async () => {
    const repo = project();
    const author = model(repo, 'author', deferral('new-what', 'quoting'), proposal());
    await inProcess(repo, { author: author.spec, dryRun: true });
    const { stdout, code } = await repo.gainsay('consolidate', '--dry-run', '--author', author.spec);
    expect([code, stdout]).toEqual([0, expect.stringContaining(`+ ${LINE}`)]);
    expect(repo.git('status', '--porcelain')).toBe('');
    await inProcess(repo, { author: author.spec });
    expect([addedLines(repo), author.calls().length, repo.read(SIDECAR)]).toEqual([[LINE], 2, ORIGINAL]);
  });

  const previewed = remembered(async () => {
    const repo = project();
    await inProcess(repo, { author: model(repo, 'author', proposal()).spec, dryRun: true });
    return { repo };
  });

  test.each([
    ['the spec has changed', (repo) => void repo.write(SPEC, ORIGINAL.replace('Ship', 'Release'))],
    ['the findings have changed', (repo) => void repo.write(FINDINGS, json(findingsFile([finding({ fix: 'No.' })])))],
    ['a recheck is now wanted', () => ({ recheck: true })],
  ])('is not written if %s', async (_, change) => {
    const { repo } = await previewed();
    expect((await inProcess(repo, change(repo))).step.id).toBe('integrate-1.2');
  });
});

describe('files that change meanwhile', () => {
  const started = remembered(async () => {
    const repo = project();
    return { repo, task: await inProcess(repo) };
  });

  test('an edited spec stops the run, which starts again from the edit', async () => {
    const { repo, task } = await started();
    const edited = ORIGINAL.replace('Ship', 'Release');
    repo.write(SPEC, edited);
    expect(await submit(repo, task, proposal())).toMatchObject({
      code: 2,
      error: { code: 'spec-changed', message: expect.stringContaining('was edited during consolidation') },
    });
    expect([repo.read(SPEC), repo.exists(FINDINGS)]).toEqual([edited, true]);
    const again = await inProcess(repo);
    expect(again).toMatchObject({ step: { id: 'integrate-1.2' }, warnings: [expect.stringContaining('has changed')] });
    expect(repo.read(SIDECAR)).toBe(edited);
  });

  test('once the edit is undone, the run goes on with no further call', async () => {
    const repo = project();
    const reply = repo.write('../reply.json', json(proposal()));
    const author = model(repo, 'author', shell(`rm '${repo.path(SPEC)}'; cat '${reply}'`));
    await expect(inProcess(repo, { author: author.spec })).rejects.toThrow('was deleted during consolidation');
    repo.write(SPEC, ORIGINAL);
    await inProcess(repo);
    expect([addedLines(repo), author.calls().length]).toEqual([[LINE], 1]);
  });

  test('a newer review is not deleted', async () => {
    const { repo, task } = await started();
    const newer = json(findingsFile([finding({ title: 'Newer' })]));
    repo.write(FINDINGS, newer);
    expect((await submit(repo, task, proposal())).warnings.join()).toContain('so it is kept');
    expect(repo.read(FINDINGS)).toBe(newer);
  });
});

describe('a refined spec', () => {
  const refined = remembered(async () => {
    const repo = project();
    const author = model(repo, 'author', proposal(), deferral('new-what', 'charts'));
    await inProcess(repo, { author: author.spec });
    return { repo, author };
  });

  test('does not take the same findings twice, even after an edit', async () => {
    const { repo, author } = await refined();
    const edited = repo.read(SPEC).replace('Ship', 'Release');
    repo.write(SPEC, edited);
    repo.git('checkout', '--', FINDINGS);
    expect((await inProcess(repo, { author: author.spec })).notices.join()).toContain('nothing is integrated twice');
    expect([repo.read(SPEC), repo.read(SIDECAR), repo.exists(FINDINGS)]).toEqual([edited, ORIGINAL, false]);
    expect(author.calls()).toHaveLength(1);
  });

  test('takes a second review, and its sidecar stays the original', async () => {
    const { repo, author } = await refined();
    repo.write(FINDINGS, json(findingsFile([finding({ title: 'No charts' })])));
    await inProcess(repo, { author: author.spec });
    expect(addedLines(repo)).toEqual([LINE, 'Deferred: No charts — adds new charts not described by user']);
    expect(repo.read(SIDECAR)).toBe(ORIGINAL);
  });
});

describe('the sidecar', () => {
  test('of another spec is replaced, once the ledger holds it', async () => {
    const repo = project({ [SIDECAR]: 'AN-OLDER-COPY' });
    await inProcess(repo);
    expect(repo.read(SIDECAR)).toBe(ORIGINAL);
    expect(repo.git('grep', '-h', 'AN-OLDER-COPY', 'refs/gainsay/ledger')).toContain('file.consumed');
  });

  test('is never written through a link', async () => {
    const repo = project();
    symlinkSync(repo.path('README.md'), repo.path(SIDECAR));
    await inProcess(repo);
    expect([repo.read('README.md'), repo.read(SIDECAR)]).toEqual(['Notes\n', ORIGINAL]);
  });
});

describe('bad input', () => {
  test.each([
    [ACTIVE, 'no-session', 'Run plan-creation first'],
    [FINDINGS, 'no-findings', 'Run plan-review first'],
    [SPEC, 'broken-session', 'Delete the session and restart'],
  ])('with no %s it exits 2 and says what to do', async (file, code, advice) => {
    const repo = project({ [file]: null });
    const error = { code, message: expect.stringContaining(advice) };
    expect(await repo.json('consolidate')).toMatchObject({ code: 2, error });
    expect(repo.git('status', '--porcelain')).toBe('');
  });

  test.each([
    [`${ACTIVE} is not valid JSON`, { [ACTIVE]: '{' }],
    [`${FINDINGS} is not valid JSON on line 2`, { [FINDINGS]: '{\n,}' }],
    ['findings[0].fix: is missing', { [FINDINGS]: json(findingsFile([finding({ fix: undefined })])) }],
    [`${SPEC} is not a valid task spec`, { [SPEC]: json({ ...sampleSpec(), risks: [] }) }],
    ['phases[0].tasks[1].id repeats "t1"', { [SPEC]: ORIGINAL.replace('"t2"', '"t1"') }],
    ['phases[1].id repeats "phase-1"', { [SPEC]: ORIGINAL.replace('phase-2', 'phase-1') }],
    ['limit of 1 MiB', { [SPEC]: ORIGINAL + ' '.repeat(2 ** 20) }],
    ['other.json does not exist', {}, { spec: 'other.json' }],
    ['other.json does not exist', {}, { findings: 'other.json' }],
    ['is not a valid findings file', {}, { findings: SPEC }],
    ['or give --findings FILE', { 'spec.json': ORIGINAL }, { spec: 'spec.json' }],
  ])('%s', async (message, files, options) => {
    const repo = project(files);
    await expect(inProcess(repo, options)).rejects.toThrow(message);
    expect(repo.git('status', '--porcelain') + repo.git('for-each-ref', 'refs/gainsay')).toBe('');
  });

  test('a read-only spec is refused before any work', async () => {
    const repo = project();
    chmodSync(repo.path(SPEC), 0o444);
    await expect(inProcess(repo)).rejects.toThrow('is read-only');
  });

  test('a linked findings file loses only its link', async () => {
    const repo = project({ 'kept.json': json(findingsFile([])) });
    rmSync(repo.path(FINDINGS));
    symlinkSync(repo.path('kept.json'), repo.path(FINDINGS));
    await inProcess(repo);
    expect([repo.exists(FINDINGS), repo.exists('kept.json')]).toEqual([false, true]);
  });
});
