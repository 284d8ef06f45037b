import { chmodSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import type { Version } from '../core/subject.js';
import { gitBytes, gitFields, isUtf8Name, tryGit, withEnv } from './git.js';
import { findUnfetched, prefetch } from './partial-clone.js';
import {
  indexOfTree,
  listTree,
  NO_USER_ATTRIBUTES,
  type ScratchStore,
  SUBMODULE_MODE,
  withoutAttributes,
} from './trees.js';

export interface TreeCopy {
  /** The paths of its files that may match a Perl regular expression. */
  search(pattern: string): string[];
}

/** Writes a tree into `folder` as read-only plain files. A link becomes a file, so nothing leads out of the copy. */
export function copyOut(
  store: ScratchStore,
  tree: string,
  folder: string,
  leaveOut: (path: string) => boolean,
): TreeCopy {
  mkdirSync(folder, { recursive: true });
  const entries = [...listTree(store, tree)];
  // Attributes would run the user's filters, which may reach for the network.
  const unwanted = findUnfetchedOutsideCone(store, entries);
  const dropped = (path: string): boolean =>
    leaveOut(path) || unwanted.has(path) || posix.basename(path) === '.gitattributes';
  const edits = new Map(entries.filter(([path]) => dropped(path)).map(([path]) => [path, null]));
  const index = withEnv(indexOfTree(withoutAttributes(store), tree, edits), { GIT_WORK_TREE: folder });
  const settings = ['core.symlinks=false', 'core.autocrlf=false', 'checkout.workers=0'].flatMap((one) => ['-c', one]);
  const inCopy = { ...index, cwd: folder };
  const files = entries.filter(([path, { mode }]) => !edits.has(path) && mode !== SUBMODULE_MODE && isUtf8Name(path));
  prefetch(store, listIds(files));
  gitBytes(inCopy, [...NO_USER_ATTRIBUTES, ...settings, 'checkout-index', '--all', '--force']);
  for (const [path, { mode }] of files) chmodSync(join(folder, path), mode === '100755' ? 0o555 : 0o444);
  if (entries.some(([path]) => !isUtf8Name(path))) removeUnnameable(folder);
  return {
    search(pattern) {
      const options = ['--no-index', '--no-exclude-standard', '--no-color', '--no-textconv', '-lzP'];
      const { status, stdout } = tryGit(inCopy, ['grep', ...options, '-e', pattern]);
      // Git can be built without Perl expressions. Any file may then match.
      return status === 0 || status === 1 ? stdout.toString().split('\0').slice(0, -1) : files.map(([path]) => path);
    },
  };
}

const listIds = (entries: [string, Version][]): string[] => entries.map(([, { id }]) => id);

/** A sparse, partial clone has chosen to do without these files, so they are not fetched for a copy. */
function findUnfetchedOutsideCone(store: ScratchStore, entries: [string, Version][]): Set<string> {
  const unfetched = findUnfetched(store, listIds(entries));
  if (unfetched.size === 0) return new Set();
  const index = new Set(gitFields(store, ['ls-files', '-z', '-t']));
  return new Set(entries.filter(([path, { id }]) => unfetched.has(id) && index.has(`S ${path}`)).map(([path]) => path));
}

/** A file whose name is not UTF-8 could not be opened again to mask it. */
function removeUnnameable(folder: string): void {
  for (const name of readdirSync(folder, 'buffer')) {
    if (isUtf8Name(name.toString())) continue;
    rmSync(Buffer.concat([Buffer.from(folder + sep), name]), { recursive: true });
  }
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (entry.isDirectory()) removeUnnameable(join(folder, entry.name));
  }
}
