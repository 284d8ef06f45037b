import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { listDocuments, type Subject } from '../core/subject.js';
import { sha256 } from '../core/text.js';
import { maskCredentials } from '../credentials/mask.js';
import { readSizes } from '../git/objects.js';
import { findUnfetched } from '../git/partial-clone.js';
import { ensureStore, localPath, type Store } from '../git/repository.js';
import { saveFile } from './whole-file.js';

/* Text that stays on this machine, under its digest. Events hold only the digest. */

export type KeptKind = 'packets' | 'replies' | 'revisions';

const DAY_MS = 24 * 60 * 60 * 1000;

export function keptPath(store: Store, kind: KeptKind, digest: string): string {
  return localPath(store, kind, digest.replace(/^.*:/, '').replace(/[^0-9a-f]/g, ''));
}

/** Where the clone that started a run keeps its author, reviewers and checks. */
export function runSettingsPath(store: Store, run: string): string {
  return localPath(store, 'runs', `${run}.json`);
}

/** Gives the digest of the real text. What is kept under it has its credentials masked. */
export function keep(store: Store, kind: KeptKind, text: string): string {
  const digest = sha256(text);
  const path = keptPath(store, kind, digest);
  if (existsSync(path)) utimesSync(path, new Date(), new Date());
  else {
    ensureStore(store);
    // Packets and replies come many to a round, and `expireKept` clears their folders.
    saveFile(path, maskCredentials(text), { flush: false, sweep: kind === 'revisions' });
  }
  return digest;
}

/** Null if it was never on this machine, or is no longer. */
export function readKept(store: Store, kind: KeptKind, digest: string): string | null {
  const path = keptPath(store, kind, digest);
  return /[0-9a-f]{64}$/.test(path) && existsSync(path) ? readFileSync(path, 'utf8') : null;
}

/** Removes the packets and raw replies that no round has used for `days`. Revisions stay: the gate compares with them. */
export function expireKept(store: Store, days: number): void {
  const oldest = Date.now() - days * DAY_MS;
  for (const folder of [localPath(store, 'packets'), localPath(store, 'replies')].filter(existsSync)) {
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      const used = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? oldest;
      if (used < oldest) rmSync(path, { force: true });
    }
  }
}

/** Whether this revision's bytes are on this machine. */
export function isRetained(store: Store, subject: Subject): boolean {
  if (subject.kind !== 'change')
    return listDocuments(subject).every(({ digest }) => existsSync(keptPath(store, 'revisions', digest)));
  const trees = new Set([subject.old_tree, subject.new_tree]);
  return findUnfetched(store, [...trees]).size === 0 && readSizes(store, [...trees]).size === trees.size;
}
