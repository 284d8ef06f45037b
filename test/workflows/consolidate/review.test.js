import { describe, expect, test } from 'vitest';
import { CATALOGUE } from '../../../src/formats/flywheel/catalogue.js';
import { isTaskSpec } from '../../../src/formats/flywheel/recognise.js';
import { grounderFor } from '../../../src/review/ground/grounding.js';
import { withLocations } from '../../../src/subjects/lint/task-spec.js';
import { approve, changes, finding as claim, model, shell } from '../../support/reviewers.js';
import { repository } from '../../support/sandbox.js';
import { findingsFile, framed, json, judgement, proposal, replacement, sampleSpec } from './fixtures.js';
import { addedLines, answer, FINDINGS, ORIGINAL, project, SPEC, submit } from './project.js';

const RACE = claim('The check and the write are separate', {
  severity: 'blocker',
  path: 'phase-1/t1',
  quote: 'Check whether the target exists',
  why: 'Race Condition. A file created in between is lost.',
  fix: 'Create it exclusively.',
});
const CHARTS = claim('Trends are invisible', { severity: 'minor', path: 'phase-2', fix: 'Add charts.' });
const RUNNER = claim('Jest or Vitest?', { severity: 'question' });

const statesOf = async (repo, name) => (await repo.json('status', name)).findings.map(({ state }) => state);

test('a task spec is reviewed by phase and task, and no Markdown is written into it or beside it', async () => {
  const path = 'codev/specs/spec.json';
  const repo = repository({ [path]: ORIGINAL });
  const reviewer = model(repo, 'a', changes(RACE, CHARTS));
  const result = await repo.json('review', path, ...reviewer.flags);
  expect(result).toMatchObject({ code: 1, subject: { kind: 'task-spec' }, feedback: [] });
  expect(result.findings).toMatchObject([
    { location: 'phase-1/t1', path, line: 27, grounding: 'found' },
    { location: 'phase-2', path },
  ]);
  for (const name of Object.values(CATALOGUE).flat()) expect(reviewer.calls()[0]).toContain(name);

  const { stdout } = await repo.gainsay('review', path, ...reviewer.flags);
  expect(stdout).toContain(`phase-1/t1 (${path}:27)`);
  expect(stdout).toContain(`gainsay consolidate ${path}`);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('lint names each field that breaks the schema', async () => {
  const repo = repository({ 'spec.json': json({ ...sampleSpec(), risks: [] }) });
  const { findings } = await repo.json('review', 'spec.json', '--reviewer', 'lint');
  expect(findings.map(({ title }) => title)).toEqual(['risks: is not a field of this format']);
});

test("a case's own findings are consolidated and answered, and one that still stands is worked on again", async () => {
  const repo = repository({ 'spec.json': ORIGINAL });
  const a = model(repo, 'a', changes(RACE, CHARTS, RUNNER));
  const b = model(repo, 'b', changes({ ...RACE, severity: 'major' }));
  await repo.gainsay('review', 'spec.json', ...a.flags, ...b.flags);

  const severities = [{ id: 'F1', recommend: 'P2', why: 'It is rare.' }];
  const first = await submit(repo, await repo.json('consolidate', 'spec.json'), { questions: [framed()], severities });
  const conflict = await answer(repo, first, '2');
  expect(conflict.step.text).toContain('a said P1, b said P2');
  const closing = await submit(repo, await answer(repo, conflict, 'P1'), {
    decisions: [{ id: 'Q1', why: 'As planned', unaffected: 'The spec says Jest.' }],
    findings: [judgement({ note: 'A file is lost' }), judgement({ id: 'F2', consistency: 'new-what', note: 'charts' })],
    edits: [replacement()],
  });
  expect(closing.notices.join()).toContain('Integrated: 1 P1, 0 P2, 0 P3\nDeferred: 1');
  expect(await statesOf(repo, 'spec')).toEqual(['addressed', 'deferred', 'addressed']);
  expect((await repo.gainsay('gate', 'spec.json')).code).toBe(1);

  a.will({ ...changes(), earlier: [{ id: 'F1', status: 'stands', why: 'Still racy.' }] });
  await repo.gainsay('review', 'spec.json', ...a.flags);
  expect(a.calls()[1]).toMatch(/Where: phase-1\/t1.*Integrated into the tasks. Prevent \(P1\): A file is lost./s);
  expect((await repo.json('consolidate', 'spec.json')).step.id).toBe('frame-1.2');
});

test('the same findings, held to after a consolidation, are not taken for done', async () => {
  const repo = repository({ 'spec.json': ORIGINAL });
  const stands = { ...changes(), earlier: [{ id: 'F1', status: 'stands', why: 'Still racy.' }] };
  const review = ['review', 'spec.json', '--case', 'export', ...model(repo, 'a', changes(RACE), stands).flags];
  const author = model(repo, 'author', proposal({ edits: [replacement()] }));
  await repo.gainsay(...review);
  await repo.gainsay('consolidate', 'spec.json', '--case', 'export', '--author', author.spec);
  expect(addedLines(repo, 'spec.json')).toHaveLength(1);
  await repo.gainsay(...review);
  expect((await repo.json('consolidate', 'spec.json', '--case', 'export')).step.id).toBe('integrate-1.2');
});

test('exported findings are valid, and consolidating them answers the case', async () => {
  const repo = project({ [FINDINGS]: null });
  const { case: name } = await repo.json('review', SPEC, ...model(repo, 'a', changes(RACE, RUNNER)).flags);
  await repo.gainsay('export', name, '--format', 'flywheel', '--output', FINDINGS);
  const exported = { title: RACE.title, severity: 'P1', location: 'phase-1/t1', failure: RACE.why, fix: RACE.fix };
  expect(JSON.parse(repo.read(FINDINGS))).toEqual(findingsFile([exported], ['Jest or Vitest?']));
  expect(await repo.json('validate', FINDINGS)).toMatchObject({ code: 0, kind: 'flywheel-findings' });

  const decisions = [{ id: 'Q1', why: 'As planned', unaffected: 'The spec says Jest.' }];
  const edits = proposal({ decisions, edits: [replacement()] });
  const author = model(repo, 'author', { questions: [framed()], severities: [] }, edits);
  await answer(repo, await repo.json('consolidate', '--author', author.spec), '2');
  expect(await statesOf(repo, name)).toEqual(['addressed', 'addressed']);
  expect(await repo.json('validate', SPEC)).toMatchObject({ code: 0, kind: 'task-spec' });
});

test("a findings file comes before the case's own findings, and another subject's case is refused", async () => {
  const repo = project({ 'other.json': ORIGINAL });
  const { case: name } = await repo.json('review', SPEC, ...model(repo, 'a', changes(RACE)).flags);
  const { step, warnings } = await repo.json('consolidate');
  expect(step.text).not.toContain(RACE.title);
  expect(warnings).toEqual([expect.stringContaining('leaves out 1 open finding')]);
  expect((await repo.json('consolidate', 'other.json', '--case', name)).error.message).toContain(
    'is not about other.json',
  );
});

test('only a review that happened, of the spec as it is, makes it work-ready', async () => {
  const repo = repository({ 'spec.json': ORIGINAL });
  const reviewer = model(repo, 'a', shell('exit 1'));
  await repo.gainsay('review', 'spec.json', ...reviewer.flags);
  expect((await repo.json('export', 'spec', '--format', 'flywheel')).error.code).toBe('no-review');
  expect((await repo.json('consolidate', 'spec.json')).error.code).toBe('no-findings');

  await repo.gainsay('review', 'spec.json', ...reviewer.will(approve()).flags);
  expect((await repo.json('consolidate', 'spec.json')).notices.join()).toContain('already work-ready');
  repo.write('spec.json', ORIGINAL.replace('Ship', 'Release'));
  expect((await repo.json('consolidate', 'spec.json')).error.code).toBe('no-findings');
});

test('validate names the faulty field of either file, and exits 1', async () => {
  const repo = project({ [SPEC]: json({ ...sampleSpec(), notes: '' }), [FINDINGS]: json({ schema_version: 1 }) });
  expect(await repo.json('validate', SPEC)).toMatchObject({ code: 1, problems: [{ field: 'notes' }] });
  const problems = [{ field: 'findings' }, { field: 'open_questions' }];
  expect(await repo.json('validate', FINDINGS)).toMatchObject({ code: 1, problems });
});

test("another tool's spec.json is an ordinary document", () => {
  const deep = `{"context":{},"phases":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
  const texts = [ORIGINAL, '{"openapi":"3.1.0"}', '{"phases":[]}', 'null', '{', deep];
  expect(texts.map((text) => isTaskSpec('spec.json', text))).toEqual([true, false, false, false, false, false]);
});

describe.each([
  ['an indented', ORIGINAL],
  ['a minified', JSON.stringify(sampleSpec())],
])('in %s spec', (_, text) => {
  const snapshot = {
    subjectPaths: ['spec.json'],
    paths: () => [],
    read: (path) => (path === 'spec.json' ? text : null),
  };
  const ground = withLocations(grounderFor(snapshot), { path: 'spec.json', text });

  test.each([
    ['Phase-1 / T2', null, 'phase-1/t2', false],
    ['phase-2/t1', 'Register the "export" command.', 'phase-2/t1', false],
    ['phase-2/t1', 'Join the fields', 'phase-1/t2', false],
    ['spec.json', 'Join the fields', 'phase-1/t2', false],
    [null, 'npx jest cli', 'phase-2', false],
    [null, 'Rows end in CRLF', undefined, false],
    ['phase-1/t2', 'Use a library', 'phase-1/t2', true],
    ['phase-9/t1', null, undefined, true],
  ])('%s with the quote %j is located at %s', (path, quote, location, isMissing) => {
    const grounded = ground({ path, line: null, quote });
    expect([grounded.location, grounded.grounding === 'missing']).toEqual([location, isMissing]);
  });
});
