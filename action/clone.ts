// The Action works in an empty repository of its own. The job's checkout may be shallow, a merge commit or a fork's, with
// a ledger and a policy of its own making.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tryGit, type Variables } from '../src/git/git.js';
import { sync } from '../src/verdicts/sync.js';
import type { Context, Progress } from '../src/workspace/workspace.js';
import { annotate, log, readVariable } from './runner.js';

/** What every command is given, to work in that repository. */
export type Clone = Context & { cwd: string; env: Variables };

/** Makes the repository inside `folder`, with the base repository as its `origin`. */
export function makeClone(folder: string, token: string): Clone {
  const [server, repository] = [readVariable('GITHUB_SERVER_URL'), readVariable('GITHUB_REPOSITORY')];
  const login = Buffer.from(`x-access-token:${token}`).toString('base64');
  const { GH_HOST, GH_TOKEN, GH_ENTERPRISE_TOKEN, GITHUB_ENTERPRISE_TOKEN, ...inherited } = process.env;
  // The token is in no argument and no file, and git sends it to this one server.
  const env = {
    ...inherited,
    GH_REPO: repository,
    GITHUB_TOKEN: token,
    // Nothing reads this. Its name has the encoded token hidden wherever secrets are.
    ENCODED_GITHUB_TOKEN: login,
    GIT_TERMINAL_PROMPT: '0',
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: `http.${server}/.extraheader`,
    GIT_CONFIG_VALUE_0: `Authorization: Basic ${login}`,
  };
  const clone = { cwd: join(folder, 'repository'), env, onProgress: showProgress };
  mkdirSync(clone.cwd);
  git(clone, 'init', '--quiet');
  git(clone, 'config', 'user.name', 'github-actions');
  git(clone, 'config', 'user.email', 'github-actions@users.noreply.github.com');
  git(clone, 'remote', 'add', 'origin', `${server}/${repository}.git`);
  return clone;
}

export function git(clone: Clone, ...args: string[]): void {
  const { status, stderr } = tryGit(clone, args);
  if (status !== 0) throw new Error(`git ${args[0]} failed. Check that the token has "contents: read".\n${stderr}`);
}

/** If another job pushes first, `sync` merges what it pushed and tries again. */
export async function syncLedger(clone: Clone, push: boolean): Promise<void> {
  const { ok } = await sync({ ...clone, remote: 'origin', push });
  if (!ok) throw new Error('The ledger is damaged or was rewritten. Run "gainsay sync" and "gainsay fsck" in a clone.');
}

/** Makes `key` git's SSH signing key. It is on disk only while `work` runs. */
export async function withSigningKey<Result>(clone: Clone, key: string, work: () => Promise<Result>): Promise<Result> {
  if (!key) return work();
  // The sandbox hides the repository from a reproduction, wherever the runner keeps its folders.
  const file = join(clone.cwd, '.git', 'signing-key');
  // ssh-keygen refuses a key with CRLF line ends, or with no line end after it.
  writeFileSync(file, `${key.replaceAll('\r', '')}\n`, { mode: 0o600 });
  git(clone, 'config', 'gpg.format', 'ssh');
  git(clone, 'config', 'user.signingkey', file);
  try {
    return await work();
  } finally {
    rmSync(file);
    git(clone, 'config', '--unset', 'user.signingkey');
  }
}

function showProgress(progress: Progress): void {
  if (progress.kind === 'warning') annotate('warning', progress.text);
  else if (progress.kind === 'note') log(progress.text);
  else
    log(`${progress.name}: ${progress.kind === 'started' ? progress.task : `${progress.result}. ${progress.detail}`}`);
}
