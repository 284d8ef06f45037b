import { lstatSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyOut } from '../../git/copy-out.js';
import { type Checkout, type WorkTree, workTree } from '../../git/work-tree.js';
import { removeIfAbandoned } from '../../ledger/whole-file.js';
import { isSecretName } from '../../review/credential-files.js';
import { isHiddenFromCopy, KEY_MARK, reasonByContent } from '../../review/left-out.js';

/** An untracked file larger than this is no key file, and is not read twice. */
const KEY_FILE_BYTES = 64 * 1024;

/** The work tree, with its uncommitted secrets kept out of the object store, and what a killed run left cleared away. */
export function safeWorkTree(checkout: Checkout): WorkTree {
  const found = workTree(checkout, (path, isTracked) => {
    if (isSecretName(path)) return true;
    const stats = isTracked ? undefined : lstatSync(join(checkout.root, path), { throwIfNoEntry: false });
    return stats?.isFile() === true && stats.size <= KEY_FILE_BYTES && holdsKey(join(checkout.root, path));
  });
  const cleared = found.untracked.filter((path) => removeIfAbandoned(join(checkout.root, path)));
  return cleared.length > 0 ? safeWorkTree(checkout) : found;
}

/** Fills `folder` with the read-only copy of a tree that a model may look through. */
export function safeCopy(checkout: Checkout, tree: string, folder: string): void {
  const { containing } = copyOut(checkout, tree, folder, isHiddenFromCopy);
  for (const path of containing(KEY_MARK).map((one) => join(folder, one))) if (holdsKey(path)) rmSync(path);
}

function holdsKey(file: string): boolean {
  return reasonByContent(readFileSync(file, 'utf8')) === 'likely secret';
}
