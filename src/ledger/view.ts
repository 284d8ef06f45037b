import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { type Case, type CaseName, slugKey } from '../core/case.js';
import { type CaseBrief, summarizeCase } from '../core/case-brief.js';
import { gitText } from '../git/git.js';
import { readObjects } from '../git/objects.js';
import type { Store } from '../git/repository.js';
import { listTree } from '../git/trees.js';
import { type ListedEvents, recallBriefs } from './briefs.js';
import { casesInFolder, type FileCopy } from './folder.js';
import {
  caseFolder,
  eventPath,
  folderKey,
  type IndexKey,
  indexedEvent,
  indexFolder,
  LEDGER_REF,
  parseIndexName,
  trackingRef,
} from './layout.js';
import { openTips } from './tip-files.js';

export interface Tip {
  ref: string;
  commit: string;
}

/** The ledger at one moment: the union of the local one and every fetched one. */
export interface LedgerView {
  /** The local tip, if there is one, comes first. */
  tips: Tip[];
  /** The cases with this slug: one, unless two clones opened different ones offline. */
  named(slug: string): Case[];
  /** The cases that have an event under this key. Those whose briefs fail `isWanted` may be left out, unread. */
  indexed(key: IndexKey, isWanted?: (brief: CaseBrief) => boolean): Case[];
  /** The same cases in brief, the latest first. */
  briefs(key: IndexKey): CaseBrief[];
  /** The latest of them whose brief passes `test`. */
  latest(key: IndexKey, test?: (brief: CaseBrief) => boolean): Case | undefined;
  /** Fetches these keys' entries in one call to git, ahead of their look-ups. */
  prefetch(keys: IndexKey[]): void;
  /** The `count` cases that last had an event under any of these keys. No other case is read. */
  latestIndexed(keys: IndexKey[], count: number): Case[];
  all(): Case[];
  /** Which of these digests are of text that Gainsay wrote. */
  rendered(digests: string[]): Set<string>;
  /** Every tip's copy of every file in a slug's folder. */
  copies(slug: string): FileCopy[];
}

export function listTips(store: Store): Tip[] {
  if (!existsSync(store.commonDir)) return [];
  const format = '--format=%(refname) %(objectname)';
  const listed = gitText(store, ['for-each-ref', format, LEDGER_REF, trackingRef('*')]);
  return [...listed.matchAll(/^(\S+) (\S+)$/gm)].map(([, ref = '', commit = '']) => ({ ref, commit }));
}

/** With up to this many cases under a key, reading them all is as quick as recalling their briefs. */
const FEW_CASES = 8;

const latestViews = new WeakMap<Store, LedgerView>();

/** The ledger as it is now. Until a tip moves, this gives the same view, so no case is fetched from git twice. */
export function viewLedger(store: Store, tips: Tip[] = listTips(store)): LedgerView {
  const latest = latestViews.get(store);
  const view = latest && isDeepStrictEqual(latest.tips, tips) ? latest : openView(store, tips);
  latestViews.set(store, view);
  return view;
}

function openView(store: Store, tips: Tip[]): LedgerView {
  const commits = [...new Set(tips.map(({ commit }) => commit))];
  const { list, read } = openTips(store, commits);
  const indexes = new Map<IndexKey, ListedEvents>();
  const replayed = new Map<string, { team: Store['team']; cases: Case[] }>();
  const recalled = new Map<IndexKey, { team: Store['team']; briefs: CaseBrief[][] }>();

  function casesIn(keys: string[], expected: { id: string; key: string }[] = []): Case[] {
    const copies = read(keys.map(caseFolder));
    const ids = new Map(keys.map((key) => [key, new Set<string>()]));
    for (const { key, id } of expected) ids.get(key)?.add(id);
    return keys.flatMap((key, at) => casesInFolder(store, key, copies[at] ?? [], ids.get(key) ?? new Set()));
  }

  function readIndex(key: IndexKey): ListedEvents {
    const known = indexes.get(key);
    if (known) return known;
    const index: ListedEvents = new Map();
    for (const { name } of list([indexFolder(key)])[0] ?? []) {
      const entry = parseIndexName(name);
      if (entry) index.set(entry.key, (index.get(entry.key) ?? new Set<string>()).add(entry.id));
    }
    indexes.set(key, index);
    return index;
  }

  /** For each of these folders, its cases that have an event in the index, or may have had one. */
  function readListed(index: ListedEvents, keys: string[]): Case[][] {
    const copies = read(keys.map(caseFolder));
    return keys.map((key, at) => {
      const ids = index.get(key) ?? new Set<string>();
      // Each file of a reviewed folder lists the same events, and there can be hundreds.
      const name = [key, ...ids].join(' ');
      const earlier = replayed.get(name);
      if (earlier && earlier.team === store.team) return earlier.cases;
      const cases = casesInFolder(store, key, copies[at] ?? [], ids).filter(
        ({ events, problems, losses }) => problems.length > 0 || [...events, ...losses].some(({ id }) => ids.has(id)),
      );
      replayed.set(name, { team: store.team, cases });
      return cases;
    });
  }

  /** For each folder in the index, in its order, the briefs of its cases. */
  function readBriefs(key: IndexKey, index: ListedEvents): CaseBrief[][] {
    const summarize = (keys: string[]): CaseBrief[][] => readListed(index, keys).map((some) => some.map(summarizeCase));
    if (index.size <= FEW_CASES) return summarize([...index.keys()]);
    const earlier = recalled.get(key);
    if (earlier && earlier.team === store.team) return earlier.briefs;
    const briefs = recallBriefs(store, key, index, { list, summarize });
    recalled.set(key, { team: store.team, briefs });
    return briefs;
  }

  const view: LedgerView = {
    tips,
    named(slug) {
      const key = slugKey(slug);
      // If all of a case's events are damaged, its slug is unknown. Use the one that was asked for.
      return casesIn([key]).map((kase) => (kase.slug === key ? { ...kase, slug, label: slug } : kase));
    },
    indexed(key, isWanted) {
      const index = readIndex(key);
      const briefs = isWanted && index.size > FEW_CASES ? readBriefs(key, index) : null;
      const keys = [...index.keys()].filter((_, at) => !isWanted || (briefs?.[at]?.some(isWanted) ?? true));
      return readListed(index, keys).flat();
    },
    briefs: (key) =>
      readBriefs(key, readIndex(key))
        .flat()
        .sort((a, b) => Number(a.lastActivity < b.lastActivity) - Number(a.lastActivity > b.lastActivity)),
    latest(key, test = () => true) {
      const brief = view.briefs(key).find(test);
      const isIt = ({ id, slug }: CaseName): boolean => id === brief?.id && slug === brief.slug;
      return brief && view.indexed(key, isIt).find(isIt);
    },
    prefetch(keys) {
      list(keys.map(indexFolder));
    },
    latestIndexed(keys, count) {
      const entries = list(keys.map(indexFolder))
        .flat()
        .flatMap(({ name, commit }) => {
          const entry = parseIndexName(name);
          return entry ? { key: entry.key, name: `${commit}:${eventPath(entry.key, entry.id)}` } : [];
        });
      const names = entries.map(({ name }) => name);
      const events = names.length > count ? readObjects(store, names) : [];
      const latest = entries
        .map(({ key }, at) => ({ key, date: /"at":"([^"]*)"/.exec(events[at]?.content.toString() ?? '')?.[1] ?? '' }))
        .sort((a, b) => b.date.localeCompare(a.date));
      return casesIn([...new Set(latest.map(({ key }) => key))].slice(0, count));
    },
    all() {
      const paths = commits.flatMap((commit) => [...listTree(store, commit).keys()]);
      const entries = paths.flatMap((path) => indexedEvent(path) ?? []);
      return casesIn([...new Set(paths.flatMap((path) => folderKey(path) ?? []))], entries);
    },
    rendered(digests) {
      const entries = list(digests.map((digest) => indexFolder(`output:${digest}`)));
      const listed = digests.filter((_, at) => entries[at]?.length);
      if (!store.team?.signers) return new Set(listed);
      // Such text is left out of every subject, so an unsigned event could hide anything from the gate.
      const keys = new Set(entries.flat().flatMap(({ name }) => parseIndexName(name)?.key ?? []));
      const events = casesIn([...keys]).flatMap((kase) => kase.events);
      const signed = new Set(
        events.flatMap((one) => (one.type === 'output.rendered' && one.signer ? one.digests : [])),
      );
      return new Set(listed.filter((digest) => signed.has(digest)));
    },
    copies: (slug) => read([caseFolder(slugKey(slug))]).flat(),
  };
  return view;
}
