import * as z from 'zod';
import type { Store } from '../git/repository.js';
import { listTree } from '../git/trees.js';
import { type Alteration, type FileBlob, filterIntact, listAlterations, withContents } from './history.js';
import {
  eventFiles,
  eventPath,
  folderKey,
  indexedEvent,
  isEventPath,
  isIntact,
  MARKER_CONTENT,
  parseJson,
  QUARANTINE_SUFFIX,
  readEventFile,
} from './layout.js';
import type { Tip } from './view.js';

export interface DamagedFile {
  path: string;
  kind: 'edited' | 'removed' | 'unreadable';
  /** The commits that did it. None, if the history was rewritten or the file was never sound. */
  commits: string[];
  /** The case whose folder it is in, if any event there can say. */
  case: string | null;
  /** The file as it was written, if that can be had. */
  original: { blob: string } | { content: string } | null;
}

export interface Audit {
  /** How many events are sound. */
  events: number;
  /** The paths of those that need a later Gainsay. */
  newer: string[];
  /** The paths of events that were given up, and of which no sound copy has turned up. */
  quarantined: string[];
  /** What no repair has yet dealt with. */
  faults: DamagedFile[];
}

const repairSchema = z.object({ repaired: z.array(z.object({ path: z.string(), commits: z.array(z.string()) })) });

/** What the tips hold between them. */
interface Survey {
  /** Blobs by path. */
  sound: Map<string, string>;
  unsound: Map<string, DamagedFile['kind']>;
  /** Paths that a sound file says must exist. */
  awaited: Set<string>;
  /** For each path that a repair has dealt with, the commits that it knew of. */
  repaired: Map<string, Set<string>>;
  slugs: Map<string | null, string>;
  newer: string[];
}

/** Checks every file of every tip, and every commit behind them. It only reads. */
export function audit(store: Store, tips: Tip[]): Audit {
  const commits = [...new Set(tips.map(({ commit }) => commit))];
  const { sound, unsound, awaited, repaired, slugs, newer } = survey(store, commits);
  const alterations = listAlterations(store, commits);
  const harmful = filterIntact(
    store,
    alterations.map((one) => ({ ...one, blob: one.old })),
  );
  const originals = new Map([...harmful.map(({ path, old }) => [path, old] as const), ...sound]);
  const isGivenUp = (path: string): boolean => !originals.has(path) && sound.has(path + QUARANTINE_SUFFIX);

  const faults = new Map<string, DamagedFile>();
  const note = (path: string, kind: DamagedFile['kind']): DamagedFile => {
    const blob = originals.get(path);
    const original = blob ? { blob } : indexedEvent(path) ? { content: MARKER_CONTENT } : null;
    const fault = faults.get(path) ?? {
      path,
      kind,
      commits: [],
      case: slugs.get(findFolderKey(path)) ?? null,
      original,
    };
    faults.set(path, fault);
    return fault;
  };
  for (const { path, commit, kind } of harmsAmong(store, harmful)) {
    if (!repaired.get(path)?.has(commit)) note(path, kind).commits.push(commit);
  }
  for (const [path, kind] of unsound) if (sound.has(path) ? !repaired.has(path) : !isGivenUp(path)) note(path, kind);
  for (const path of [...awaited, ...originals.keys()]) if (!sound.has(path) && !isGivenUp(path)) note(path, 'removed');
  // A merge mends a copy that a forced push brought, and is then the only trace of it.
  for (const { path, new: now } of alterations) {
    if (isEventPath(path) && now === sound.get(path) && !repaired.has(path)) note(path, 'edited');
  }

  const marked = [...sound.keys()].filter((path) => path.endsWith(QUARANTINE_SUFFIX));
  return {
    events: [...sound.keys()].filter(isEventPath).length,
    newer,
    quarantined: marked.map((path) => path.slice(0, -QUARANTINE_SUFFIX.length)).filter(isGivenUp),
    faults: [...faults.values()].sort((a, b) => (a.path < b.path ? -1 : 1)),
  };
}

function survey(store: Store, commits: string[]): Survey {
  const found: Survey = {
    sound: new Map(),
    unsound: new Map(),
    awaited: new Set(),
    repaired: new Map(),
    slugs: new Map(),
    newer: [],
  };
  const files = new Map<string, FileBlob>();
  for (const commit of commits) {
    for (const [path, { id: blob }] of listTree(store, commit)) {
      const entry = indexedEvent(path);
      if (entry) {
        found.sound.set(path, blob);
        found.awaited.add(eventPath(entry.key, entry.id));
      } else if (folderKey(path) || path.startsWith('repairs/')) files.set(`${blob} ${path}`, { path, blob });
    }
  }
  for (const [file, content] of withContents(store, [...files.values()])) {
    if (isEventPath(file.path)) surveyEvent(found, file, content);
    else if (isIntact(file.path, content)) {
      found.sound.set(file.path, file.blob);
      for (const { path, commits: known } of repairSchema.safeParse(parseJson(content)).data?.repaired ?? []) {
        found.repaired.set(path, new Set([...(found.repaired.get(path) ?? []), ...known]));
      }
    }
  }
  return found;
}

function surveyEvent(found: Survey, { path, blob }: FileBlob, content: Buffer): void {
  const file = readEventFile(path, content);
  if (file.state !== 'whole' && file.state !== 'newer') return void found.unsound.set(path, file.state);
  const key = folderKey(path) ?? '';
  const { slug, after } = file.state === 'whole' ? file.event : file.envelope;
  found.sound.set(path, blob);
  found.slugs.set(key, slug);
  for (const id of after) if (/^[0-9a-f]{32}$/.test(id)) found.awaited.add(eventPath(key, id));
  if (file.state === 'newer') found.newer.push(path);
  else for (const entry of eventFiles(file.event, '').slice(1)) found.awaited.add(entry.path);
}

/** What became of files that were sound. A change that leaves one sound, as of its mode, is no harm. */
function harmsAmong(store: Store, alterations: Alteration[]): (Alteration & { kind: DamagedFile['kind'] })[] {
  const harms: ReturnType<typeof harmsAmong> = alterations.flatMap((one) =>
    one.new ? [] : { ...one, kind: 'removed' },
  );
  const edits = alterations.flatMap((one) => (one.new ? { ...one, blob: one.new } : []));
  for (const [edit, content] of withContents(store, edits)) {
    if (isIntact(edit.path, content)) continue;
    const isUnreadable = isEventPath(edit.path) && readEventFile(edit.path, content).state === 'unreadable';
    harms.push({ ...edit, kind: isUnreadable ? 'unreadable' : 'edited' });
  }
  return harms;
}

function findFolderKey(path: string): string | null {
  return folderKey(path) ?? indexedEvent(path)?.key ?? null;
}
