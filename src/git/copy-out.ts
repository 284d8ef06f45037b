import { chmodSync, mkdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { GainsayError } from '../core/errors.js';
import { gitBytes, isUtf8Name, tryGit, withEnv } from './git.js';
import { type Bench, indexOfTree, listTree, NO_USER_ATTRIBUTES, SUBMODULE_MODE, withoutAttributes } from './trees.js';

export interface Copy {
  /** The paths of its files that contain `text`. */
  containing(text: string): string[];
}

/** Writes a tree into `folder` as read-only plain files. A link becomes a file, so nothing leads out of the copy. */
export function copyOut(bench: Bench, tree: string, folder: string, leaveOut: (path: string) => boolean): Copy {
  mkdirSync(folder, { recursive: true });
  const entries = [...listTree(bench, tree)];
  // Attributes would run the user's filters, which may reach for the network.
  const dropped = (path: string): boolean => leaveOut(path) || posix.basename(path) === '.gitattributes';
  const edits = new Map(entries.filter(([path]) => dropped(path)).map(([path]) => [path, null]));
  const index = withEnv(indexOfTree(withoutAttributes(bench), tree, edits), { GIT_WORK_TREE: folder });
  const settings = ['core.symlinks=false', 'core.autocrlf=false', 'checkout.workers=0'].flatMap((one) => ['-c', one]);
  gitBytes({ ...index, cwd: folder }, [...NO_USER_ATTRIBUTES, ...settings, 'checkout-index', '--all', '--force']);
  for (const [path, { mode }] of entries) {
    if (edits.has(path) || mode === SUBMODULE_MODE || !isUtf8Name(path)) continue;
    chmodSync(join(folder, path), mode === '100755' ? 0o555 : 0o444);
  }
  return {
    containing(text) {
      const search = ['grep', '--no-index', '--no-exclude-standard', '--no-color', '--no-textconv', '-lzF', '-e', text];
      const { status, stdout, stderr } = tryGit({ ...index, cwd: folder }, search);
      if (status !== 0 && status !== 1) throw new GainsayError('git-failed', `git grep failed: ${stderr}`);
      return stdout.toString().split('\0').slice(0, -1).filter(isUtf8Name);
    },
  };
}
