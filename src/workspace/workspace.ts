import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';
import { type Environment, NESTED_VARIABLE } from '../agents/agent.js';
import { errorMessage, GainsayError } from '../core/errors.js';
import type { ReviewVerdict } from '../core/review.js';
import { bareStore, findRepository, type Repository, type Store } from '../git/repository.js';

export type Progress =
  | { kind: 'note'; text: string }
  | { kind: 'warning'; text: string }
  /** A model has been called. `task` says what for. */
  | { kind: 'started'; name: string; task: string }
  | { kind: 'finished'; name: string; result: ReviewVerdict | 'done'; detail: string };

/** What every command takes, beside its own options. */
export interface Context {
  /** The folder to work in. By default the process's own. */
  cwd?: string | undefined;
  /** In place of `process.env`. */
  env?: Record<string, string | undefined> | undefined;
  /** A configuration file, trusted like the user's own. */
  config?: string | undefined;
  /** Aborting ends every model call. What has arrived stays recorded. */
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface Workspace {
  cwd: string;
  env: Environment;
  /** Null outside a repository. */
  repo: Repository | null;
  /** Where the ledger is. */
  store: Store;
  configFile: string | undefined;
  signal: AbortSignal | undefined;
  progress(progress: Progress): void;
  /** Reports something that did not stop the command, once however often it is met. */
  warn(text: string): void;
  warnings: string[];
}

export function openWorkspace(context: Context): Workspace {
  const env = withUsualNames(context.env ?? process.env);
  const cwd = realFolder(context.cwd ?? '.');
  const repo = findRepository(cwd, env);
  const progress = context.onProgress ?? ((): void => {});
  const warnings: string[] = [];
  return {
    cwd,
    env,
    repo,
    store: repo ?? bareStore(join(userFolder(env, 'XDG_STATE_HOME', '.local/state'), 'ledger.git'), env),
    configFile: context.config === undefined ? undefined : resolve(cwd, context.config),
    signal: context.signal,
    progress,
    warnings,
    warn(text) {
      if (warnings.includes(text)) return;
      warnings.push(text);
      progress({ kind: 'warning', text });
    },
  };
}

/** Windows ignores case and writes `Path`, which a copy of the environment would no longer give as `PATH`. */
function withUsualNames(env: Environment): Environment {
  if (process.platform !== 'win32') return env;
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [/^path$/i.test(name) ? 'PATH' : name, value]));
}

export function homeFolder(env: Environment): string {
  return env.HOME || homedir();
}

/** Gainsay's folder under one of the XDG base folders. */
export function userFolder(env: Environment, variable: string, usual: string): string {
  const base = env[variable];
  return join(base && isAbsolute(base) ? base : join(homeFolder(env), usual), 'gainsay');
}

export function requireRepository({ repo, cwd }: Workspace, purpose: string): Repository {
  if (repo) return repo;
  throw new GainsayError('not-a-repository', `${cwd} is not in a git repository, which ${purpose} needs.`);
}

/** A model that Gainsay started must not start reviews of its own, or approve its own work. */
export function refuseIfNested({ env }: Workspace): void {
  if (!env[NESTED_VARIABLE]) return;
  throw new GainsayError(
    'nested',
    'Gainsay cannot run inside one of its own reviewers or authors. Just give your reply.',
  );
}

/** Aborts after `seconds`, or when the user interrupts. */
export function deadline({ signal }: Workspace, seconds: number): AbortSignal {
  const controller = new AbortController();
  // A timeout signal that only `any` refers to may be collected before it fires.
  setTimeout(() => controller.abort(new Error(`It gave no answer in ${seconds} s.`)), seconds * 1000).unref();
  return AbortSignal.any(signal ? [controller.signal, signal] : [controller.signal]);
}

function realFolder(path: string): string {
  try {
    return realpathSync(path);
  } catch (error) {
    throw new GainsayError('bad-folder', `Cannot work in ${path}: ${errorMessage(error)}`);
  }
}
