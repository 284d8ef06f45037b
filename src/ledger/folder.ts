import { posix } from 'node:path';
import type { Case, Loss, UnusableEvent } from '../core/case.js';
import type { Envelope, Event } from '../core/events.js';
import { suffixClashes } from '../core/labels.js';
import { replay } from '../core/replay.js';
import type { Store } from '../git/repository.js';
import { type EventFile, eventPath, isUsable, QUARANTINE_SUFFIX, readEventFile } from './layout.js';
import { checkSignature } from './signatures.js';

/** One tip's copy of a file. */
export interface FileCopy {
  path: string;
  commit: string;
  content: Buffer;
}

/**
 * The cases in one slug's folder. `expected` are ids that the index says are there. A file that is damaged in every
 * tip cannot be assigned to one case, so it counts against each case in the folder.
 */
export function casesInFolder(store: Store, key: string, copies: FileCopy[], expected: Set<string>): Case[] {
  const files = bestCopies(store, copies);
  const quarantined = new Set(copies.map(({ path }) => path).filter((path) => path.endsWith(QUARANTINE_SUFFIX)));
  const damage: UnusableEvent[] = [];
  const damaged = (path: string, what: string): void => {
    if (quarantined.has(path + QUARANTINE_SUFFIX)) return;
    damage.push({ kind: 'damaged', path, message: `The event ${path} ${what}. Run "gainsay fsck --repair".` });
  };
  const cases = new Map<string, { slug: string; events: Event[]; problems: UnusableEvent[] }>();
  const referenced = new Set(expected);
  const entryFor = (envelope: Envelope): { events: Event[]; problems: UnusableEvent[] } => {
    const found = cases.get(envelope.case) ?? { slug: envelope.slug, events: [], problems: [] };
    cases.set(envelope.case, found);
    for (const id of envelope.after) referenced.add(id);
    return found;
  };

  for (const [path, file] of files) {
    if (file.state === 'whole') entryFor(file.event).events.push(file.event);
    else if (file.state === 'newer') {
      const message = `The event ${path} was written by a later Gainsay. Upgrade to read it.`;
      entryFor(file.envelope).problems.push({ kind: 'newer', path, message });
    } else damaged(path, file.state === 'edited' ? 'was edited' : 'is unreadable');
  }
  let losses: Loss[] = [];
  for (const id of referenced) {
    const path = eventPath(key, id);
    const file = files.get(path);
    if (!file) damaged(path, 'was removed');
    if (!isUsable(file) && quarantined.has(path + QUARANTINE_SUFFIX)) losses.push({ id, listed: expected.has(id) });
  }
  if (store.team?.signers) {
    // Anyone can write a mark and remove the index entries, so only a person's signed approval gets past one.
    const lost = [...quarantined].map((mark) => mark.slice(0, -QUARANTINE_SUFFIX.length));
    losses = lost
      .filter((path) => !isUsable(files.get(path)))
      .map((path) => ({ id: posix.basename(path, '.json'), listed: true }));
  }
  if (cases.size === 0 && damage.length + losses.length > 0) cases.set(key, { slug: key, events: [], problems: [] });

  const replayed = [...cases]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([id, { slug, events, problems }]) => ({ ...replay({ id, slug }, events, [...problems, ...damage]), losses }));
  suffixClashes(replayed);
  return replayed;
}

/** For each path, an intact copy if any tip has one. */
function bestCopies(store: Store, copies: FileCopy[]): Map<string, EventFile> {
  const files = new Map<string, EventFile>();
  for (const { path, content } of copies) {
    if (isUsable(files.get(path)) || path.endsWith(QUARANTINE_SUFFIX)) continue;
    const file = readEventFile(path, content);
    files.set(path, file.state === 'whole' ? { ...file, event: checkSignature(store, file.event, content) } : file);
  }
  return files;
}
