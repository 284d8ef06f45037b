import { join } from 'node:path';
import type { ChangeSubject } from '../core/subject.js';
import { gitText, NO_FILE, tryGit, withEnv } from './git.js';
import { bareStore, ensureStore } from './repository.js';
import type { ScratchStore } from './trees.js';

type Sides = Pick<ChangeSubject, 'old_tree' | 'new_tree'>;

/**
 * Whether a three-way merge turns each change into exactly the other. It runs in an empty repository with no
 * configuration, where none of the user's merge drivers can decide the result.
 */
export function isSameChange(store: ScratchStore, one: Sides, other: Sides): boolean {
  const bare = bareStore(join(store.scratch, 'replay.git'), {
    PATH: store.env.PATH,
    GIT_CONFIG_GLOBAL: NO_FILE,
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
  });
  ensureStore(bare, one.old_tree.length === 64 ? 'sha256' : 'sha1');
  const git = withEnv(bare, { GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(store.commonDir, 'objects')) });
  const identity = ['-c', 'user.name=gainsay', '-c', 'user.email=gainsay@invalid'];
  const commit = (tree: string, ...parent: string[]): string =>
    gitText(git, [...identity, 'commit-tree', '-m', 'replay', ...parent, tree]);

  const replaysAs = (from: Sides, onto: Sides): boolean => {
    const base = commit(from.old_tree);
    const heads = [commit(from.new_tree, '-p', base), commit(onto.old_tree, '-p', base)];
    const { status, stdout } = tryGit(git, ['merge-tree', '--write-tree', ...heads]);
    return status === 0 && stdout.toString().trim() === onto.new_tree;
  };
  return replaysAs(one, other) && replaysAs(other, one);
}
