import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { GainsayError } from '../core/errors.js';
import { type Git, gitAnswer, gitBytes, tryGit, type Variables } from './git.js';

/** A git folder, with or without a work tree. */
export interface Store extends Git {
  /** Shared by all of a repository's worktrees. */
  commonDir: string;
  /** `loadConfig` sets this. */
  team?: TeamSettings;
}

/** The settings that decide how changes and the ledger are read, whichever command reads them. */
export interface TeamSettings {
  /** The branch that changes are measured from. */
  base: string | undefined;
  signers: Signers | undefined;
}

/** The file that `policy.signers` names. */
export interface Signers {
  file: string;
  text: string;
}

/** The user's checkout. */
export interface Repository extends Store {
  root: string;
  indexFile: string;
}

/** A hook that runs us exports these, and they would redirect git from the place that we name. */
const LOCATION: Variables = {
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_COMMON_DIR: undefined,
  GIT_INDEX_FILE: undefined,
  GIT_OBJECT_DIRECTORY: undefined,
  GIT_ALTERNATE_OBJECT_DIRECTORIES: undefined,
};

/** The repository that `cwd` is in, or null. */
export function findRepository(cwd: string, env: Variables): Repository | null {
  const asked = ['--show-toplevel', '--git-dir', '--git-common-dir', '--git-path', 'index'];
  const { status, stdout, stderr } = tryGit({ cwd, env }, ['rev-parse', '--path-format=absolute', ...asked]);
  if (status !== 0) {
    if (/not a git repository \(or any/.test(stderr)) return null;
    throw new GainsayError('git-failed', `git cannot work in ${cwd}: ${stderr}`);
  }
  const [root = '', gitDir = '', commonDir = '', indexFile = ''] = stdout.toString().split('\n');
  return {
    root,
    commonDir,
    indexFile,
    cwd: root,
    env: { ...env, ...LOCATION, GIT_DIR: gitDir, GIT_WORK_TREE: root, GIT_INDEX_FILE: indexFile },
  };
}

/**
 * The bare repository at `path`, which need not exist yet. It may have come in a stranger's branch, so it is allowed no
 * transport: its config could name a command that fetches missing objects.
 */
export function bareStore(path: string, env: Variables): Store {
  return { commonDir: path, cwd: path, env: { ...env, ...LOCATION, GIT_DIR: path, GIT_ALLOW_PROTOCOL: '' } };
}

/** Creates a bare store if it is missing. It is built under another name and renamed, so processes can race. */
export function ensureStore(store: Store, objectFormat = 'sha1'): void {
  if (existsSync(store.commonDir)) return;
  mkdirSync(dirname(store.commonDir), { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(`${store.commonDir}.new-`);
  try {
    const options = ['--bare', '--quiet', '--template=', `--object-format=${objectFormat}`];
    gitBytes(bareStore(draft, store.env), ['init', ...options]);
    renameSync(draft, store.commonDir);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(store.commonDir)) throw error;
  }
}

/** A path among the files that Gainsay keeps beside the ledger. They stay on this machine: `sync` never carries them. */
export function localPath({ commonDir }: Pick<Store, 'commonDir'>, ...names: string[]): string {
  return join(commonDir, 'gainsay', ...names);
}

/** The commit that a revision names, or null. */
export function resolveCommit(git: Git, revision: string): string | null {
  return gitAnswer(git, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
}

export function isAncestor(git: Git, ancestor: string, commit: string): boolean {
  return gitAnswer(git, ['merge-base', '--is-ancestor', ancestor, commit]) !== null;
}

/** The checked-out branch, or null on a detached HEAD. */
export function currentBranch(git: Git): string | null {
  return gitAnswer(git, ['symbolic-ref', '--quiet', 'HEAD'])?.replace(/^refs\/heads\//, '') ?? null;
}

/** The user's name and address, as far as they are set. */
export function readIdentity(git: Git): { name: string; email: string } {
  const ident = gitAnswer(git, ['-c', 'user.useConfigOnly=true', 'var', 'GIT_AUTHOR_IDENT']);
  const [, name, email = ''] = /^(.*) <(.*)> /.exec(ident ?? '') ?? [];
  return { name: name || git.env.USER?.replace(/[<>\n]/g, '') || 'unknown', email };
}

/** Listing a long history costs as much as many single questions, so the first few are asked one at a time. */
const ASKED_SINGLY = 5;

const histories = new WeakMap<Store, { tip: string; asked: number; commits?: Set<string> }>();

/** `isAncestor` for two commit ids, where there may be hundreds of questions about one `tip`. */
export function isInHistory(store: Store, commit: string, tip: string): boolean {
  const known = histories.get(store);
  const history = known?.tip === tip ? known : { tip, asked: 0 };
  histories.set(store, history);
  if (++history.asked <= ASKED_SINGLY) return isAncestor(store, commit, tip);
  history.commits ??= new Set(gitAnswer(store, ['rev-list', '--end-of-options', tip, '--'])?.split('\n'));
  return history.commits.has(commit);
}
