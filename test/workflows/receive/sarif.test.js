import { expect, test } from 'vitest';
import { readSarif } from '../../../src/formats/sarif/read.ts';

const log = (results, { rules = [], ...run } = {}) => ({
  version: '2.1.0',
  runs: [{ tool: { driver: { name: 'scan', rules } }, results, ...run }],
});
const read = (result, run) =>
  readSarif(log([{ message: { text: 'Unsafe' }, ruleId: 'r', ...result }], run), 'log.sarif').results[0];
const at = (artifactLocation) => ({
  locations: [{ physicalLocation: { artifactLocation, region: { startLine: 4 } } }],
});

test.each([
  [{ kind: 'pass' }, false],
  [{ baselineState: 'absent' }, false],
  [{ suppressions: [{ kind: 'inSource' }] }, false],
  [{ suppressions: [{ kind: 'external', status: 'rejected' }] }, true],
  [{ suppressions: [] }, true],
])('a result with %j is open: %s', (result, open) => {
  expect(read(result) !== undefined).toBe(open);
});

test.each([
  [{ level: 'error' }, {}, 'major'],
  [{}, {}, 'minor'],
  [{}, { defaultConfiguration: { level: 'error' } }, 'major'],
  [{ level: 'note' }, { defaultConfiguration: { level: 'error' } }, 'minor'],
  [{}, { properties: { 'security-severity': '9.8' } }, 'blocker'],
  [{ kind: 'review' }, {}, 'question'],
])('a result with %j under a rule with %j is %s', (result, rule, severity) => {
  expect(read(result, { rules: [{ id: 'r', ...rule }] }).severity).toBe(severity);
});

test.each([
  [{ uri: 'src/my%20file.js' }, {}, 'src/my file.js'],
  [{ uri: 'file:///build/src/a.js' }, {}, '/build/src/a.js'],
  [{ uri: 'a.js', uriBaseId: 'SRC' }, { originalUriBaseIds: { SRC: { uri: 'src/' } } }, 'src/a.js'],
  [{ index: 0 }, { artifacts: [{ location: { uri: './b.js' } }] }, 'b.js'],
])('the location %j is a path', (location, run, path) => {
  expect(read(at(location), run)).toMatchObject({ path, line: 4 });
});

test("a message is filled in from its rule's template", () => {
  const rules = [{ id: 'r', messageStrings: { m: { text: '{0} is unused in {{}}' } } }];
  expect(read({ ruleId: undefined, ruleIndex: 0, message: { id: 'm', arguments: ['x'] } }, { rules }).title).toBe(
    'x is unused in {}',
  );
});

test('a tool that failed has not found the code clean', () => {
  const complete = (...args) => readSarif(log(...args), 'log.sarif').tools[0].complete;
  expect([complete([]), complete(null), complete([], { invocations: [{ executionSuccessful: false }] })]).toEqual([
    true,
    false,
    false,
  ]);
});

test('a log of another shape is refused with the place', () => {
  expect(() => readSarif(log([{ level: 'fatal' }]), 'log.sarif')).toThrow('runs.0.results.0.level');
});
