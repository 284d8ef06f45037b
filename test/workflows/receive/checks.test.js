import { expect, test } from 'vitest';
import { runCheck } from '../../../src/workflows/receive/effects/checks.ts';
import { plainFolder } from '../../support/sandbox.js';

function run(command, more) {
  const { env, dir } = plainFolder();
  return runCheck({ env, progress() {} }, { command, cwd: dir, seconds: 60, texts: ['F1 is broken'], ...more });
}

test('a failure is seen in either stream, however much follows it, and only the tail is kept', async () => {
  const script = `console.error('F1 is \\x1b[31mbroken'); console.error('.'.repeat(200000)); process.exitCode = 3`;
  const { exit_code, printed, output_tail } = await run(`node -e "${script}" # a comment`);
  expect([exit_code, printed, output_tail]).toEqual([3, ['F1 is broken'], '.'.repeat(2000)]);
});

test('a command that is not there fails, and says so', async () => {
  expect(await run('no-such-runner')).toMatchObject({
    exit_code: 127,
    output_tail: expect.stringContaining('not found'),
  });
});

test('a deadline that passes before the command starts stops it like any other', async () => {
  expect(await run('sleep 600', { seconds: 0 })).toMatchObject({
    exit_code: null,
    output_tail: 'Stopped after 0 seconds.',
  });
});
