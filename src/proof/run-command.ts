import { sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { type Environment, NESTED_VARIABLE } from '../agents/agent.js';
import { LONGEST_TIMER_MS } from '../agents/backend.js';
import { secretsIn, withoutSecrets } from '../agents/error-text.js';
import { runInGroup } from '../agents/process-group.js';
import { printable } from '../core/text.js';
import { homeFolder, type Workspace } from '../workspace/workspace.js';

export const DEFAULT_RUN_SECONDS = 120;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

/** A shell line with its whole environment. */
export interface Launch {
  line: string;
  cwd: string;
  env: Environment;
}

export interface Ran {
  /** Null if it was stopped. */
  code: number | null;
  /** How it ended, in words that follow its name, such as "exited with code 1". */
  how: string;
  /** Both streams, fit to share: without credentials, control characters, or the paths of its folder and the home folder. */
  output: string;
}

/** Runs a shell line, and ends it and all that it started at the deadline. */
export async function runCommand(workspace: Workspace, { line, cwd, env }: Launch, seconds: number): Promise<Ran> {
  const { signal } = workspace;
  const deadline = AbortSignal.timeout(Math.min(Math.ceil(seconds * 1000), LONGEST_TIMER_MS));
  const exit = await runInGroup(
    {
      file: process.platform === 'win32' ? `(${line}) 2>&1` : `exec 2>&1\n${line}`,
      args: [],
      shell: true,
      cwd,
      env: { ...env, [NESTED_VARIABLE]: '1' },
      input: '',
      maxOutputBytes: MAX_OUTPUT_BYTES,
    },
    signal ? AbortSignal.any([signal, deadline]) : deadline,
  ).catch((error) => {
    if (error !== deadline.reason) throw error;
    return { code: null, how: '', stdout: '', stderr: '', overflowed: false };
  });
  signal?.throwIfAborted();
  const output = makeShareable(exit.stdout + exit.stderr, cwd, workspace.env);
  if (deadline.aborted) return { code: null, how: `was stopped after ${seconds} seconds`, output };
  if (exit.overflowed) return { code: null, how: 'was stopped for printing too much', output };
  return { code: exit.code, how: exit.how, output };
}

function makeShareable(output: string, cwd: string, env: Environment): string {
  const text = withoutSecrets(stripVTControlCharacters(output), secretsIn(env))
    .replaceAll(`${pathToFileURL(cwd).href}/`, '')
    .replaceAll(cwd + sep, '')
    .replaceAll(cwd, '.');
  // The home folder's path names the user, and stack traces are full of it.
  const home = homeFolder(env).replace(/[\\/]+$/, '');
  const homePattern = new RegExp(`(?<![\\w.-])${home.replace(/\W/g, '\\$&')}(?![\\w-])`, 'g');
  return printable((home === '' ? text : text.replace(homePattern, '~')).replace(/\r\n?/g, '\n')).trimEnd();
}
