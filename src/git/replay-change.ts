import { devNull } from 'node:os';
import { join } from 'node:path';
import { gitText, tryGit, withEnv } from './git.js';
import { bareStore, ensureStore } from './repository.js';
import type { ScratchStore } from './trees.js';

interface Sides {
  old_tree: string;
  new_tree: string;
}

/**
 * Whether a three-way merge turns each change into exactly the other. It runs in an empty repository with no
 * configuration, where none of the user's merge drivers can decide the result.
 */
export function isSameChange(store: ScratchStore, one: Sides, other: Sides): boolean {
  const bare = bareStore(join(store.scratch, 'replay.git'), {
    PATH: store.env.PATH,
    GIT_CONFIG_GLOBAL: devNull,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
  });
  ensureStore(bare, one.old_tree.length === 64 ? 'sha256' : 'sha1');
  const git = withEnv(bare, { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(store.commonDir, 'objects')) });
  const commit = (tree: string, ...parent: string[]): string =>
    gitText(git, [
      '-c',
      'user.name=gainsay',
      '-c',
      'user.email=gainsay@invalid',
      'commit-tree',
      '-m',
      'replay',
      ...parent,
      tree,
    ]);

  const maps = (from: Sides, onto: Sides): boolean => {
    const base = commit(from.old_tree);
    const heads = [commit(from.new_tree, '-p', base), commit(onto.old_tree, '-p', base)];
    const { status, stdout } = tryGit(git, ['merge-tree', '--write-tree', ...heads]);
    return status === 0 && stdout.toString().trim() === onto.new_tree;
  };
  return maps(one, other) && maps(other, one);
}
