import { posix } from 'node:path';
import { addToList } from '../core/lists.js';
import { type GitObject, readObjects, readTreeEntries } from '../git/objects.js';
import type { Store } from '../git/repository.js';
import type { FileCopy } from './folder.js';
import type { LedgerFile } from './layout.js';

/*
 * Reads the folders of the ledger's tips. A commit never changes, and a commit of ours only adds files that we know, so
 * what a command has read of a tip is kept, and passed on to the commit that it makes there.
 */

/** `object` is set once it has been read. A file that we wrote has it from the start, and needs no id. */
interface Entry {
  name: string;
  id: string;
  object?: Pick<GitObject, 'type' | 'content'> | null;
}

/** The folders of one commit that have been listed, by path. */
type Folders = Map<string, Entry[]>;

export interface TipFiles {
  /** The entries of each folder, across all tips. */
  list(paths: string[]): { name: string; id: string; commit: string }[][];
  /** Every tip's copy of every file in each folder. */
  read(paths: string[]): FileCopy[][];
}

const knownTips = new WeakMap<Store, Map<string, Folders>>();

export function openTips(store: Store, commits: string[]): TipFiles {
  const known = knownTips.get(store);
  const tips = new Map(commits.map((commit): [string, Folders] => [commit, known?.get(commit) ?? new Map()]));
  knownTips.set(store, new Map(tips));

  function findEntries(paths: string[]): { commit: string; entry: Entry }[][] {
    const wanted = [...new Set(paths)].flatMap((path) =>
      [...tips].flatMap(([commit, folders]) => (folders.has(path) ? [] : { path, folders, name: `${commit}:${path}` })),
    );
    const trees = readObjects(
      store,
      wanted.map(({ name }) => name),
    );
    for (const [at, { path, folders }] of wanted.entries()) folders.set(path, readTreeEntries(trees[at] ?? null));
    return paths.map((path) =>
      [...tips].flatMap(([commit, folders]) => (folders.get(path) ?? []).map((entry) => ({ commit, entry }))),
    );
  }

  return {
    list: (paths) => findEntries(paths).map((some) => some.map(({ commit, entry }) => ({ ...entry, commit }))),
    read(paths) {
      const found = findEntries(paths);
      const unread = found.flat().flatMap(({ entry }) => (entry.object === undefined ? entry : []));
      const ids = [...new Set(unread.map(({ id }) => id))];
      const objects = new Map(readObjects(store, ids).map((object, at) => [ids[at], object]));
      for (const entry of unread) entry.object = objects.get(entry.id) ?? null;
      return found.map((some, at) =>
        some.flatMap(({ commit, entry: { name, object } }) =>
          object?.type === 'tree'
            ? []
            : { path: `${paths[at]}/${name}`, commit, content: object?.content ?? Buffer.alloc(0) },
        ),
      );
    },
  };
}

/** Notes that our `commit` holds all that `parent` does, and `files`. */
export function noteCommit(store: Store, commit: string, parent: string | undefined, files: LedgerFile[]): void {
  const known = knownTips.get(store);
  const folders: Folders = new Map(parent ? known?.get(parent) : []);
  const added = new Map<string, Entry[]>();
  for (const { path, content } of files) {
    const object = { type: 'blob', content: Buffer.from(content) };
    addToList(added, posix.dirname(path), { name: posix.basename(path), id: '', object });
  }
  for (const [folder, entries] of added) {
    // The folders above it now list another id for it, which only git knows.
    for (let above = posix.dirname(folder); above !== '.'; above = posix.dirname(above)) folders.delete(above);
    const before = parent ? folders.get(folder) : [];
    if (!before) continue;
    const byName = new Map([...before, ...entries].map((entry) => [entry.name, entry]));
    folders.set(
      folder,
      [...byName.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
    );
  }
  known?.set(commit, folders);
}
