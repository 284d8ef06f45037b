import { stripVTControlCharacters } from 'node:util';
import { type Environment, NESTED_VARIABLE } from '../../../agents/agent.js';
import { secretsIn, withoutSecrets } from '../../../agents/error-text.js';
import { runInGroup } from '../../../agents/process-group.js';
import { printable } from '../../../core/text.js';
import { maskCredentials } from '../../../credentials/mask.js';
import { homeFolder, type Workspace } from '../../../workspace/workspace.js';
import type { ObservedRun } from '../flow/contract.js';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
const TAIL_LENGTH = 2000;

/** Runs one of the user's commands as they would, but with a deadline, and notes which of `texts` it prints. Its output is made fit to share. */
export async function runCheck(
  { env, signal, progress }: Workspace,
  check: { command: string; cwd: string; seconds: number; texts: string[] },
): Promise<Omit<ObservedRun, 'tree'>> {
  const { command, cwd, seconds, texts } = check;
  progress({ kind: 'note', text: `Running ${maskCredentials(command)}` });
  const deadline = AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), 2 ** 31 - 1));
  const exit = await runInGroup(
    {
      // Only the end of standard error is kept, and that is where many test runners report.
      file: process.platform === 'win32' ? `(${command}) 2>&1` : `exec 2>&1\n${command}`,
      args: [],
      shell: true,
      cwd,
      // The tests that it runs were written by a model.
      env: { ...env, [NESTED_VARIABLE]: '1' },
      input: '',
      maxOutputBytes: MAX_OUTPUT_BYTES,
    },
    signal ? AbortSignal.any([signal, deadline]) : deadline,
  ).catch((error) => {
    if (error !== deadline.reason) throw error;
    return { code: null, stdout: '', stderr: '', overflowed: false };
  });
  signal?.throwIfAborted();
  const streams = [exit.stdout, exit.stderr].map((text) => stripVTControlCharacters(text).trimEnd());
  // Before the cut, which could otherwise leave half of a credential.
  const shown = streams.map((text) => withoutHome(withoutSecrets(text, secretsIn(env)), env));
  const searched = [...streams, ...streams.map(maskCredentials), ...shown];
  const cut = deadline.aborted
    ? `Stopped after ${seconds} seconds.`
    : exit.overflowed
      ? 'Stopped: too much output.'
      : '';
  return {
    command,
    exit_code: cut ? null : exit.code,
    output_tail: printable([...shown.map((text) => text.slice(-TAIL_LENGTH)), cut].filter(Boolean).join('\n')),
    printed: texts.filter((text) => searched.some((stream) => stream.includes(text))),
  };
}

/** The home folder's path names the user, and stack traces are full of it. */
function withoutHome(text: string, env: Environment): string {
  const home = homeFolder(env).replace(/[\\/]+$/, '');
  if (home === '') return text;
  const literal = home.replace(/[^\w]/g, '\\$&');
  return text.replace(new RegExp(`(?<![\\w.-])${literal}(?![\\w-])`, 'g'), '~');
}
