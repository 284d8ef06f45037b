import { lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { tryOr } from '../core/errors.js';
import { readFilters } from './attributes.js';
import { gitBytes, gitFields, nulTerminated } from './git.js';
import { listTree, SUBMODULE_MODE, withPrivateIndex } from './trees.js';
import type { Checkout, WorkTree } from './work-tree.js';

/** Work that is on disk, and that `git add -A` would not put in a tree. */
export interface ConcealedEdit {
  path: string;
  by: 'submodule' | 'repository' | 'assume-unchanged' | 'skip-worktree' | 'filter';
}

interface IndexEntry {
  /** As `git ls-files -v` gives it: lower case if assumed unchanged, and `S` if the work tree is skipped. */
  tag: string;
  /** The mode, the id and the stage. */
  info: string;
  path: string;
}

export function findConcealedEdits(checkout: Checkout, work: WorkTree): ConcealedEdit[] {
  const index = gitFields(checkout, ['ls-files', '-z', '-v', '--stage']).map((line): IndexEntry => {
    const tab = line.indexOf('\t');
    return { tag: line.charAt(0), info: line.slice(2, tab), path: line.slice(tab + 1) };
  });
  return [
    ...dirtySubmodules(checkout, index).map((path) => ({ path, by: 'submodule' }) as const),
    ...otherRepositories(checkout, work.nested).map((path) => ({ path, by: 'repository' }) as const),
    ...editsBehindFlags(checkout, index),
    ...editsBehindFilters(checkout, index, work).map((path) => ({ path, by: 'filter' }) as const),
  ];
}

function dirtySubmodules(checkout: Checkout, index: IndexEntry[]): string[] {
  const paths = index.filter(({ info }) => info.startsWith(SUBMODULE_MODE)).map(({ path }) => path);
  if (paths.length === 0) return [];
  const settings = ['--literal-pathspecs', '-c', 'status.showUntrackedFiles=normal'];
  const status = ['status', '--porcelain=v2', '-z', '--no-renames', '--ignore-submodules=none', '--', ...paths];
  // The third field is S, then C for a new commit, M for edits and U for untracked files.
  const dirty = /^1 \S\S S.(?:M.|.U)(?: \S+){5} (.*)$/s;
  return gitFields(checkout, [...settings, ...status]).flatMap((line) => dirty.exec(line)?.[1] ?? []);
}

/** A worktree of this same repository holds another change, and an empty repository holds none. */
function otherRepositories(checkout: Checkout, nested: string[]): string[] {
  if (nested.length === 0) return [];
  const worktrees = new Set(gitFields(checkout, ['worktree', 'list', '--porcelain', '-z']));
  return nested.filter((path) => {
    const folder = join(checkout.root, path.slice(0, -1));
    return !worktrees.has(`worktree ${folder}`) && readdirSync(folder).some((name) => name !== '.git');
  });
}

/** In an index of their own the entries have no flags, so git compares them with the files. */
function editsBehindFlags(checkout: Checkout, index: IndexEntry[]): ConcealedEdit[] {
  const isSkipped = ({ tag }: IndexEntry): boolean => tag.toUpperCase() === 'S';
  // A skipped file that is absent is outside a sparse checkout.
  const flagged = index.filter((entry) => (isSkipped(entry) ? isPresent(checkout, entry.path) : entry.tag === 'h'));
  if (flagged.length === 0) return [];
  const bare = withPrivateIndex(checkout);
  const lines = nulTerminated(flagged.map(({ info, path }) => `${info}\t${path}`));
  gitBytes(bare, ['update-index', '-z', '--index-info'], lines);
  const edited = new Set(gitFields(bare, ['ls-files', '-z', '--modified']));
  return flagged
    .filter(({ path }) => edited.has(path))
    .map((entry) => ({ path: entry.path, by: isSkipped(entry) ? 'skip-worktree' : 'assume-unchanged' }));
}

/** Files that git saw change on disk, and that came out of their clean filter as they were before. */
function editsBehindFilters(checkout: Checkout, index: IndexEntry[], { tree, modified }: WorkTree): string[] {
  const filters = readFilters(checkout, null, modified);
  if (filters.size === 0) return [];
  const now = listTree(checkout, tree);
  return index
    .filter(({ path, info }) => filters.has(path) && info === `${now.get(path)?.mode} ${now.get(path)?.id} 0`)
    .map(({ path }) => path);
}

function isPresent({ root }: Checkout, path: string): boolean {
  // This throws if one of the path's folders has been replaced by a file.
  return tryOr(() => Boolean(lstatSync(join(root, path), { throwIfNoEntry: false })), false);
}
