import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Reproduction } from '../core/proof.js';
import { sha256 } from '../core/text.js';
import { localPath, type Store } from '../git/repository.js';

/* Anyone who can push can put a reproduction in the ledger. Those made in this clone are noted beside it, where `sync` cannot write. */

function notePath(store: Store, { files, setup, control, command }: Reproduction): string {
  const content = JSON.stringify([files.map(({ path, text }) => [path, text]), setup, control, command]);
  return localPath(store, 'reproductions', sha256(content));
}

export function noteWrittenHere(store: Store, reproduction: Reproduction): void {
  const path = notePath(store, reproduction);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '');
}

export function wasWrittenHere(store: Store, reproduction: Reproduction): boolean {
  return existsSync(notePath(store, reproduction));
}
