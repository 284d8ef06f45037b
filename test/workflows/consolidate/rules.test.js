import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { rewriteJson } from '../../../src/formats/flywheel/rewrite-json.js';
import { readSpec } from '../../../src/formats/flywheel/spec.js';
import { buildFileAgenda } from '../../../src/workflows/consolidate/flow/agenda.js';
import { buildProposalSchema } from '../../../src/workflows/consolidate/flow/proposal.js';
import { applyProposal } from '../../../src/workflows/consolidate/flow/recorded-lines.js';
import * as rules from '../../../src/workflows/consolidate/flow/rules.js';
import { findDamage } from '../../../src/workflows/consolidate/flow/task-spec/refined-spec.js';
import { taskSpecFormat } from '../../../src/workflows/consolidate/flow/task-spec/spec-plan.js';
import {
  deferral,
  finding,
  findingsFile,
  json,
  judgement,
  proposal,
  replacement,
  rewrite,
  sampleSpec,
  task,
} from './fixtures.js';

const brief = (findings = [finding()], rest = {}) => ({
  spec: sampleSpec(),
  findings: buildFileAgenda(findingsFile(findings), []).findings,
  decisions: [],
  severities: [],
  insisted: new Set(),
  amendments: new Map(),
  ...rest,
});
const withPlan = (given) => ({ ...given, plan: taskSpecFormat.open([{ path: 'spec.json', text: json(given.spec) }]) });
const findViolations = (given, proposed) => rules.findViolations(withPlan(given), proposed);
const refinedSpec = (given, proposed) => JSON.parse(applyProposal(withPlan(given), proposed).files[0].text);
const proposalSchema = buildProposalSchema(withPlan(brief()).plan);
const only = (words) => [expect.stringContaining(words)];
const lastLine = (...args) => refinedSpec(...args).context.constraints.at(-1);
const VITEST = { id: 'Q1', question: 'Which runner?', topic: 'Test runner', answer: 'Vitest', delegated: false };

describe('integrating', () => {
  test.each(['P1', 'P2', 'P3'])('a %s changes its task, and its failure goes into the constraints', (severity) => {
    const given = brief([finding({ severity })]);
    expect(findViolations(given, proposal())).toEqual([]);
    expect(refinedSpec(given, proposal()).phases[0].tasks[1]).toEqual(
      task('t2', rewrite().description, ['src/rows.js'], rewrite().add_test_scenarios),
    );
    expect(lastLine(given, proposal())).toBe(`Prevent (${severity}): Commas shift columns.`);
  });

  test('every finding is accounted for, once', () => {
    expect(findViolations(brief([finding(), finding()]), proposal())).toEqual(only('F2 is unaccounted for'));
    expect(findViolations(brief(), proposal({ findings: [judgement(), judgement()] }))).toEqual(only('F1 is repeated'));
    const invented = proposal({ findings: [judgement(), judgement({ id: 'F9' })] });
    expect(findViolations(brief(), invented)).toEqual(only('"F9" does not belong'));
  });

  test.each([
    ['no edit', []],
    ['the same words', [rewrite({ description: 'join the  fields of each note with commas', add_test_scenarios: [] })]],
    ['only a verification', [{ edit: 'set-verification', for: ['F1'], phase: 'phase-1', verification: 'true' }]],
    ['only a pattern', [{ edit: 'replace-pattern', for: ['F1'], old: 'Tests use Jest', new: 'Quote fields' }]],
  ])('a finding is not integrated by %s', (_, edits) => {
    expect(findViolations(brief([finding({ severity: 'P3' })]), proposal({ edits }))).toEqual(only('changes a task'));
  });

  test('a P1 or P2 needs a test scenario that is new; a P3 does not', () => {
    const untested = proposal({ edits: [rewrite({ task: 't1', add_test_scenarios: ['An existing file is kept.'] })] });
    const as = (severity) => findViolations(brief([finding({ severity })]), untested);
    expect([as('P1'), as('P2'), as('P3')]).toEqual([only('new test scenario'), only('new test scenario'), []]);
  });

  test('a finding that fits no task gets a new one, whose files join the phase', () => {
    const given = brief([finding({ location: 'src/cli.js:4' })]);
    const added = proposal({ edits: [replacement({ edit: 'add-task', phase: 'phase-2', task: 't2' })] });
    expect(findViolations(given, added)).toEqual([]);
    expect(refinedSpec(given, added).phases[1]).toMatchObject({
      files: ['src/cli.js', 'src/open.js'],
      tasks: [{ id: 't1' }, { id: 't2' }],
    });
  });

  test('one edit cannot undo another', () => {
    const both = brief([finding(), finding()]);
    const findings = [judgement(), judgement({ id: 'F2' })];
    const wholePhase = {
      edit: 'replace-phase',
      for: ['F2'],
      phase: 'phase-1',
      goal: 'G',
      tasks: [task('t1', 'A')],
      verification: 'v',
    };
    for (const second of [rewrite({ for: ['F2'], description: 'Other.' }), wholePhase]) {
      expect(findViolations(both, proposal({ findings, edits: [rewrite(), second] }))[0]).toContain('would overwrite');
    }
    expect(findViolations(both, proposal({ findings, edits: [rewrite({ for: ['F1', 'F2'] })] }))).toEqual([]);
  });

  test('scenarios added to a task survive its replacement', () => {
    const scenarios = {
      edit: 'add-test-scenarios',
      for: ['F1'],
      phase: 'phase-1',
      task: 't1',
      test_scenarios: ['Also this'],
    };
    const [first] = refinedSpec(brief(), proposal({ edits: [scenarios, replacement()] })).phases[0].tasks;
    expect(first.test_scenarios).toEqual(['A file created meanwhile is kept', 'Also this']);
  });

  test.each([
    ['there is no phase "phase-9"', rewrite({ phase: 'phase-9' })],
    ['phase-2 has no task "t2"', rewrite({ phase: 'phase-2' })],
    ['already has a task "t1"', replacement({ edit: 'add-task' })],
    ['"for" must list ids', replacement({ for: [] })],
    ['"old" must be an entry', { edit: 'replace-pattern', for: ['F1'], old: 'Other', new: 'New' }],
  ])('an edit is refused: %s', (message, edit) => {
    expect(findViolations(brief(), proposal({ edits: [rewrite(), edit] }))).toEqual(only(message));
  });
});

test("an edit's schema suits strict backends, and names a faulty field", () => {
  expect(JSON.stringify(z.toJSONSchema(proposalSchema))).not.toMatch(/"oneOf"|"pattern"/);
  const faultOf = (edit) =>
    JSON.stringify(proposalSchema.safeParse(proposal({ edits: [edit] })).error.issues[0], ['path', 'message']);
  expect(faultOf(rewrite({ add_files: undefined }))).toContain('add_files: is missing');
  expect(faultOf(rewrite({ description: ' ' }))).toMatch(/description.*must not be blank/);
  expect(faultOf(rewrite({ edit: 'delete-task' }))).toContain('replace-phase');
});

describe('a failure of structure is replaced, not patched', () => {
  const racing = (location = 'phase-1/t1') =>
    brief([finding({ location, failure: 'Race Condition. A file is lost.' })]);
  const old = sampleSpec().phases[0].tasks[0].description;
  const phase = (tasks) => ({
    edit: 'replace-phase',
    for: ['F1'],
    phase: 'phase-1',
    goal: 'Write it.',
    tasks,
    verification: 'v',
  });

  test.each([
    ['a rewrite', rewrite({ task: 't1' })],
    ['a new task beside the old', replacement({ edit: 'add-task', task: 't3' })],
    ['replacing another task', replacement({ task: 't2' })],
    ['replacing the same id in another phase', replacement({ phase: 'phase-2' })],
    ['a replacement that only adds to the old words', replacement({ description: `${old} Use a lock.` })],
    ['a new phase that keeps the old task under a new id', phase([task('t7', old, [], ['New'])])],
  ])('%s is refused', (_, edit) => {
    expect(findViolations(racing(), proposal({ edits: [edit] }))).toEqual(only('opens with "Race Condition"'));
  });

  test.each(['phase-1/t1', 'phase-1', 'nowhere'])('at %s, replacing the task or the phase is accepted', (location) => {
    for (const edit of [replacement(), phase([task('t1', 'Create it exclusively.', [], ['New'])])]) {
      expect(findViolations(racing(location), proposal({ edits: [edit] }))).toEqual([]);
    }
  });

  test('the old task is gone, with the files that only it named', () => {
    const [first] = refinedSpec(racing(), proposal({ edits: [replacement()] })).phases;
    expect(JSON.stringify(first)).not.toContain(old);
    expect(first.files).toEqual(['src/rows.js', 'src/open.js']);
  });
});

describe('deferring', () => {
  test.each([
    [
      'P1',
      'contradicts-user',
      'No new dependencies',
      "contradicts user's verbatim description ('No new dependencies')",
    ],
    ['P1', 'new-what', 'pagination', 'adds pagination not requested by user'],
    ['P2', 'new-what', 'dashboard', '— adds new dashboard not described by user'],
    ['P2', 'new-what', 'an HTML report', '— adds new HTML report not described by user'],
    ['P2', 'contradicts-spec', 'a single file', "contradicts the existing spec ('a single file')"],
    ['P3', 'contradicts-spec', 'Rows end in CRLF', "contradicts the existing spec ('Rows end in CRLF')"],
  ])('a %s that is %s leaves a line and changes no task', (severity, consistency, note, line) => {
    const args = [brief([finding({ severity })]), deferral(consistency, note)];
    expect(findViolations(...args)).toEqual([]);
    expect(lastLine(...args)).toBe(`Deferred: Commas break rows ${line}`);
    expect(refinedSpec(...args).phases).toEqual(sampleSpec().phases);
  });

  test.each(['No Docker', 'no new dependencies', 'No new dep', '.', 'verbatim, authoritative', 'Rows end in CRLF'])(
    'the user did not write "%s"',
    (quote) =>
      expect(findViolations(brief(), deferral('contradicts-user', quote))).toEqual(only("not in the user's request")),
  );

  test("a planner's constraint defers only a P3", () => {
    expect(findViolations(brief(), deferral('contradicts-spec', 'Rows end in CRLF'))).toEqual(
      only('not in the summary'),
    );
  });

  test('a decision is quoted truly too', () => {
    const decisions = [{ id: 'Q1', why: 'Fast', unaffected: 'No task names a runner' }];
    const quoting = (note) =>
      findViolations(brief(undefined, { decisions: [VITEST] }), {
        ...deferral('contradicts-decision', note),
        decisions,
      });
    expect([quoting('Vitest'), quoting('Jest')]).toEqual([[], only('not in the answer')]);
  });

  test('a success criterion or the summary is quoted truly too', () => {
    const quoting = (note) => findViolations(brief(), deferral('contradicts-spec', note));
    expect([quoting('leaves existing files alone'), quoting('one file per note')]).toEqual([
      [],
      only('not in the summary'),
    ]);
  });

  test('a deferred finding gets no edit', () => {
    expect(findViolations(brief(), { ...deferral('new-what', 'x'), edits: [rewrite()] })).toEqual(only('is deferred'));
  });

  test('a finding marked as contradicting the user is advice only', () => {
    const marked = brief([finding({ title: '[Contradicts user] Use a library' })]);
    expect(findViolations(marked, proposal())).toEqual(only('advice only'));
    expect(lastLine(marked, deferral('contradicts-user', 'No new dependencies'))).toMatch(/^Deferred: Use a library c/);
  });
});

describe('a decision', () => {
  const given = brief([], { decisions: [VITEST] });
  const deciding = (unaffected, edits) => ({
    decisions: [{ id: 'Q1', why: 'It is\nfaster', unaffected }],
    findings: [],
    edits,
  });
  const verification = (command) => ({
    edit: 'set-verification',
    for: ['Q1'],
    phase: 'phase-2',
    verification: command,
  });

  test('must change a task or a verification command, or say why none is affected', () => {
    expect(findViolations(given, deciding(null, []))).toEqual(only('Q1 changes no task'));
    expect(findViolations(given, deciding(null, [verification('npx jest cli')]))).toEqual(only('Q1 changes no task'));
    expect(findViolations(given, deciding(null, [verification('npx vitest cli')]))).toEqual([]);
    expect(findViolations(given, deciding(null, [rewrite({ for: ['Q1'] })]))).toEqual([]);
    expect(findViolations(given, deciding('The spec already says so.', []))).toEqual([]);
    expect(findViolations(given, { ...deciding(null, []), decisions: [] })).toEqual(only('Q1 is unaccounted for'));
  });

  test('can reach a manual verification, where the phase has that field', () => {
    const manual = (phase) =>
      deciding(null, [
        { edit: 'set-manual-verification', for: ['Q1'], phase, manual_verification: 'Open the Vitest UI' },
      ]);
    expect(findViolations(given, manual('phase-1'))).toEqual([]);
    expect(refinedSpec(given, manual('phase-1')).phases[0].manual_verification).toBe('Open the Vitest UI');
    expect(findViolations(given, manual('phase-2'))[0]).toContain('phase-2 has no manual_verification');
  });

  test("is one line of the constraints, and leaves the spec's open questions", () => {
    const spec = { ...sampleSpec(), open_questions: ['Which runner?', 'Which licence?'] };
    const refined = refinedSpec({ ...given, spec }, deciding('None', []));
    expect(refined.context.constraints.at(-1)).toBe('Decision: Test runner → Vitest. It is faster.');
    expect(refined.open_questions).toEqual(['Which licence?']);
  });
});

describe("the user's words, the summary and the success criteria", () => {
  test('are out of reach of a result, as is any new key', () => {
    for (const result of [
      { ...proposal(), summary: 'New' },
      proposal({ edits: [{ edit: 'set-summary', for: ['F1'], summary: 'New' }] }),
      proposal({ edits: [rewrite({ notes: 'x' })] }),
    ]) {
      expect(proposalSchema.safeParse(result).success).toBe(false);
    }
  });

  test.each([
    ['summary', (spec) => Object.assign(spec, { summary: `${spec.summary} ` })],
    ['context.constraints[0]', (spec) => spec.context.constraints.splice(0, 1, 'Add an export.')],
    ['success_criteria[0]', (spec) => spec.success_criteria.pop()],
    ['risks', (spec) => Object.assign(spec, { risks: [] })],
  ])('a change to %s would be refused', (field, change) => {
    const spec = sampleSpec();
    change(spec);
    expect(findDamage(sampleSpec(), spec)).toEqual(only(field));
  });

  test('survive any sequence of edits, which leaves a valid spec', () => {
    const text = fc.oneof(
      fc.string({ unit: 'binary' }).map((tail) => `x${tail}`),
      fc.constantFrom('"],"summary":"', 'Tests use Jest'),
    );
    const texts = fc.array(text, { maxLength: 2 });
    const id = fc.constantFrom('t1', 't2', 't3', '__proto__');
    const content = { description: text, files: texts, test_scenarios: texts };
    const phase = fc.constantFrom('phase-1', 'phase-2', 'context');
    const edit = (name, fields) =>
      fc.record({ edit: fc.constant(name), for: fc.constant(['F1']), ...fields }, { noNullPrototype: true });
    const anyEdit = fc.oneof(
      edit('rewrite-task', { phase, task: id, description: text, add_files: texts, add_test_scenarios: texts }),
      edit('add-task', { phase, task: id, ...content }),
      edit('replace-task', { phase, task: id, ...content }),
      edit('replace-phase', {
        phase,
        goal: text,
        verification: text,
        tasks: fc.array(fc.record({ id, ...content }), { minLength: 1, maxLength: 3 }),
      }),
      edit('add-test-scenarios', { phase, task: id, test_scenarios: texts }),
      edit('set-verification', { phase, verification: text }),
      edit('set-manual-verification', { phase, manual_verification: fc.option(text) }),
      edit('replace-pattern', { old: text, new: text }),
    );
    const original = sampleSpec();
    let changedPhases = 0;
    const property = fc.property(fc.array(anyEdit, { maxLength: 8 }), text, (edits, note) => {
      const given = brief();
      const refined = refinedSpec(given, proposalSchema.parse(proposal({ edits, findings: [judgement({ note })] })));
      const written = readSpec(rewriteJson(json(original), refined), 'spec.json');
      expect(written).toEqual(refined);
      expect([written.summary, written.success_criteria]).toEqual([original.summary, original.success_criteria]);
      expect(written.context.constraints.slice(0, -1)).toEqual(original.context.constraints);
      expect(Object.keys(written)).toEqual(Object.keys(original));
      for (const { tasks } of written.phases) expect(new Set(tasks.map((one) => one.id)).size).toBe(tasks.length);
      expect(given.spec).toEqual(original);
      if (json(written.phases) !== json(original.phases)) changedPhases++;
    });
    fc.assert(property, { seed: 5, numRuns: 400 });
    expect(changedPhases).toBeGreaterThan(200);
  });
});
