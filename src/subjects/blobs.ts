import { type GitObject, readObjects, readSizes } from '../git/objects.js';
import type { Store } from '../git/repository.js';

/** A larger file is not searched for credentials. */
export const MAX_SEARCHED_BYTES = 128 * 1024 * 1024;
const BATCH_BYTES = 16 * 1024 * 1024;

/** The text of each of the blobs that exists and is not too large to search. */
export function* readBlobs(git: Store, ids: string[]): Generator<{ id: string; text: string }> {
  const sizes = [...readSizes(git, [...new Set(ids)])].filter(([, size]) => size <= MAX_SEARCHED_BYTES);
  for (const { id, content } of readInBatches(git, sizes)) yield { id, text: content.toString() };
}

/** Reads blobs, given with their sizes, so that a folder of images is never in memory at once. */
export function* readInBatches(git: Store, sizes: [id: string, size: number][]): Generator<GitObject> {
  const batches: string[][] = [];
  let room = 0;
  for (const [id, size] of sizes) {
    if (size >= room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(id);
    room -= size;
  }
  for (const batch of batches) {
    for (const blob of readObjects(git, batch)) if (blob) yield blob;
  }
}
