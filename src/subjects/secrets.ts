import { closeSync, lstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { isSecretName, isSecretNameIfUntracked } from '../credentials/credential-files.js';
import { isKeyFile } from '../credentials/private-keys.js';
import { type Checkout, type WorkTree, workTree } from '../git/work-tree.js';
import { removeIfAbandoned } from '../ledger/whole-file.js';
import { looksLikeText, SNIFFED_BYTES } from './rules/file-kinds.js';

/** An untracked file larger than this is no key file, and is not read twice. */
const KEY_FILE_BYTES = 64 * 1024;

/** An untracked binary larger than this is not stored. No reviewer sees it, and a reviewed tree is kept for good. */
const STORED_BINARY_BYTES = 1024 * 1024;

/** The work tree, with secrets and large binaries kept out of the object store, and what a killed run left cleared away. */
export function safeWorkTree(checkout: Checkout, maxUntracked?: number): WorkTree {
  const isWithheld = (path: string, isTracked: boolean): boolean => {
    if (isTracked) return isSecretName(path);
    if (isSecretNameIfUntracked(path)) return true;
    const file = join(checkout.root, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) return false;
    return stats.size <= KEY_FILE_BYTES ? isKeyFile(readFileSync(file, 'utf8')) : isLargeBinary(checkout, path);
  };
  const found = workTree(checkout, isWithheld, maxUntracked);
  const cleared = found.untracked.filter((path) => removeIfAbandoned(join(checkout.root, path)));
  return cleared.length > 0 ? safeWorkTree(checkout, maxUntracked) : found;
}

/** Whether the file in the work tree is withheld for its size, and not as a secret. */
export function isLargeBinary({ root }: Checkout, path: string): boolean {
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size <= STORED_BINARY_BYTES || isSecretNameIfUntracked(path)) return false;
  const start = Buffer.alloc(SNIFFED_BYTES);
  const file = openSync(join(root, path), 'r');
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return !looksLikeText(start);
}
