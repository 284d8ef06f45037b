import { spawnSync } from 'node:child_process';
import { GainsayError, hasCode } from '../core/errors.js';
import { locateProgram } from './system-program.js';

export type Variables = Record<string, string | undefined>;

/** Where and how git runs. */
export interface Git {
  cwd: string;
  env: Variables;
  /** Only for a commit on the user's own branch. */
  runsHooks?: boolean;
}

export interface GitResult {
  status: number | null;
  stdout: Buffer;
  stderr: string;
}

const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;

/** Git knows this name on every system. On Windows it refuses Node's `devNull` as a file of settings. */
export const NO_FILE = '/dev/null';

/** Keeps git from running the user's hooks or file monitor, and from writing a shared index. */
const SETTINGS = [`core.hooksPath=${NO_FILE}`, 'core.fsmonitor=false', 'core.splitIndex=false', 'core.quotePath=false'];
const VARIABLES = { LC_ALL: 'C', GIT_OPTIONAL_LOCKS: '0', GIT_NO_REPLACE_OBJECTS: '1' };

export function withEnv<Place extends Git>(place: Place, env: Variables): Place {
  return { ...place, env: { ...place.env, ...env } };
}

/** Runs git. A non-zero exit is returned, not thrown. */
export function tryGit({ cwd, env, runsHooks }: Git, args: string[], input: string | Buffer = ''): GitResult {
  const settings = runsHooks ? [] : SETTINGS.flatMap((setting) => ['-c', setting]);
  const { status, stdout, stderr, error } = spawnSync(locateProgram('git', env), [...settings, ...args], {
    cwd,
    env: { ...env, ...VARIABLES },
    input,
    maxBuffer: MAX_OUTPUT_BYTES,
  });
  if (hasCode(error, 'ENOENT')) {
    throw new GainsayError('git-missing', `git could not be started in ${cwd}. Install git 2.38 or later.`);
  }
  if (error && !hasCode(error, 'EPIPE')) throw new GainsayError('git-failed', `git failed: ${error.message}`);
  return { status, stdout, stderr: stderr.toString().trim() };
}

export function gitBytes(git: Git, args: string[], input?: string | Buffer): Buffer {
  const { status, stdout, stderr } = tryGit(git, args, input);
  if (status === 0) return stdout;
  const command = args.find((arg) => /^[a-z-]+$/.test(arg) && !arg.startsWith('-'));
  throw new GainsayError('git-failed', `git ${command} failed: ${stderr || 'it was killed'}`);
}

/** Git's output without its last line end. */
export function gitText(git: Git, args: string[], input?: string | Buffer): string {
  return gitBytes(git, args, input).toString().replace(/\n$/, '');
}

/** Git's output, or null if it exits non-zero. */
export function gitAnswer(git: Git, args: string[]): string | null {
  const { status, stdout } = tryGit(git, args);
  return status === 0 ? stdout.toString().trim() : null;
}

/** The fields of a command that was given `-z`. */
export function gitFields(git: Git, args: string[], input?: string): string[] {
  return gitBytes(git, args, input).toString().split('\0').slice(0, -1);
}

/** A name that is not UTF-8 lost bytes when it was decoded, so it cannot be passed back to git or the system. */
export function isUtf8Name(path: string): boolean {
  return !path.includes('\uFFFD');
}

export function nulTerminated(fields: string[]): string {
  return fields.map((field) => `${field}\0`).join('');
}
