import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { CaseBrief } from '../core/case-brief.js';
import { tryOr } from '../core/errors.js';
import { sha256 } from '../core/text.js';
import { localPath, type Store } from '../git/repository.js';
import { caseFolder, type IndexKey } from './layout.js';
import { stampSigners } from './signatures.js';
import { saveFile } from './whole-file.js';

/*
 * A trunk gathers a case for every piece of work that was done on it. So that they need not all be read for each
 * command, their briefs are noted beside the ledger. The notes are never synced, and deleting them loses nothing.
 */

/** What the index lists under one key: for the key of each folder of cases, the ids of events in it. */
export type ListedEvents = Map<string, Set<string>>;

interface FolderReader {
  /** The entries of each path, across all tips. */
  list(paths: string[]): { name: string; id: string }[][];
  /** Reads the folders, and gives the briefs of each one's cases. */
  summarize(folderKeys: string[]): CaseBrief[][];
}

interface Notes {
  /** A brief also depends on Gainsay's rules, and on whose signatures are good. */
  version: string;
  /** By the stamp of their folder. */
  briefs: Record<string, CaseBrief[]>;
}

/** For each folder in the index, the briefs of its cases. Only the folders that changed since they were noted are read. */
export function recallBriefs(
  store: Store,
  key: IndexKey,
  index: ListedEvents,
  { list, summarize }: FolderReader,
): CaseBrief[][] {
  const file = localPath(store, 'briefs', `${sha256(key)}.json`);
  const signers = store.team?.signers;
  const version = `${GAINSAY_VERSION} ${signers ? stampSigners(signers) : ''}`;
  const notes = tryOr((): Notes => JSON.parse(readFileSync(file, 'utf8')), null);
  const noted = notes?.version === version ? notes.briefs : {};
  const folders = stampFolders(index, list);
  const unknown = folders.filter(({ stamp }) => !noted[stamp]);
  const read = summarize(unknown.map((folder) => folder.key));
  for (const [at, { stamp }] of unknown.entries()) noted[stamp] = read[at] ?? [];

  const current = folders.map(({ stamp }): [string, CaseBrief[]] => [stamp, noted[stamp] ?? []]);
  const latest: Notes = { version, briefs: Object.fromEntries(current) };
  // In a read-only repository the cases are simply read again next time.
  if (unknown.length > 0) tryOr(() => saveFile(file, JSON.stringify(latest), { flush: false }), null);
  return current.map(([, briefs]) => briefs);
}

/** A stamp changes whenever the folder does in any tip, or what the index lists of it. */
function stampFolders(index: ListedEvents, list: FolderReader['list']): { key: string; stamp: string }[] {
  // A folder's id stands for every byte in it. Its parent gives that id, and there are at most 256 parents.
  const parents = [...new Set([...index.keys()].map((key) => posix.dirname(caseFolder(key))))];
  const trees = new Map<string, Set<string>>();
  for (const [at, entries] of list(parents).entries()) {
    for (const { name, id } of entries) {
      const path = `${parents[at]}/${name}`;
      trees.set(path, (trees.get(path) ?? new Set<string>()).add(id));
    }
  }
  return [...index].map(([key, ids]) => ({
    key,
    stamp: [key, ...(trees.get(caseFolder(key)) ?? []), ...ids].join(' '),
  }));
}
