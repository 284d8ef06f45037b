import { slugKey } from '../core/case.js';
import { tryOr } from '../core/errors.js';
import { type Envelope, type Event, type EventBody, FORMAT_VERSION, parseEvent } from '../core/events.js';
import { listIndexedPlaces, type Subject, subjectPlace } from '../core/subject.js';
import { sha256 } from '../core/text.js';

/* The paths and bytes of the ledger's files, as docs/ledger.md gives them. */

export const LEDGER_REF = 'refs/gainsay/ledger';
export const REMOTE_BRANCH = 'gainsay-ledger';

/** Where a remote's ledger is once it has been fetched. */
export function trackingRef(remote: string): string {
  return `refs/remotes/${remote}/${REMOTE_BRANCH}`;
}

/** Beside an event's path, marks that `fsck --repair` could not restore the event. */
export const QUARANTINE_SUFFIX = '.quarantined';

/** What events can be looked up by. */
export type IndexKey = `digest:${string}` | `place:${string}` | `output:${string}` | `settled:${string}`;

/** The key of the file, folder or branch where a subject is. */
export function placeKey(subject: Subject): IndexKey {
  return `place:${subjectPlace(subject)}`;
}

export interface LedgerFile {
  path: string;
  content: string;
}

/** The content of an index entry or a quarantine mark. It is constant, so two clones write identical files. */
export const MARKER_CONTENT = `{"v":${FORMAT_VERSION}}\n`;

function sharded(hash: string): string {
  return `${hash.slice(0, 2)}/${hash.slice(2, 32)}`;
}

/** The folder of every case with one slug, by that slug's key. */
export function caseFolder(key: string): string {
  return `cases/${sharded(key)}`;
}

/** The key of the case folder that a file is in, or null. */
export function folderKey(path: string): string | null {
  return /^cases\/([0-9a-f]{2})\/([0-9a-f]{30})\//.exec(path)?.slice(1).join('') ?? null;
}

export function indexFolder(key: IndexKey): string {
  return `index/${sharded(sha256(key))}`;
}

export function eventId(content: string | Buffer): string {
  return sha256(content).slice(0, 32);
}

export function eventPath(key: string, id: string): string {
  return `${caseFolder(key)}/${id}.json`;
}

/** An index entry is named after its event and that event's folder. */
export function parseIndexName(name: string): { id: string; key: string } | null {
  const [, id, key] = /^([0-9a-f]{32})-([0-9a-f]{32})\.json$/.exec(name) ?? [];
  return id && key ? { id, key } : null;
}

/** The event that an index entry names, or null for any other path. */
export function indexedEvent(path: string): { id: string; key: string } | null {
  return path.startsWith('index/') ? parseIndexName(path.slice(path.lastIndexOf('/') + 1)) : null;
}

export function repairPath(content: string | Buffer): string {
  return `repairs/${eventId(content)}.json`;
}

/** An event's own file, and its entries in the index. */
export function eventFiles(event: Event, content: string): LedgerFile[] {
  const key = slugKey(event.slug);
  return [
    { path: eventPath(key, event.id), content },
    ...indexKeys(event).map((one) => ({
      path: `${indexFolder(one)}/${event.id}-${key}.json`,
      content: MARKER_CONTENT,
    })),
  ];
}

function indexKeys(body: EventBody): IndexKey[] {
  switch (body.type) {
    case 'case.moved':
    case 'round.started':
    case 'verdict.recorded':
      if (!body.subject) return [];
      return [
        `digest:${body.subject.digest}`,
        ...listIndexedPlaces(body.subject).map((place) => `place:${place}` as const),
      ];
    case 'findings.imported':
      return body.about ? [`digest:${body.about.digest}`, `place:${body.about.place}`] : [];
    case 'round.closed':
    case 'finding.answered':
      return (body.settles ?? []).map((path) => `settled:${path}` as const);
    case 'output.rendered':
      return body.digests.map((digest) => `output:${digest}` as const);
    default:
      return [];
  }
}

export type EventFile =
  { state: 'whole'; event: Event } | { state: 'newer'; envelope: Envelope } | { state: 'edited' | 'unreadable' };

/** Reads the file at `path`, whose name must be the hash of its bytes. */
export function readEventFile(path: string, content: Buffer): EventFile {
  const id = eventId(content);
  const { envelope, body } = parseEvent(parseJson(content));
  if (!envelope) return { state: 'unreadable' };
  if (path !== eventPath(slugKey(envelope.slug), id)) return { state: 'edited' };
  return body ? { state: 'whole', event: { ...envelope, ...body, id } } : { state: 'newer', envelope };
}

export function isUsable(file: EventFile | undefined): boolean {
  return file?.state === 'whole' || file?.state === 'newer';
}

/** Whether the path is one that an event would have. Any file in a case's folder is taken for one. */
export function isEventPath(path: string): boolean {
  return folderKey(path) !== null && !path.endsWith(QUARANTINE_SUFFIX);
}

/** Whether this is one of the ledger's files as it was written. Such a file must never change or go. */
export function isIntact(path: string, content: Buffer): boolean {
  if (isEventPath(path)) return isUsable(readEventFile(path, content));
  return folderKey(path) !== null || indexedEvent(path) !== null || path === repairPath(content);
}

export function parseJson(content: Buffer): unknown {
  return tryOr(() => JSON.parse(content.toString()), null);
}
