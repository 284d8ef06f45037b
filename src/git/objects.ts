import { type Git, gitBytes, gitText } from './git.js';
import { prefetch } from './partial-clone.js';
import type { Store } from './repository.js';

export interface GitObject {
  id: string;
  type: string;
  content: Buffer;
}

/** A link that leads nowhere in the tree has a header with no id, and its target as content. */
const HEADER = /^(?:([0-9a-f]+) )?(\w+) (\d+)$/;

/** Reads objects, named by id or as `COMMIT:PATH`, in one call. One that does not exist is null. */
export function readObjects(git: Store, names: string[], { followLinks = false } = {}): (GitObject | null)[] {
  if (names.length === 0) return [];
  const ids = names.filter((name) => /^[0-9a-f]+$/.test(name));
  if (ids.length > 1) prefetch(git, ids);
  const output = gitBytes(
    git,
    ['cat-file', '--batch', '--buffer', ...(followLinks ? ['--follow-symlinks'] : [])],
    `${names.join('\n')}\n`,
  );
  let at = 0;
  return names.map(() => {
    const end = output.indexOf('\n', at);
    const [, id, type, size] = HEADER.exec(output.toString('utf8', at, end)) ?? [];
    at = end + 1;
    if (!type) return null;
    const content = output.subarray(at, at + Number(size));
    at += content.length + 1;
    return id ? { id, type, content } : null;
  });
}

/** The size of each object that exists. */
export function readSizes(git: Store, ids: string[]): Map<string, number> {
  if (ids.length === 0) return new Map();
  prefetch(git, ids);
  const output = gitText(git, ['cat-file', '--buffer', '--batch-check=%(objectname) %(objectsize)'], ids.join('\n'));
  return new Map([...output.matchAll(/^(\w+) (\d+)$/gm)].map(([, id = '', size]) => [id, Number(size)]));
}

/** The names in a tree, with their object ids. */
export function readTreeEntries(tree: GitObject | null): { name: string; id: string }[] {
  if (tree?.type !== 'tree') return [];
  const { content } = tree;
  const entries = [];
  for (let at = 0; at < content.length; ) {
    const end = content.indexOf(0, at);
    const name = content.toString('utf8', content.indexOf(' ', at) + 1, end);
    at = end + 1 + tree.id.length / 2;
    entries.push({ name, id: content.toString('hex', end + 1, at) });
  }
  return entries;
}

export function writeBlob(git: Git, content: string | Buffer): string {
  return gitText(git, ['hash-object', '-w', '--stdin', '--no-filters'], content);
}
