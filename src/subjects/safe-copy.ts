import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { QUICK_SEARCH } from '../credentials/find.js';
import { maskCredentials } from '../credentials/mask.js';
import { copyOut } from '../git/copy-out.js';
import type { Checkout } from '../git/work-tree.js';
import { MAX_SEARCHED_BYTES } from './blobs.js';
import { isHiddenFromCopy } from './rules/left-out.js';

/** Fills `folder` with the read-only copy of a tree that a model may look through, with its credentials masked. */
export function safeCopy(checkout: Checkout, tree: string, folder: string): void {
  const copy = copyOut(checkout, tree, folder, isHiddenFromCopy);
  for (const path of copy.search(QUICK_SEARCH)) maskFile(join(folder, path));
}

function maskFile(file: string): void {
  const { size, mode } = statSync(file);
  // Credentials are ASCII, and Latin-1 gives every other byte back as it was.
  const text = size > MAX_SEARCHED_BYTES ? null : readFileSync(file, 'latin1');
  const masked = text && maskCredentials(text);
  if (masked === null) rmSync(file);
  else if (masked !== text) {
    chmodSync(file, 0o600);
    writeFileSync(file, masked, 'latin1');
    chmodSync(file, mode);
  }
}
