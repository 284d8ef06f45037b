import type { Git } from '../../git/git.js';
import { readObjects, sizesOf } from '../../git/objects.js';

/** A larger file is not searched for credentials. */
export const MAX_SEARCHED_BYTES = 128 * 1024 * 1024;
const BATCH_BYTES = 16 * 1024 * 1024;

/** Each of the blobs that exists, read in batches so that a folder of images is never in memory at once. */
export function* readBlobs(git: Git, ids: string[]): Generator<{ id: string; text: string }> {
  const batches: string[][] = [];
  let room = 0;
  for (const [id, size] of sizesOf(git, [...new Set(ids)])) {
    if (size > MAX_SEARCHED_BYTES) continue;
    if (size >= room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(id);
    room -= size;
  }
  for (const batch of batches) {
    for (const blob of readObjects(git, batch)) if (blob) yield { id: blob.id, text: blob.content.toString() };
  }
}
