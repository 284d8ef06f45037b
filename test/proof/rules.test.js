import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { judgeCommand, judgeControl } from '../../src/proof/judge-trial.ts';
import { failingLines, findFailure, ranNoTest } from '../../src/proof/read-output.ts';
import { isTestFile } from '../../src/proof/test-files.ts';
import { listToolchains } from '../../src/proof/toolchains.ts';
import { findPathProblem } from '../../src/proof/write-files.ts';
import { temporaryFolder } from '../support/sandbox.js';

const FAILURE = 'wrong difference';

function judgeScript(text) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['-'], { input: text, encoding: 'utf8', env: {} });
  const reproduction = { files: [{ path: 'a.js', text }], control: 'x', command: 'y', failure: FAILURE };
  return judgeCommand(reproduction, { code: status, how: 'ended', output: stdout + stderr, command: 'y', tree: '' })
    .trial;
}

describe('the failure text', () => {
  test.each([
    ['a message', `require('node:assert').equal(1, 2, '${FAILURE}');`],
    ['an error', `throw new Error('${FAILURE}');`],
    ['a line with quotes in it', `console.log("got 'x': ${FAILURE}"); process.exit(1);`],
  ])('counts when Node prints it as %s', (_, script) => {
    expect(judgeScript(script)).toMatchObject({
      result: 'fails',
      run: { output_tail: expect.stringContaining(FAILURE) },
    });
  });

  test('does not count when Node only echoes its line for another error', () => {
    const trial = judgeScript(`require('node:assert').equal(typo(3, 1), 2, '${FAILURE}');`);
    expect(trial).toMatchObject({ result: 'unclear', reason: expect.stringContaining('quoted source') });
    expect(trial.run.output_tail).toBe('ReferenceError: typo is not defined');
  });

  test.each([
    [`  12 |   expect(sub(3, 1), '${FAILURE}').toBe(2);`, `  expect(sub(3, 1), '${FAILURE}').toBe(2);`],
    [`      4|   // ${FAILURE}`, `  // ${FAILURE}`],
    [`>       assert sub(3, 1) == 2, "${FAILURE}"`, `    assert sub(3, 1) == 2, "${FAILURE}"`],
    [`> node -e "console.log('${FAILURE}')"`, `node -e "console.log('${FAILURE}')"`],
    [`ok 1 - no ${FAILURE}`, ''],
    [`# Subtest: no ${FAILURE}`, ''],
  ])('does not count in %s', (line, source) => {
    expect(findFailure(`TypeError: no\n${line}\n`, FAILURE, [source])).toBe(-1);
  });
});

test.each([
  ['# tests 1\n# pass 0\n# skipped 1', true],
  ['ok  \texample.com/m\t0.002s [no tests to run]', true],
  ['test result: ok. 0 passed; 0 failed; 3 filtered out', true],
  ['      Tests  3 skipped (3)', true],
  ['Tests:       3 skipped, 3 total', true],
  ['  0 passing (1ms)', true],
  ['test result: ok. 1 passed; 0 failed\ntest result: ok. 0 passed; 0 failed', false],
  ['      Tests  1 passed | 2 skipped (3)', false],
  ['', false],
])('whether no test ran: %j', (output, expected) => {
  expect(ranNoTest(output)).toBe(expected);
});

test('a run passes or fails only when its exit code and its output agree', () => {
  const reproduction = { files: [], control: 'x', command: 'y', failure: FAILURE };
  const run = (code, output) => ({ code, how: 'ended', output, command: 'y', tree: '' });
  const command = (...given) => judgeCommand(reproduction, run(...given)).trial.result;
  expect([command(1, FAILURE), command(0, '')]).toEqual(['fails', 'passes']);
  for (const given of [
    [1, 'TypeError'],
    [0, FAILURE],
    [null, FAILURE],
    [0, '# pass 0'],
  ])
    expect(command(...given)).toBe('unclear');
  expect(judgeControl(reproduction, run(0, ''))).toBeNull();
  for (const given of [
    [1, ''],
    [0, FAILURE],
    [0, '# pass 0'],
  ])
    expect(judgeControl(reproduction, run(...given)).trial.result).toBe('unclear');
});

test('the failing lines are those of the failing test, without frames or the tail of the log', () => {
  const output = `ok 1 - adds
# Subtest: subtracts
not ok 2 - subtracts
  ---
  duration_ms: 1.2
  error: '4 is not 2'
  stack: |-
    TestContext.<anonymous> (test/a.js:5:10)
    Test.run (node:internal/test_runner/test:796:25)
  ...
ok 3 - multiplies
${'# noise\n'.repeat(50)}`;
  expect(failingLines(output)).toBe("not ok 2 - subtracts\n  error: '4 is not 2'");
});

test('the failing lines end with the message, before quoted source and summaries', () => {
  const message = ' FAIL  a.test.js > subtracts\nAssertionError: expected 4 to be 2\n ❯ a.test.js:5:42';
  expect(failingLines(`${message}\n      4| test('subtracts', () => {\n⎯⎯⎯⎯⎯⎯[1/1]⎯`)).toBe(message);
  expect(failingLines('F\nAssertionError: 4 != 2\n\n--------\nRan 1 test', 1)).toBe('AssertionError: 4 != 2');
});

test('a file is written only inside the copy, and never through a link', () => {
  const root = temporaryFolder();
  mkdirSync(join(root, 'test'));
  writeFileSync(join(root, 'a.js'), '');
  symlinkSync(temporaryFolder(), join(root, 'link'));
  const refused = [
    '../x',
    '/x',
    'test/../../x',
    '',
    '.',
    'test',
    'test/',
    '.git/hooks/x',
    'a/.GIT/x',
    'link',
    'link/x',
    'a.js/x',
    'a\\..\\x',
    'C:x',
    'a\0',
  ];
  expect(refused.filter((path) => findPathProblem(root, path) === null)).toEqual([]);
  expect(['a.js', './test/new/é.js'].map((path) => findPathProblem(root, path))).toEqual([null, null]);
});

test('tests are known by the usual names', () => {
  const tests = [
    'test/a.js',
    'src/a.spec.ts',
    'a_test.go',
    'pkg/test_a.py',
    'src/__tests__/a.js',
    'CartTest.java',
    'test.js',
  ];
  expect(tests.filter((path) => !isTestFile(path))).toEqual([]);
  expect(['src/latest.js', 'contest/a.js', 'Contest.java', 'src/inspect.py'].filter(isTestFile)).toEqual([]);
});

test('a toolchain is its programs and libraries, and not the files beside them', () => {
  const home = temporaryFolder();
  for (const folder of [
    '.cargo/bin',
    '.cargo/registry',
    '.local/bin',
    '.local/share',
    'bin',
    'src',
    'go/bin',
    'go/src',
  ])
    mkdirSync(join(home, folder), { recursive: true });
  writeFileSync(join(home, '.cargo/credentials.toml'), '');
  const PATH = ['.cargo/bin', '.local/bin', 'bin', 'go/bin', ''].map((folder) => join(home, folder)).join(':');
  const listed = listToolchains({ HOME: home, PATH }).map((path) => path.slice(home.length + 1));
  expect(listed.sort()).toEqual(['.cargo/bin', '.cargo/registry', '.local/bin', 'bin', 'go/bin']);
});
