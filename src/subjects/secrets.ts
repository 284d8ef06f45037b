import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isSecretName, isSecretNameIfUntracked } from '../credentials/credential-files.js';
import { isKeyFile } from '../credentials/private-keys.js';
import { type Checkout, type WorkTree, workTree } from '../git/work-tree.js';
import { removeIfAbandoned } from '../ledger/whole-file.js';

/** An untracked file larger than this is no key file, and is not read twice. */
const KEY_FILE_BYTES = 64 * 1024;

/** The work tree, with its uncommitted secrets kept out of the object store. Deletes temporary files of killed runs. */
export function safeWorkTree(checkout: Checkout): WorkTree {
  const found = workTree(checkout, (path, isTracked) => {
    if (isTracked) return isSecretName(path);
    if (isSecretNameIfUntracked(path)) return true;
    const file = join(checkout.root, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    return stats?.isFile() === true && stats.size <= KEY_FILE_BYTES && isKeyFile(readFileSync(file, 'utf8'));
  });
  const cleared = found.untracked.filter((path) => removeIfAbandoned(join(checkout.root, path)));
  return cleared.length > 0 ? safeWorkTree(checkout) : found;
}
