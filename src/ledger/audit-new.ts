import { posix } from 'node:path';
import { tryGit } from '../git/git.js';
import { readObjects, readTreeEntries } from '../git/objects.js';
import { isAncestor, resolveCommit, type Store } from '../git/repository.js';
import { changedPaths } from '../git/trees.js';
import { audit, type DamagedFile, readContents } from './audit.js';
import { listAlterations } from './history.js';
import { filesOnSide } from './merge.js';
import type { Tip } from './view.js';

/** The last commit in which `sync` found no damage. It is local: nothing pushes it. */
const VERIFIED_REF = 'refs/gainsay/verified';

/** Checks what is new since the last verified commit. If anything there is amiss, the whole ledger is audited. */
export function findNewDamage(store: Store, tips: Tip[]): DamagedFile[] {
  const verified = resolveCommit(store, VERIFIED_REF);
  const commits = [...new Set(tips.map(({ commit }) => commit))];
  return verified && onlyAddsIntactFiles(store, verified, commits) ? [] : audit(store, tips).faults;
}

/** If this fails, the next check only takes longer. */
export function markVerified(store: Store, commit: string): void {
  tryGit(store, ['update-ref', VERIFIED_REF, commit]);
}

function onlyAddsIntactFiles(store: Store, verified: string, commits: string[]): boolean {
  if (!commits.some((commit) => isAncestor(store, verified, commit))) return false;
  if (listAlterations(store, [...commits, `^${verified}`]).length > 0) return false;
  const differences = commits.flatMap((commit) => changedPaths(store, verified, commit));
  if (differences.some((entry) => entry.old && entry.new)) return false;
  const { intact, broken, referenced } = readContents(store, filesOnSide(differences, 'new'));
  const older = [...referenced].filter((path) => !intact.has(path));
  return broken.size === 0 && hasAll(store, verified, older);
}

/** It lists folders, and so reads no file that a partial clone would have to fetch. */
function hasAll(store: Store, commit: string, paths: string[]): boolean {
  const folders = [...new Set(paths.map((path) => posix.dirname(path)))];
  const trees = readObjects(
    store,
    folders.map((folder) => `${commit}:${folder}`),
  );
  const present = new Set(
    trees.flatMap((tree, at) => readTreeEntries(tree).map(({ name }) => `${folders[at]}/${name}`)),
  );
  return paths.every((path) => present.has(path));
}
