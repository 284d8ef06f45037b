import { differingPaths, listFiles } from '../../core/subject.js';
import type { Anchor, Placement } from './anchors.js';
import { mergeEdits, trackLines } from './line-tracking.js';
import { emptyListing, type Listing, listingBetween, withinLimit } from './listing.js';
import { type LineLimit, listShownLines } from './revision-content.js';
import type { Absent, Revision, RevisionContent, RevisionReader } from './revisions.js';

/** What the author edited between two revisions. */
export interface Comparison {
  from: number;
  to: number;
  difference: Listing[] | Absent;
  /** Whether the base moved in between. What upstream changed is then left out. */
  isRebased: boolean;
  /** The findings on the edited lines, by label. */
  anchors: Map<string, Anchor>;
}

/** One file's edits. `carry` turns a line of the earlier revision into a line of the listing's old side. */
interface FileEdits {
  listing: Listing;
  earlierPath: string;
  carry?: (line: number) => number | undefined;
}

export function compareRevisions(
  read: RevisionReader,
  [from, to]: [Revision, Revision],
  place: (revision: Revision) => Map<string, Placement>,
  limit: LineLimit,
): Comparison {
  const [a, b] = [from.subject, to.subject];
  const isRebased = a.kind === 'change' && b.kind === 'change' && a.base !== b.base;
  const compared = { from: from.number, to: to.number, isRebased, anchors: new Map() };
  const [before, after] = [read(from), read(to)];
  if ('why' in before) return { ...compared, difference: before };
  if ('why' in after) return { ...compared, difference: after };
  if ((a.kind === 'change') !== (b.kind === 'change'))
    return { ...compared, difference: { why: 'One of these revisions is a document and the other is a change.' } };
  const files =
    a.kind === 'change' && b.kind === 'change'
      ? compareChanges(before, after, differingPaths(a, b))
      : compareDocuments(before, after);
  const listings = files.map(({ listing }) => listing);
  const difference = withinLimit(listings, limit.lines, () => [], limit.whole);
  return { ...compared, difference, anchors: anchorInEdits(files, difference, place(from), place(to)) };
}

function compareDocuments(before: RevisionContent, after: RevisionContent): FileEdits[] {
  const [earlier, later] = [listFiles(before.subject), listFiles(after.subject)];
  const readText = ({ snapshot }: RevisionContent, paths: string[], path: string): string =>
    (paths.includes(path) && snapshot.read(path)) || '';
  // A document that is reviewed alone is the same document under any name.
  const isSingle = earlier.length === 1 && later.length === 1;
  return [...new Set(isSingle ? later : [...later, ...earlier])].flatMap((path) => {
    const earlierPath = (isSingle && earlier[0]) || path;
    const listing = listingBetween(path, readText(before, earlier, earlierPath), readText(after, later, path));
    return listing.hunks.length > 0 ? { listing, earlierPath } : [];
  });
}

function compareChanges(before: RevisionContent, after: RevisionContent, paths: string[]): FileEdits[] {
  const hidden = new Map([...before.leftOut, ...after.leftOut].map(({ path, reason }) => [path, reason]));
  const [readBefore, readAfter] = [makeSideReader(before), makeSideReader(after)];
  return paths.flatMap((path): FileEdits | [] => {
    const onlyNote = (note: string): FileEdits => ({ listing: emptyListing(path, note), earlierPath: path });
    if (hidden.has(path)) return onlyNote(`not shown: ${hidden.get(path)}`);
    const [earlier, later] = [readBefore(path), readAfter(path)];
    if (earlier.base === later.base) {
      const listing = listingBetween(path, earlier.text, later.text);
      return listing.hunks.length > 0 ? { listing, earlierPath: path } : onlyNote('its mode or binary content differs');
    }
    // Upstream changed this file too. Its edits are put on both sides, so that only the author's show.
    const [closest] = mergeEdits(earlier.base, earlier.text, later.base)
      .map((rebased) => ({ rebased, listing: listingBetween(path, rebased, later.text) }))
      .sort((a, b) => a.listing.added + a.listing.removed - b.listing.added - b.listing.removed);
    if (!closest) return onlyNote("too far apart to tell the author's edits from upstream's");
    if (closest.listing.hunks.length === 0) return [];
    const tracker = trackLines(earlier.text, closest.rebased);
    return { listing: closest.listing, earlierPath: path, carry: (line) => tracker?.follow(line)?.line };
  });
}

/** Reads a file as a revision has it, and as its base does. A renamed file's base is under its old path. */
function makeSideReader({
  snapshot,
  subject,
  renames,
}: RevisionContent): (path: string) => { base: string; text: string } {
  const changed = new Set(listFiles(subject));
  const oldPaths = new Map([...renames].map(([old, now]) => [now, old]));
  return (path) => {
    const text = snapshot.read(path) ?? '';
    return { text, base: changed.has(path) ? (snapshot.readOld?.(oldPaths.get(path) ?? path) ?? '') : text };
  };
}

/** A finding goes on the line that the edit removed or rewrote, or else on the line that the edit added. */
function anchorInEdits(
  files: FileEdits[],
  listings: Listing[],
  before: Map<string, Placement>,
  after: Map<string, Placement>,
): Map<string, Anchor> {
  const findLine = listShownLines(listings);
  const byEarlierPath = new Map(files.map((file) => [file.earlierPath, file]));
  const anchors = new Map<string, Anchor>();
  for (const [id, place] of after)
    if (place !== 'gone' && place.side === 'new' && findLine(place)?.kind === 'added') anchors.set(id, place);
  for (const [id, place] of before) {
    const file = place !== 'gone' && place.side === 'new' && byEarlierPath.get(place.path);
    if (!file) continue;
    const line = file.carry ? file.carry(place.line) : place.line;
    const anchor: Anchor = { ...place, path: file.listing.path, side: 'old', line: line ?? 0 };
    if (findLine(anchor)?.kind === 'removed' && !place.isRewritten) anchors.set(id, anchor);
  }
  return anchors;
}
