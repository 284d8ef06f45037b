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
  /** The commits that did it. None, if the history was rewritten or the file was never intact. */
  commits: string[];
  /** The case whose folder it is in, if any event there can say. */
  case: string | null;
  /** The file as it was written, if that can be had. */
  original: { blob: string } | { content: string } | null;
}

export interface Audit {
  /** How many events are intact. */
  events: number;
  /** The paths of those that need a later Gainsay. */
  newer: string[];
  /** The paths of events that were given up, and of which no intact copy has turned up. */
  quarantined: string[];
  /** What no repair has yet dealt with. */
  faults: DamagedFile[];
}

type DamagingAlteration = Alteration & Pick<DamagedFile, 'kind'>;

const repairSchema = z.object({ repaired: z.array(z.object({ path: z.string(), commits: z.array(z.string()) })) });

/** What the tips hold between them. */
interface LedgerContents {
  /** Blobs by path. */
  intact: Map<string, string>;
  broken: Map<string, DamagedFile['kind']>;
  /** Paths that a intact file says must exist. */
  referenced: Set<string>;
  /** For each path that a repair has dealt with, the commits that it knew of. */
  repaired: Map<string, Set<string>>;
  slugs: Map<string | null, string>;
  newer: string[];
}

/** Checks every file of every tip, and every commit behind them. It only reads. */
export function audit(store: Store, tips: Tip[]): Audit {
  const commits = [...new Set(tips.map(({ commit }) => commit))];
  const files = commits.flatMap((commit) => [...listTree(store, commit)].map(([path, { id }]) => ({ path, blob: id })));
  const { intact, broken, referenced, repaired, slugs, newer } = readContents(store, files);
  const alterations = listAlterations(store, commits);
  const oldVersions = alterations.map((one) => ({ ...one, blob: one.old }));
  const ofIntactFiles = filterIntact(store, oldVersions);
  const originals = new Map([...ofIntactFiles.map(({ path, old }) => [path, old] as const), ...intact]);
  const isQuarantined = (path: string): boolean => !originals.has(path) && intact.has(path + QUARANTINE_SUFFIX);

  const faults = new Map<string, DamagedFile>();
  const note = (path: string, kind: DamagedFile['kind']): DamagedFile => {
    const blob = originals.get(path);
    const original = blob ? { blob } : indexedEvent(path) ? { content: MARKER_CONTENT } : null;
    const slug = slugs.get(folderKey(path) ?? indexedEvent(path)?.key ?? null) ?? null;
    const fault = faults.get(path) ?? { path, kind, commits: [], case: slug, original };
    faults.set(path, fault);
    return fault;
  };
  for (const { path, commit, kind } of filterDamaging(store, ofIntactFiles)) {
    if (!repaired.get(path)?.has(commit)) note(path, kind).commits.push(commit);
  }
  for (const [path, kind] of broken)
    if (intact.has(path) ? !repaired.has(path) : !isQuarantined(path)) note(path, kind);
  for (const path of [...referenced, ...originals.keys()])
    if (!intact.has(path) && !isQuarantined(path)) note(path, 'removed');
  // When a forced push brings a damaged copy, the merge that restores it is the only trace of the damage.
  for (const { path, new: now } of alterations) {
    if (isEventPath(path) && now === intact.get(path) && !repaired.has(path)) note(path, 'edited');
  }

  const marked = [...intact.keys()].filter((path) => path.endsWith(QUARANTINE_SUFFIX));
  return {
    events: [...intact.keys()].filter(isEventPath).length,
    newer,
    quarantined: marked.map((path) => path.slice(0, -QUARANTINE_SUFFIX.length)).filter(isQuarantined),
    faults: [...faults.values()].sort((a, b) => (a.path < b.path ? -1 : 1)),
  };
}

export function readContents(store: Store, listed: FileBlob[]): LedgerContents {
  const found: LedgerContents = {
    intact: new Map(),
    broken: new Map(),
    referenced: new Set(),
    repaired: new Map(),
    slugs: new Map(),
    newer: [],
  };
  const files = new Map<string, FileBlob>();
  for (const { path, blob } of listed) {
    const entry = indexedEvent(path);
    if (entry) {
      found.intact.set(path, blob);
      found.referenced.add(eventPath(entry.key, entry.id));
    } else if (folderKey(path) || path.startsWith('repairs/')) files.set(`${blob} ${path}`, { path, blob });
  }
  for (const [file, content] of withContents(store, [...files.values()])) {
    if (isEventPath(file.path)) addEvent(found, file, content);
    else if (isIntact(file.path, content)) {
      found.intact.set(file.path, file.blob);
      for (const { path, commits: known } of repairSchema.safeParse(parseJson(content)).data?.repaired ?? []) {
        found.repaired.set(path, new Set([...(found.repaired.get(path) ?? []), ...known]));
      }
    }
  }
  return found;
}

function addEvent(found: LedgerContents, { path, blob }: FileBlob, content: Buffer): void {
  const file = readEventFile(path, content);
  if (file.state !== 'whole' && file.state !== 'newer') return void found.broken.set(path, file.state);
  const key = folderKey(path) ?? '';
  const { slug, after } = file.state === 'whole' ? file.event : file.envelope;
  found.intact.set(path, blob);
  found.slugs.set(key, slug);
  for (const id of after) if (/^[0-9a-f]{32}$/.test(id)) found.referenced.add(eventPath(key, id));
  if (file.state === 'newer') found.newer.push(path);
  else for (const entry of eventFiles(file.event, '').slice(1)) found.referenced.add(entry.path);
}

/** The alterations that damaged a file. One that leaves it intact, such as a change of mode, is left out. */
function filterDamaging(store: Store, alterations: Alteration[]): DamagingAlteration[] {
  const damaging = alterations
    .filter((one) => !one.new)
    .map((one): DamagingAlteration => ({ ...one, kind: 'removed' }));
  const edits = alterations.flatMap((one) => (one.new ? { ...one, blob: one.new } : []));
  for (const [edit, content] of withContents(store, edits)) {
    if (isIntact(edit.path, content)) continue;
    const isUnreadable = isEventPath(edit.path) && readEventFile(edit.path, content).state === 'unreadable';
    damaging.push({ ...edit, kind: isUnreadable ? 'unreadable' : 'edited' });
  }
  return damaging;
}
