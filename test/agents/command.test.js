import { execFileSync } from 'node:child_process';
import { expect, test, vi } from 'vitest';
import { plainFolder } from '../support/sandbox.js';
import { call } from './request.js';

/** A zombie has ended: in a container, nothing may be there to reap it. */
function isRunning(pid) {
  const processes = execFileSync('ps', ['-A', '-o', 'pid=,stat='], { encoding: 'utf8' });
  return new RegExp(`^\\s*${Number(pid)}\\s+[^Z\\s]`, 'm').test(processes);
}

const inFolder = ({ dir }) => ({ access: { kind: 'read', folder: dir } });
const STUBBORN_CHILD = `cmd:trap '' TERM; sleep 600 & echo $! > pid; wait`;

test('a command gets prompt and packet on stdin, and its stdout is the reply', async () => {
  expect(await call('cmd:cat', plainFolder().env, { packet: 'Café ✓' })).toEqual({
    ok: true,
    text: 'Our instructions.\n\nCafé ✓',
    cutOff: false,
    usage: { input_tokens: null, output_tokens: null, cost_usd: null },
  });
});

test('a command need not read a large packet', async () => {
  expect(await call('cmd:echo done', plainFolder().env, { packet: 'x'.repeat(3e6) })).toMatchObject({ text: 'done\n' });
});

test('it runs in the folder that it may use, or else in an empty one', async () => {
  const folder = plainFolder();
  folder.write('file.txt', '');
  expect((await call('cmd:ls', folder.env, inFolder(folder))).text).toBe('file.txt\n');
  expect((await call('cmd:ls', folder.env)).text).toBe('');
});

test('a non-zero exit is a failure, whatever was printed, and is not retried', async () => {
  const folder = plainFolder();
  const spec = 'cmd:echo run >> runs; echo APPROVE; echo "status 503" >&2; exit 7';
  expect(await call(spec, folder.env, inFolder(folder))).toMatchObject({
    ok: false,
    error: 'the command exited with code 7: status 503',
  });
  expect(folder.read('runs')).toBe('run\n');
});

test('the environment is an allow-list, plus the variables that the user names', async () => {
  const env = { ...plainFolder().env, https_proxy: 'p', OPENAI_API_KEY: 'k', GIT_DIR: 'g', MINE: 'm', APP_MODE: 'a' };
  const { text } = await call({ spec: 'cmd:env', passVariables: ['MINE', 'APP_*'] }, env);
  expect(text.split('\n')).toEqual(
    expect.arrayContaining(['https_proxy=p', 'MINE=m', 'APP_MODE=a', 'GAINSAY_NESTED=1']),
  );
  expect(text).not.toMatch(/OPENAI_API_KEY|GIT_DIR|VITEST/);
});

test('an error holds no secret and no terminal code', async () => {
  const env = { ...plainFolder().env, MINE: 'passed-value' };
  const spec = String.raw`cmd:printf '\033[31mbad %s sk-abcdefghijkl' "$MINE" >&2; exit 1`;
  const { error, output } = await call({ spec, passVariables: ['MINE'] }, env);
  expect(error).toBe('the command exited with code 1: bad [hidden] [hidden]');
  expect(output).not.toContain('passed-value');
});

test('the deadline kills the command and its children, even those that ignore SIGTERM', async () => {
  const folder = plainFolder();
  const result = await call(STUBBORN_CHILD, folder.env, { ...inFolder(folder), timeoutSeconds: 3 });
  expect(result).toMatchObject({ ok: false, error: 'timed out after 3 s. Allow longer with --timeout.' });
  expect(isRunning(folder.read('pid'))).toBe(false);
});

test('a child left behind by a command that succeeded is killed', async () => {
  const folder = plainFolder();
  const result = await call('cmd:sleep 600 & echo $! > pid; echo done', folder.env, inFolder(folder));
  expect(result).toMatchObject({ ok: true, text: 'done\n' });
  expect(isRunning(folder.read('pid'))).toBe(false);
});

test('an aborted call rejects, once its processes are gone', async () => {
  const folder = plainFolder();
  const controller = new AbortController();
  const result = call(STUBBORN_CHILD, folder.env, { ...inFolder(folder), signal: controller.signal });
  await vi.waitFor(() => expect(isRunning(folder.read('pid') || NaN)).toBe(true), 60_000);
  controller.abort(new Error('Interrupted'));
  await expect(result).rejects.toThrow('Interrupted');
  expect(isRunning(folder.read('pid'))).toBe(false);
});

test('a command that prints without end is stopped', async () => {
  const { error } = await call('cmd:cat /dev/zero', plainFolder().env);
  expect(error).toContain('the reply is larger than 4 MiB');
});
