import { accessSync, constants, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorMessage, GainsayError } from '../core/errors.js';
import { localPath, type Store } from '../git/repository.js';
import { LEDGER_REF } from './layout.js';
import { isOwnerGone, ownerMark } from './owner.js';

/** Git holds a ref's lock for milliseconds. This leaves room for a git whose parent has just been killed. */
const LOCK_LIFE_MS = 2000;

export function lockPath(store: Store): string {
  return join(store.commonDir, `${LEDGER_REF}.lock`);
}

function writersFolder(store: Store): string {
  return localPath(store, 'writers');
}

/** Git's lock file does not name its owner, so each writer keeps a file named after its process while it works. */
export function asWriter<Result>(store: Store, write: () => Result): Result {
  const mark = join(writersFolder(store), ownerMark());
  try {
    for (const folder of ['objects', 'refs']) accessSync(join(store.commonDir, folder), constants.W_OK);
    mkdirSync(writersFolder(store), { recursive: true });
    writeFileSync(mark, '');
  } catch (error) {
    throw new GainsayError(
      'ledger-unwritable',
      `The ledger in ${store.commonDir} cannot be written (${errorMessage(error)}). ` +
        'In a sandbox that keeps .git read-only, use the MCP server ("gainsay mcp"), which runs outside it.',
    );
  }
  try {
    return write();
  } finally {
    rmSync(mark, { force: true });
  }
}

/** Throws if the ledger cannot be written. Call it before any model is paid. */
export function assertWritable(store: Store): void {
  asWriter(store, () => {});
}

/** Removes the ledger's lock if no living writer can have taken it. Returns the age of a lock that stays, else 0. */
export function clearDeadLock(store: Store): number {
  const modified = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  const taken = modified(lockPath(store));
  if (taken === undefined) return 0;
  const age = Math.abs(Date.now() - taken);
  if (age < LOCK_LIFE_MS) return age;
  for (const name of readdirSync(writersFolder(store))) {
    const mark = join(writersFolder(store), name);
    const since = modified(mark) ?? Infinity;
    if (isOwnerGone(name, since)) rmSync(mark, { force: true });
    else if (since <= taken) return age;
  }
  if (modified(lockPath(store)) === taken) rmSync(lockPath(store), { force: true });
  return 0;
}
