import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { hasCode } from '../core/errors.js';
import { locateProgram } from '../git/system-program.js';
import type { Environment } from './agent.js';

/** Talks with a program, which is ended when this settles. It never rejects. */
export type Dialogue = (stdin: Writable, stdout: Readable) => Promise<void>;

export interface Program {
  /** The executable, or with `shell` a whole command line. */
  file: string;
  args: string[];
  shell?: boolean;
  cwd: string;
  /** The whole environment: nothing is inherited. */
  env: Environment;
  input: string | Dialogue;
  maxOutputBytes: number;
  /** Ends the program at the first line of its standard output for which this is true. */
  stopAtLine?: ((line: string) => boolean) | undefined;
}

export interface Exit {
  /** Null if it was killed, or never started. */
  code: number | null;
  /** How it ended, in words that follow its name. */
  how: string;
  stdout: string;
  /** The end of its standard error. */
  stderr: string;
  overflowed: boolean;
}

const WINDOWS = process.platform === 'win32';
const STDERR_BYTES = 64 * 1024;
const GRACE_MS = 1000;

/**
 * However Gainsay dies, the system closes descriptor 3, and the watchdog then kills its own group. It starts before the
 * program does, so there is no moment at which the program is unwatched.
 */
const WATCHDOG = `( (trap '' TERM; read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-`;

/** Runs a program in a process group of its own, and ends that group on exit, on overflow or when `stop` aborts. */
export async function runInGroup(program: Program, stop: AbortSignal): Promise<Exit> {
  const { execa } = await import('execa');
  stop.throwIfAborted();
  const child = execa(...withWatchdog(program), {
    shell: WINDOWS && (program.shell ?? false),
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    cwd: program.cwd,
    env: program.env,
    extendEnv: false,
    detached: !WINDOWS,
    buffer: false,
    reject: false,
  });
  const { pid } = child;
  if (pid === undefined) {
    const { code } = await child;
    return { code: null, how: `could not be started (${code})`, stdout: '', stderr: '', overflowed: false };
  }
  const exited = once(child, 'exit');
  const overflow = new AbortController();
  const stdout = collect(child.stdout, program.maxOutputBytes, () => overflow.abort());
  const stderr = collectTail(child.stderr);
  const lineSeen = new Promise<void>((resolve) => {
    const { stopAtLine } = program;
    if (stopAtLine) createInterface(child.stdout).on('line', (line) => stopAtLine(line) && resolve());
  });
  // A program may exit without reading its input.
  child.stdin.on('error', () => {});
  const { input } = program;
  const talkEnded = typeof input === 'string' ? [] : [input(child.stdin, child.stdout)];
  if (typeof input === 'string') child.stdin.end(input);

  await Promise.race([exited, lineSeen, ...talkEnded, once(stop, 'abort'), once(overflow.signal, 'abort')]);
  // An agent starts its tools in groups of their own, and ends them only if it is asked to stop.
  if (child.exitCode === null && child.signalCode === null) signalGroup(pid, 'SIGTERM');
  await waitBriefly(exited);
  signalGroup(pid, 'SIGKILL');
  const [code, signal] = (await exited) as [number | null, string | null];
  child.stdin.destroy();
  // A process that left the group can hold the pipes open for ever.
  await waitBriefly(child);
  child.stdout.destroy();
  child.stderr.destroy();
  await waitBriefly(Promise.all(talkEnded));

  const how = code === null ? `was killed by ${signal}` : `exited with code ${code}`;
  return { code, how, stdout: stdout(), stderr: stderr(), overflowed: overflow.signal.aborted };
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  if (WINDOWS) {
    // Windows has no groups, and a tree can be found only while its root lives.
    if (signal === 'SIGTERM')
      spawnSync(locateProgram('taskkill', process.env), ['/pid', String(pid), '/t', '/f'], { stdio: 'ignore' });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch (error) {
    // macOS answers EPERM for a group that holds only zombies.
    if (!hasCode(error, 'ESRCH', 'EPERM')) throw error;
  }
}

/** Windows has no process groups, so a program runs there without the watchdog. */
function withWatchdog({ file, args, shell }: Program): [string, string[]] {
  if (WINDOWS) return [file, args];
  return ['/bin/sh', ['-c', WATCHDOG, 'sh', ...(shell ? ['/bin/sh', '-c', file] : [file, ...args])]];
}

async function waitBriefly(work: Promise<unknown>): Promise<void> {
  // The extra turn reads what is already in the pipes, should a busy machine run the timer first.
  await Promise.race([work, setTimeout(GRACE_MS, null, { ref: false }).then(() => setImmediate())]);
}

function collect(stream: Readable, limit: number, onOverflow: () => void): () => string {
  const chunks: Buffer[] = [];
  let size = 0;
  stream.on('data', (chunk: Buffer) => {
    size += chunk.length;
    if (size > limit) onOverflow();
    else chunks.push(chunk);
  });
  return () => Buffer.concat(chunks).toString();
}

function collectTail(stream: Readable): () => string {
  let tail = Buffer.alloc(0);
  stream.on('data', (chunk: Buffer) => {
    tail = Buffer.concat([tail, chunk]).subarray(-STDERR_BYTES);
  });
  return () => tail.toString();
}
