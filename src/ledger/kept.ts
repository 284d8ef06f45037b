import { existsSync, mkdirSync, readFileSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Subject } from '../core/subject.js';
import { sha256 } from '../core/text.js';
import { sizesOf } from '../git/objects.js';
import { ensureStore, type Store } from '../git/repository.js';

/* Text that stays on this machine, under its digest. Events hold only the digest. */

export type KeptKind = 'packets' | 'replies' | 'revisions';

export function keptPath(store: Store, kind: KeptKind, digest: string): string {
  return join(store.commonDir, 'gainsay', kind, digest.replace(/^.*:/, '').replace(/[^0-9a-f]/g, ''));
}

export function keep(store: Store, kind: KeptKind, text: string): string {
  const digest = sha256(text);
  const path = keptPath(store, kind, digest);
  if (existsSync(path)) utimesSync(path, new Date(), new Date());
  else {
    ensureStore(store);
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text, { fsync: false });
  }
  return digest;
}

/** Null if it was never on this machine, or is no longer. */
export function readKept(store: Store, kind: KeptKind, digest: string): string | null {
  const path = keptPath(store, kind, digest);
  return /[0-9a-f]{64}$/.test(path) && existsSync(path) ? readFileSync(path, 'utf8') : null;
}

/** Whether this revision's bytes are on this machine. */
export function isRetained(store: Store, subject: Subject): boolean {
  if (subject.kind !== 'change') return existsSync(keptPath(store, 'revisions', subject.digest));
  const trees = new Set([subject.old_tree, subject.new_tree]);
  return sizesOf(store, [...trees]).size === trees.size;
}
