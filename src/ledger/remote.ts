import { setTimeout } from 'node:timers/promises';
import { GainsayError } from '../core/errors.js';
import { gitText, tryGit } from '../git/git.js';
import { QUIET_FETCH } from '../git/partial-clone.js';
import { isAncestor, resolveCommit, type Store } from '../git/repository.js';
import { changedPaths } from '../git/trees.js';
import { filterIntact } from './history.js';
import { isEventPath, REMOTE_BRANCH, trackingRef } from './layout.js';
import { filesOnSide, mergeIntoLedger } from './merge.js';

export interface Fetched {
  /** The remote's tip. Null if the remote answered, and has no ledger. */
  tip: string | null;
  /** Events that it had at the last fetch and has lost to a forced push. The local ledger keeps them. */
  dropped: string[];
}

const FETCH_ATTEMPTS = 5;

/** The remote that is named, else `origin`, else the only one. */
export function chooseRemote(store: Store, named: string | undefined): string {
  const remotes = gitText(store, ['remote']).split('\n').filter(Boolean);
  const remote = named ?? (remotes.length === 1 ? remotes[0] : 'origin');
  if (remote && remotes.includes(remote)) return remote;
  const advice = remotes.length > 0 ? `Name one of: ${remotes.join(', ')}.` : 'Add one with "git remote add".';
  throw new GainsayError('unknown-remote', `This repository has no remote named "${remote}". ${advice}`);
}

/** Fetches a remote's ledger and merges it into the local one. A fetch that fails throws `fetch-failed`. */
export async function fetchAndMerge(store: Store, remote: string): Promise<Fetched> {
  const last = resolveCommit(store, trackingRef(remote));
  // The fetch may replace this, and it may be the only copy.
  if (last) await mergeIntoLedger(store, last);
  const tip = await fetchTip(store, remote);
  if (!tip || tip === last) return { tip, dropped: [] };
  await mergeIntoLedger(store, tip);
  if (!last || isAncestor(store, last, tip)) return { tip, dropped: [] };
  const gone = changedPaths(store, last, tip).filter((entry) => !entry.new && isEventPath(entry.path));
  return { tip, dropped: filterIntact(store, filesOnSide(gone, 'old')).map(({ path }) => path) };
}

async function fetchTip(store: Store, remote: string): Promise<string | null> {
  const ref = trackingRef(remote);
  const refspec = `+refs/heads/${REMOTE_BRANCH}:${ref}`;
  for (let attempt = 1; ; attempt++) {
    const { status, stderr } = tryGit(store, ['fetch', ...QUIET_FETCH, '--', remote, refspec]);
    if (status === 0) return resolveCommit(store, ref);
    if (stderr.includes(`couldn't find remote ref refs/heads/${REMOTE_BRANCH}`)) {
      tryGit(store, ['update-ref', '-d', ref]);
      return null;
    }
    if (attempt === FETCH_ATTEMPTS || !stderr.includes('cannot lock ref')) {
      throw new GainsayError(
        'fetch-failed',
        `The ledger could not be fetched from ${remote}: ${describeFailure(stderr)}`,
      );
    }
    await setTimeout(100 * attempt);
  }
}

/** Pushes a commit as the remote's ledger, never by force. Gives null, or why it was refused. */
export function push(store: Store, remote: string, commit: string): string | null {
  const quiet = ['--quiet', '--no-follow-tags', '--recurse-submodules=no'];
  const { status, stderr } = tryGit(store, ['push', ...quiet, '--', remote, `${commit}:refs/heads/${REMOTE_BRANCH}`]);
  if (status !== 0) return describeFailure(stderr);
  // Git does this itself, except in a clone of a single branch.
  tryGit(store, ['update-ref', trackingRef(remote), commit]);
  return null;
}

/** Git's complaint, without its hints or the password of a URL. */
function describeFailure(stderr: string): string {
  const lines = stderr.split('\n').filter((line) => line.trim() !== '' && !line.startsWith('hint:'));
  return lines.join('\n').replace(/(?<=:\/\/)[^/@\s]+@/g, '') || 'git was killed';
}
