import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ChangedPath, Version } from '../core/subject.js';
import { type Git, gitBytes, gitFields, gitText, NO_FILE, nulTerminated, withEnv } from './git.js';
import type { Store } from './repository.js';

/** A store together with a temporary folder, for index files that are not the user's. */
export interface ScratchStore extends Store {
  scratch: string;
}

/** What to put at each path. Null removes it. */
export type TreeEdits = Map<string, Version | null>;

export const SUBMODULE_MODE = '160000';

export function withPrivateIndex<Place extends ScratchStore>(store: Place): Place {
  return withEnv(store, { GIT_INDEX_FILE: join(store.scratch, `index-${randomUUID()}`) });
}

/** Objects written through this go to the temporary folder, and the repository is only read. */
export function withPrivateObjects<Place extends ScratchStore>(store: Place): Place {
  const objects = join(store.scratch, 'objects');
  mkdirSync(objects, { recursive: true });
  const shared = JSON.stringify(join(store.commonDir, 'objects'));
  return withEnv(store, { GIT_OBJECT_DIRECTORY: objects, GIT_ALTERNATE_OBJECT_DIRECTORIES: shared });
}

/** Git as it behaves with no work tree, so that no attribute can hide a file from a diff or run a filter on it. */
export function withoutAttributes(store: ScratchStore): ScratchStore {
  const empty = join(store.scratch, 'empty');
  mkdirSync(empty, { recursive: true });
  return withEnv({ ...withPrivateIndex(store), cwd: empty }, { GIT_WORK_TREE: empty, GIT_ATTR_NOSYSTEM: '1' });
}

export const NO_USER_ATTRIBUTES = ['-c', `core.attributesFile=${NO_FILE}`];

/** The tree of a commit, or the empty tree. */
export function resolveTree(git: Git, commit: string | null): string {
  return gitText(git, commit ? ['rev-parse', `${commit}^{tree}`] : ['hash-object', '-w', '-t', 'tree', '--stdin']);
}

export function listTree(git: Git, tree: string): Map<string, Version> {
  return parseEntries(gitFields(git, ['ls-tree', '-r', '-z', '--full-tree', tree]));
}

/** Reads the lines of `git ls-tree` or `git ls-files --stage`. */
export function parseEntries(lines: string[]): Map<string, Version> {
  const entries = lines.map((line) => /^(\d+) (?:[a-z]+ )?([0-9a-f]+)[^\t]*\t(.*)$/s.exec(line) ?? []);
  return new Map(entries.map(([, mode = '', id = '', path = '']) => [path, { mode, id }]));
}

/** An index that holds `tree` with `edits` made. */
export function indexOfTree(store: ScratchStore, tree: string, edits: TreeEdits): ScratchStore {
  const index = withPrivateIndex(store);
  gitBytes(index, ['-c', 'core.sparseCheckout=false', 'read-tree', tree]);
  const absent = { mode: '0', id: '0'.repeat(tree.length) };
  const lines = [...edits].map(([path, version]) => `${(version ?? absent).mode} ${(version ?? absent).id}\t${path}`);
  if (lines.length > 0) gitBytes(index, ['update-index', '-z', '--index-info'], nulTerminated(lines));
  return index;
}

/** `--missing-ok` keeps a partial clone from fetching every file in the tree. */
export function editTree(store: ScratchStore, tree: string, edits: TreeEdits): string {
  return edits.size === 0 ? tree : gitText(indexOfTree(store, tree, edits), ['write-tree', '--missing-ok']);
}

export function changedPaths(git: Git, oldTree: string, newTree: string): ChangedPath[] {
  const options = ['-r', '-z', '--raw', '--no-renames', '--no-abbrev', '--ignore-submodules=none'];
  const fields = gitFields(git, ['diff-tree', ...options, oldTree, newTree]);
  const version = (mode = '', id = ''): Version | null => (Number(mode) === 0 ? null : { mode, id });
  return Array.from({ length: fields.length / 2 }, (_, row) => {
    const [oldMode, newMode, oldId, newId] = (fields[row * 2] ?? '').slice(1).split(' ');
    return { path: fields[row * 2 + 1] ?? '', old: version(oldMode, oldId), new: version(newMode, newId) };
  });
}

/** Keeps trees from `git gc`. The refs are local: nothing pushes them. */
export function pinTrees(git: Git, trees: string[]): void {
  const updates = [...new Set(trees)].map((tree) => `update refs/gainsay/pins/${tree} ${tree}\n`);
  gitBytes(git, ['update-ref', '--stdin'], updates.join(''));
}
