import { describe, expect, test } from 'vitest';
import { buildFileAgenda } from '../../../src/workflows/consolidate/flow/agenda.js';
import { consolidation } from '../../../src/workflows/consolidate/flow/workflow.js';
import { advance } from '../../../src/workflows/steps/advance.js';
import { decide, renderQuestion } from '../../../src/workflows/steps/question.js';
import {
  deferral,
  finding,
  findingsFile,
  framed,
  json,
  judgement,
  proposal,
  REQUEST,
  rewrite,
  sampleSpec,
} from './fixtures.js';

/** A run with the test as author and person. Actions are noted, and count as done. */
function start({ findings = [finding()], questions = [], ratings = [], spec = sampleSpec(), ...options } = {}) {
  const agenda = buildFileAgenda(findingsFile(findings, questions), []);
  for (const item of agenda.findings) item.ratings = ratings;
  const input = {
    name: 'export-2026-01-05',
    in_session: true,
    format: 'task-spec',
    path: 'spec.json',
    files: [{ path: 'spec.json', text: json(spec) }],
    findings_file: null,
    agenda,
    recheck: false,
    dry_run: false,
    earlier: null,
    ...options,
  };
  const steps = new Map();
  const run = {
    actions: new Map(),
    notices: '',
    get question() {
      return renderQuestion(run.step.question);
    },
    get written() {
      return JSON.parse(run.actions.get('write').refinement.files[0].text);
    },
    answer: (words) => complete(decide(run.step.question, words, 'terminal')),
    violations: (result) => run.step.check?.(run.step.schema.parse(result)) ?? [],
    submit(result, actor) {
      expect(run.violations(result)).toEqual([]);
      return complete(result, actor);
    },
  };
  function complete(result, actor = 'agent') {
    steps.set(run.step.id, { result, actor: { kind: actor }, at: '', question: run.step.question });
    return proceed();
  }
  function proceed() {
    const { pending, outputs, ending } = advance(consolidation(input), { number: 1, steps });
    expect(pending.length).toBeLessThan(2);
    Object.assign(run, {
      step: pending[0],
      ending,
      notices: run.notices + outputs.map(({ text }) => `${text}\n`).join(''),
    });
    if (run.step?.kind !== 'action') return run;
    run.actions.set(run.step.name, run.step.input);
    return complete(null);
  }
  return proceed();
}

const asking = (questions = ['Jest or Vitest?']) =>
  start({ findings: [], questions }).submit({
    questions: questions.map((_, at) => framed(`Q${at + 1}`)),
    severities: [],
  });
const DECIDED = { decisions: [{ id: 'Q1', why: 'It fits', unaffected: 'No task names one' }], findings: [], edits: [] };

test('a question back is answered and asked again, and only the answer is a decision', () => {
  const run = asking().answer('No idea, what do others do?');
  expect(run.step.material.at(-1).text).toBe('No idea, what do others do?');
  expect(run.submit({ reply: 'Most use Vitest.' }).notices).toContain('Most use Vitest.');
  expect(run.question).toContain('Question 2: Test runner');
  run.answer('Not sure, you pick').submit(DECIDED);
  expect(run.written.context.constraints.slice(2)).toEqual(['Decision: Test runner → Vitest (delegated). It fits.']);
});

test('the spec is backed up first, and written once the edits pass', () => {
  const run = start();
  expect([...run.actions.keys()]).toEqual(['back-up']);
  run.submit(proposal());
  expect(run.written.phases[0].tasks[1].description).toBe(rewrite().description);
  expect(run.notices).toContain(
    `@@ phase-1/t2 @@\n- description: Join the fields of each note with commas.\n+ description: ${rewrite().description}\n+ test: A note`,
  );
  expect(run.notices).toContain('Spec refined — export-2026-01-05\nIntegrated: 0 P1, 1 P2, 0 P3\nDeferred: 0');
  expect(run.question).toMatch(
    /Spec consolidated and ready. What next\?.*1. Start \/work \(Recommended\)\n2. Done for now/s,
  );
  expect(run.answer('1').ending).toMatchObject({
    ok: true,
    text: expect.stringContaining('/work'),
    data: { next: 'work' },
  });
});

test('with no findings and no questions, no model is needed and the text is unchanged', () => {
  const run = start({ findings: [], recheck: true });
  expect(run.notices).toContain('No refinements needed — spec is already work-ready.');
  expect([...run.actions.keys()]).toEqual(['back-up', 'write']);
  expect(run.notices).not.toContain('Spec refined');
  expect(run.actions.get('write').refinement.files[0].text).toBe(json(sampleSpec()));
  expect(run.answer('2').ending.data.next).toBe('done');
});

test('a refinement that breaks the schema is never written, and its field is named', () => {
  const earlier = { files: [{ path: 'spec.json', text: json({ ...sampleSpec(), notes: [] }) }], settlements: [] };
  expect(() => start({ earlier })).toThrow('notes: is not a field');
});

test('the author is shown each task under its location, and which findings call for a new shape', () => {
  const { material } = start({ findings: [finding(), finding({ failure: 'God Class. It does everything.' })] }).step;
  expect(material[1].text).toContain('\n  phase-2/t1: {"id":"t1","description":"Register');
  expect(material[2].text.split('\n').map((line) => JSON.parse(line).must_replace)).toEqual([undefined, true]);
});

test('the author may read, and never write the spec', () => {
  const run = start({ questions: ['Jest or Vitest?'] });
  const steps = [run.step, run.submit({ questions: [framed()], severities: [] }).answer('1').step];
  expect(steps).toMatchObject([
    { name: 'frame', access: 'read' },
    { name: 'integrate', access: 'read' },
  ]);
});

test('a dry run shows the diff and touches nothing', () => {
  const run = start({ dry_run: true }).submit(proposal());
  expect(run.ending.text).toContain('+ test: A note with a comma');
  expect(run.actions.size).toBe(0);
});

test('a location that matches no task is reported, and the finding is still handled', () => {
  const run = start({ findings: [finding({ location: 'src/rows.js:3' })] });
  expect(run.notices).toContain('src/rows.js:3, matches no phase or task');
  expect(run.submit(proposal()).notices).toContain('1 P2');
});

test("a spec of another version keeps its own keys, and gains nobody else's", () => {
  const spec = sampleSpec();
  spec.context = { gotchas: spec.context.constraints, key_files: [], patterns: [] };
  spec.phases[0].depends_on = [];
  delete spec.open_questions;
  const { written } = start({ spec }).submit(proposal());
  expect(Object.keys(written.context)).toEqual(['gotchas', 'key_files', 'patterns']);
  expect(written.context.gotchas).toHaveLength(3);
  expect([Object.keys(written), ...written.phases.map(Object.keys)]).toEqual([spec, ...spec.phases].map(Object.keys));
});

describe('open questions', () => {
  test('none may be left out of the framing', () => {
    const run = start({ questions: ['Which?', 'Why?'] });
    expect(run.violations({ questions: [framed()], severities: [] })).toEqual([expect.stringContaining('Q2')]);
  });

  test('come one at a time, recommendation first, and all before any edit', () => {
    const run = asking(['Jest or Vitest?', 'And in CI?']);
    expect(run.question).toContain('Question 1: Test runner: Jest or Vitest?');
    expect(run.question).toContain('My recommendation: Vitest. The project already uses Vite.');
    expect(run.question).toContain("1. Vitest — faster (Recommended)\n2. Jest — as planned\n3. You pick what's best");
    expect(run.answer('1').question).toContain('Question 2: Test runner: And in CI?');
    expect(run.answer('1').step.name).toBe('integrate');
  });

  test.each([
    ['2', 'Jest'],
    ['3', 'Vitest (delegated)'],
    ['You decide', 'Vitest (delegated)'],
    ['1, but keep *Jest* for e2e', '1, but keep *Jest* for e2e'],
  ])('the answer "%s" is recorded as "%s"', (words, recorded) => {
    const { written } = asking().answer(words).submit(DECIDED);
    expect(written.context.constraints.at(-1)).toBe(`Decision: Test runner → ${recorded}. It fits.`);
  });

  test.each(['4', 'None of these.', 'abort'])('rejecting every option with "%s" leaves the spec untouched', (words) => {
    const run = asking().answer(words);
    expect(run.ending).toMatchObject({ ok: false, data: { outcome: 'aborted' } });
    expect([...run.actions.keys()]).toEqual(['back-up']);
  });
});

describe('a conflict of severity', () => {
  const ratings = [
    { reviewer: 'a', severity: 'P1' },
    { reviewer: 'b', severity: 'P3' },
  ];
  const rating = () =>
    start({ findings: [finding({ severity: 'P1' })], ratings }).submit({
      questions: [],
      severities: [{ id: 'F1', recommend: 'P3', why: 'Few notes have commas.' }],
    });

  test('is put to the person, whose choice decides which rules apply', () => {
    const run = rating();
    expect(run.question).toMatch(/a said P1, b said P3.*1. P3 — optional \(Recommended\)\n2. P1/s);
    run.answer('1').submit(proposal({ edits: [rewrite({ add_test_scenarios: [] })] }));
    expect(run.notices).toContain('Integrated: 0 P1, 0 P2, 1 P3');
    expect(run.written.context.constraints[2]).toContain('Decision: Severity of "Commas break rows" → P3.');
  });

  test('may not be left out of the framing', () => {
    const run = start({ findings: [finding({ severity: 'P1' })], ratings });
    expect(run.violations({ questions: [], severities: [] })).toEqual([expect.stringContaining('F1 is unaccounted')]);
  });

  test('is asked again until the answer settles it', () => {
    const run = rating().answer('not a P1');
    expect(run.step.id).toBe('severity-2');
    expect(run.answer('p2, as it is rare').submit(proposal()).written.context.constraints[2]).toContain(
      '→ P2. The user said: p2, as it is rare.',
    );
  });

  test('does not let a P1 be dropped by delegating its severity', () => {
    const deferring = (words) => rating().answer(words).submit(deferral('new-what', 'quoting')).step.name;
    expect([deferring('You pick'), deferring('1')]).toEqual(['deferral', 'next']);
  });

  test('does not arise when reviewers agree', () => {
    expect(start({ ratings: ratings.map((one) => ({ ...one, severity: 'P2' })) }).step.name).toBe('integrate');
  });
});

describe('deferring a P1', () => {
  const DEFERRED = deferral('contradicts-user', 'No new dependencies');
  const deferring = () => start({ findings: [finding({ severity: 'P1' })] }).submit(DEFERRED);

  test('needs the person to agree to that one, and cannot be delegated', () => {
    const two = ['First', 'Second'].map((title) => finding({ title, severity: 'P1' }));
    const findings = ['F1', 'F2'].map((id) => judgement({ id, consistency: 'new-what', note: 'a dashboard' }));
    const run = start({ findings: two }).submit(proposal({ findings, edits: [] }));
    expect(run.question).toContain('"First"');
    expect(run.question).not.toContain('You pick');
    expect(run.answer('1').question).toContain('"Second"');
    expect(run.actions.has('write')).toBe(false);
    expect(run.answer('1').notices).toContain('Deferred: 2');
  });

  test('is refused once the person wants it integrated', () => {
    const run = deferring().answer('2');
    expect(run.violations(DEFERRED)).toEqual([expect.stringContaining('may not be deferred')]);
    expect(run.submit(proposal()).written.context.constraints[2]).toContain(
      'Decision: Commas break rows → integrated.',
    );
  });

  test('is not agreed to by other words, which go to the author', () => {
    const run = deferring().answer('Have it done by hand');
    expect(run.step.material.at(-1).text).toContain('Have it done by hand');
    expect(run.submit(DEFERRED).step.id).toBe('deferral-2');
  });

  test('unlike a P2 or P3, unless that is called not actionable', () => {
    for (const severity of ['P2', 'P3']) {
      expect(start({ findings: [finding({ severity })] }).submit(DEFERRED).step.name).toBe('next');
    }
    expect(start().submit(deferral('not-actionable', 'It is about a reviewer')).step.name).toBe('deferral');
  });
});

describe('the recheck', () => {
  const rechecking = () => start({ recheck: true }).submit(proposal());
  const concern = {
    kind: 'contradicts',
    change: 'Quote the fields',
    user_words: 'No new dependencies',
    why: 'It needs one.',
  };

  test("is independent, and sees only the user's words and the diff", () => {
    const { step } = rechecking();
    expect(step).toMatchObject({ role: 'independent', access: 'none' });
    expect(step.material.map(({ text }) => text)).toEqual([REQUEST, expect.stringMatching(/^@@ phase-1\/t2/)]);
    expect(step.material[1].text).not.toContain(finding().fix);
  });

  test("may not invent the user's words", () => {
    expect(rechecking().violations({ findings: [{ ...concern, user_words: 'No quoting' }] })).toHaveLength(1);
  });

  test('puts a concern to the person before anything is written', () => {
    const run = rechecking().submit({ findings: [concern] });
    expect(run.question).toContain('Your words: No new dependencies');
    expect(run.actions.has('write')).toBe(false);
    expect(run.answer('2').actions.has('write')).toBe(true);
  });

  test('checks again what the person had revised', () => {
    const run = rechecking()
      .submit({ findings: [concern] })
      .answer('1');
    run.submit(deferral('contradicts-user', 'No new dependencies')).submit({ findings: [] }, 'host');
    expect(run.written.phases).toEqual(sampleSpec().phases);
    expect(run.notices).toContain('The recheck was not independent');
  });
});
