import { setTimeout } from 'node:timers/promises';
import { GainsayError } from '../core/errors.js';
import { type Git, type GitResult, gitAnswer, gitText, tryGit, withEnv } from './git.js';
import { type Repository, readIdentity } from './repository.js';

const LOCK_WAIT_MS = 10_000;

/** Commits one new file on the current branch, through the user's hooks. Whatever else is staged stays staged. */
export async function commitFile(repo: Repository, path: string, message: string): Promise<string> {
  const git = withEnv(repo, { GIT_LITERAL_PATHSPECS: '1' });
  const { name, email } = readIdentity(repo);
  const identity = email ? [] : ['-c', `user.name=${name}`, '-c', 'user.email=gainsay@invalid'];
  const added = await retryWhileLocked(git, ['add', '--force', '--intent-to-add', '--', path]);
  const commit = [...identity, 'commit', '--quiet', '--only', '--message', message, '--', path];
  const { status, stdout, stderr } =
    added.status === 0 ? await retryWhileLocked({ ...git, runsHooks: true }, commit) : added;
  if (status === 0) return gitText(git, ['rev-list', '-1', 'HEAD', '--', path]);
  if (added.status === 0) await retryWhileLocked(git, ['rm', '--cached', '--quiet', '--force', '--', path]);
  const [cause = ''] = (stderr || stdout.toString() || 'a hook refused the commit').trim().split('\n');
  throw new GainsayError('git-failed', cause);
}

export function isCommitted(repo: Repository, path: string): boolean {
  return gitAnswer(repo, ['cat-file', '-e', `HEAD:${path}`]) !== null;
}

/** Retries while another process holds git's lock. The wait starts again each time HEAD moves. */
async function retryWhileLocked(git: Git, args: string[]): Promise<GitResult> {
  let [head, since] = [null as string | null, Date.now()];
  for (;;) {
    const result = tryGit(git, args);
    if (!/\.lock': File exists|cannot lock ref/.test(result.stderr)) return result;
    const now = gitAnswer(git, ['rev-parse', 'HEAD']);
    if (now !== head) [head, since] = [now, Date.now()];
    if (Date.now() - since > LOCK_WAIT_MS) return result;
    await setTimeout(50 + Math.random() * 300);
  }
}
