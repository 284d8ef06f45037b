import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MASK_PREFIX } from '../../../credentials/find.js';
import { restoreCredentials } from '../../../credentials/restore.js';
import { changedPaths } from '../../../git/trees.js';
import type { Checkout } from '../../../git/work-tree.js';
import { replaceFile } from '../../../ledger/whole-file.js';
import { readBlobs } from '../../../subjects/blobs.js';

/**
 * An author that rewrites a line from its task's material writes a mask where the file had a credential. This puts the
 * credential back, and says whether it changed any file.
 */
export function unmaskEdits(checkout: Checkout, before: string, after: string): boolean {
  let hasRestored = false;
  for (const { path, old, new: now } of before === after ? [] : changedPaths(checkout, before, after)) {
    if (!old || !now?.mode.startsWith('100')) continue;
    const file = join(checkout.root, path);
    const bytes = readFileSync(file);
    const text = bytes.includes(MASK_PREFIX) ? bytes.toString('latin1') : '';
    const [original] = text ? readBlobs(checkout, [old.id]) : [];
    const restored = restoreCredentials(text, original?.text ?? '');
    if (restored === text) continue;
    replaceFile(file, Buffer.from(restored, 'latin1'));
    hasRestored = true;
  }
  return hasRestored;
}
