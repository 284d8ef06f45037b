import { findCredentials } from '../credentials/find.js';
import { maskPatch } from '../credentials/mask.js';
import { diffTrees, type FileDiff } from '../git/diff.js';
import { readBlobs } from './blobs.js';

/** `diffTrees`, with every credential masked. Use it for any diff that a model or a page will show. */
export const diffMasked: typeof diffTrees = (store, oldTree, newTree, ...rest) => {
  const diffs = diffTrees(store, oldTree, newTree, ...rest);
  // The patch of an added or a deleted file is already the whole file.
  const listSides = ({ status, ids }: FileDiff): string[] => (status === 'modified' || status === 'renamed' ? ids : []);
  const holding = new Map<string, string>();
  for (const { id, text } of readBlobs(store, diffs.flatMap(listSides))) {
    if (findCredentials(text).length > 0) holding.set(id, text);
  }
  return diffs.map((diff) => {
    const sides = listSides(diff).flatMap((id) => holding.get(id) ?? []);
    return { ...diff, patch: maskPatch(diff.patch, sides) };
  });
};
