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

test.each([
  ['toolExecutionNotifications', { level: 'error' }, ['No rule ran']],
  ['toolConfigurationNotifications', { level: 'error' }, ['No rule ran']],
  ['toolExecutionNotifications', { descriptor: { id: 'crash' } }, ['No rule ran']],
  ['toolExecutionNotifications', { level: 'warning' }, []],
  ['toolExecutionNotifications', {}, []],
])('%s with %j gives the errors %j', (list, notification, errors) => {
  const driver = { name: 'scan', notifications: [{ id: 'crash', defaultConfiguration: { level: 'error' } }] };
  const invocations = [{ executionSuccessful: true, [list]: [{ ...notification, message: { text: 'No rule ran' } }] }];
  expect(readSarif(log([], { tool: { driver }, invocations }), 'log.sarif').tools).toEqual([
    { name: 'scan', complete: errors.length === 0, errors },
  ]);
});

test('further locations, related locations, code flows and stacks are part of the claim', () => {
  const place = (uri, text, more) => ({ ...at({ uri }).locations[0], message: text && { text }, ...more });
  const result = {
    message: { text: 'This query depends on a [user value](1).' },
    locations: [place('db.js'), place('pool.js')],
    relatedLocations: [place('route.js', 'user value', { id: 1 })],
    codeFlows: [{ threadFlows: [{ locations: [{ index: 0 }, { location: place('db.js', 'query') }] }] }],
    stacks: [{ frames: [{ location: place('main.js') }] }],
  };
  expect(read(result, { threadFlowLocations: [{ location: place('route.js', 'req.body') }] })).toMatchObject({
    title: 'This query depends on a user value.',
    text: [
      'This query depends on a [user value](1).',
      'Also at:\n- pool.js:4',
      'Related locations:\n- (1) route.js:4 user value',
      'Code flow:\n- route.js:4 req.body\n- db.js:4 query',
      'Stack:\n- main.js:4',
      'Rule: r',
    ].join('\n\n'),
  });
});
