import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CATALOGUE, findCatalogueName } from '../../../src/formats/flywheel/catalogue.js';
import { readFindingsFile } from '../../../src/formats/flywheel/findings.js';
import { placeFinder } from '../../../src/formats/flywheel/location.js';
import { rewriteJson } from '../../../src/formats/flywheel/rewrite-json.js';
import { readActiveSession } from '../../../src/formats/flywheel/session.js';
import { readSpec, readUserWords } from '../../../src/formats/flywheel/spec.js';
import { finding, findingsFile, json, REQUEST, sampleSpec, task } from './fixtures.js';

function changed(change) {
  const spec = sampleSpec();
  change(spec);
  return spec;
}

describe('reading a spec', () => {
  test.each([
    ['risks: is not a field', (spec) => Object.assign(spec, { risks: [] })],
    ['phases[0].tasks[1].note: is not a field', (spec) => Object.assign(spec.phases[0].tasks[1], { note: '' })],
    ['phases[1].verification: is missing', (spec) => delete spec.phases[1].verification],
    ['phases[0].goal: must not be empty', (spec) => Object.assign(spec.phases[0], { goal: '' })],
    ['context.constraints: is missing', (spec) => delete spec.context.constraints],
    ['context.gotchas: is the earlier name', (spec) => Object.assign(spec.context, { gotchas: [] })],
    ['schema_version', (spec) => Object.assign(spec, { schema_version: 2 })],
    ['summary: must have 100 to 5000', (spec) => Object.assign(spec, { summary: '😀'.repeat(99) })],
  ])('names the file and the field: %s', (message, change) => {
    const read = () => readSpec(json(changed(change)), 'a/spec.json');
    expect(read).toThrow('a/spec.json is not a valid task spec');
    expect(read).toThrow(message);
  });

  test('counts the summary in code points', () => {
    const summary = '😀'.repeat(5000);
    expect(readSpec(json({ ...sampleSpec(), summary }), 'spec.json').summary).toBe(summary);
  });

  test('names the line of invalid JSON', () => {
    expect(() => readSpec('{\n"a": 1,\n}', 'spec.json')).toThrow('spec.json is not valid JSON on line 3');
    expect(() => readSpec(' \n', 'spec.json')).toThrow('it is empty');
  });

  test('takes a byte order mark and CRLF', () => {
    expect(readSpec(`\uFEFF${json(sampleSpec()).replaceAll('\n', '\r\n')}`, 'spec.json')).toEqual(sampleSpec());
  });

  test("the user's words are the first constraint, without its prefix", () => {
    const withContext = (context) => readUserWords({ ...sampleSpec(), context });
    expect(readUserWords(sampleSpec())).toBe(REQUEST);
    expect(withContext({ constraints: ['No Docker.'] })).toBe('No Docker.');
    expect(withContext({ gotchas: sampleSpec().context.constraints })).toBe(REQUEST);
    expect(withContext({ gotchas: ['The cache is stale on Mondays.'] })).toBeNull();
    expect(withContext({ constraints: ['Decision: Runner → Jest. Planned.'] })).toBeNull();
    expect(withContext({ constraints: [] })).toBeNull();
  });
});

test('a findings file names its faulty field', () => {
  const text = json(findingsFile([finding(), finding({ severity: 'P0' })]));
  expect(() => readFindingsFile(text, 'review.findings.json')).toThrow(/review.findings.json.*findings\[1].severity/s);
});

test('a session id cannot lead out of the sessions folder', () => {
  expect(readActiveSession('{"schema_version":1,"session_id":"a-2026-01-01"}', 'active.json')).toBe('a-2026-01-01');
  for (const session_id of ['..', '../x', 'a/b', '']) {
    expect(() => readActiveSession(json({ schema_version: 1, session_id }), 'active.json')).toThrow('session_id');
  }
});

describe('the catalogue', () => {
  test('each of its 30 names is matched at the start of a failure', () => {
    const names = Object.values(CATALOGUE).flat();
    expect(new Set(names).size).toBe(30);
    expect(names.map((name) => findCatalogueName(`${name}. It goes wrong.`))).toEqual(names);
  });

  test.each([
    ['Narrow Interfaces, Deep Modules. Too wide.', 'Narrow Interfaces'],
    [' **race condition**: two writers', 'Race Condition'],
    ['[Pattern cluster] God Class. All in one.', 'God Class'],
    ['Race Conditions abound.', 'Race Condition'],
    ['Dead Code. Unused.', null],
    ['God Classification is hard.', null],
    ['This is a Race Condition.', null],
  ])('%s', (failure, name) => expect(findCatalogueName(failure)).toBe(name));
});

test('a location is resolved against the real ids', () => {
  const find = placeFinder(sampleSpec());
  expect(find('phase-2/t1')).toEqual({ phase: 'phase-2', task: 't1' });
  expect(find(' Phase-1 / T2')).toEqual({ phase: 'phase-1', task: 't2' });
  expect(find('phase-1')).toEqual({ phase: 'phase-1', task: null });
  expect(['t1', 'phase-2/t2', 'src/cli.js:4'].map(find)).toEqual([null, null, null]);
});

describe('rewriting JSON', () => {
  const refined = changed((spec) => {
    spec.context.constraints.push('New.');
    spec.phases[1].tasks.push(task('t2', 'Document it.'));
    spec.phases[0].tasks[1].test_scenarios.push('It works');
  });

  test.each([['\t'], [4], [2], [0]])('keeps an indentation of %j', (indent) => {
    expect(rewriteJson(JSON.stringify(sampleSpec(), null, indent), refined)).toBe(
      JSON.stringify(refined, null, indent),
    );
  });

  test('keeps a byte order mark, CRLF and the final newline', () => {
    const saved = (spec) => `\uFEFF${json(spec).replaceAll('\n', '\r\n')}`;
    expect(rewriteJson(saved(sampleSpec()), refined)).toBe(saved(refined));
  });

  test('keeps the bytes of what is unchanged, and an array on one line', () => {
    const text = '{\n  "b" : ["caf\\u00e9"],\n  "a": 1.0\n}\n';
    expect(rewriteJson(text, { b: ['café', 'x'], a: 1 })).toBe('{\n  "b" : ["caf\\u00e9", "x"],\n  "a": 1.0\n}\n');
  });

  test('always gives the new value', () => {
    const values = fc.jsonValue({ maxDepth: 3 });
    const property = fc.property(values, values, fc.nat(4), (before, after, indent) => {
      const text = rewriteJson(JSON.stringify({ kept: before, changed: before }, null, indent), {
        kept: before,
        changed: after,
      });
      expect(JSON.stringify(JSON.parse(text))).toBe(JSON.stringify({ kept: before, changed: after }));
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});
