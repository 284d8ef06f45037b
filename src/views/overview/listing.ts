import { structuredPatch } from 'diff';
import parseDiff from 'parse-diff';
import { MAX_EDITS } from '../../core/text.js';

/* Files and diffs as numbered lines. */

export interface Line {
  kind: 'same' | 'added' | 'removed';
  old: number | null;
  new: number | null;
  text: string;
}

export interface Listing {
  path: string;
  /** Facts about the file, such as that it is new. */
  notes: string[];
  added: number;
  removed: number;
  hunks: Line[][];
  /** Whether lines were left out to keep the page within its limit. */
  isCut?: boolean;
}

/** A line of one side of a listing. */
export interface SideLine {
  side: 'old' | 'new';
  line: number;
}

const CONTEXT = 3;
/** Not even a file that the reader asks to see whole gets more lines than this. */
export const MAX_WHOLE_LINES = 200_000;

export function listingOfText(path: string, text: string): Listing {
  const lines = splitLines(text).map((one, at): Line => ({ kind: 'same', old: null, new: at + 1, text: one }));
  return buildListing(path, [], [lines]);
}

/** `patch` is git's for one file. */
export function listingOfPatch(path: string, patch: string): Listing {
  const header = patch.split(/^@@/m, 1)[0] ?? '';
  const from = /^rename from (.*)/m.exec(header)?.[1];
  const mode = /^new mode (\d+)/m.exec(header)?.[1];
  const notes = [
    /^new file/m.test(header) && 'new',
    /^deleted file/m.test(header) && 'deleted',
    from && `renamed from ${from}`,
    mode && `mode is now ${mode}`,
    /^Binary files/m.test(header) && 'binary',
  ].filter((note) => typeof note === 'string');
  const hunks = parseDiff(patch)
    .flatMap(({ chunks }) => chunks)
    .map((chunk) => numbered({ ...chunk, lines: chunk.changes.map(({ content }) => content) }));
  return buildListing(path, notes, hunks);
}

export function listingBetween(path: string, before: string, after: string): Listing {
  const patch = structuredPatch('', '', before, after, '', '', { context: CONTEXT, maxEditLength: MAX_EDITS });
  if (patch) return buildListing(path, [], patch.hunks.map(numbered));
  const lines = [...splitLines(before).map((text) => `-${text}`), ...splitLines(after).map((text) => `+${text}`)];
  return buildListing(path, ['too far apart to align'], [numbered({ oldStart: 1, newStart: 1, lines })]);
}

export function emptyListing(path: string, note: string): Listing {
  return buildListing(path, [note], []);
}

/** The listing with the surroundings of each of these lines of `text`, where its hunks lack them. */
export function withExcerpts(listing: Listing, text: string, cited: number[]): Listing {
  const shown = new Set(listing.hunks.flat().map((line) => line.new));
  const wanted = new Set(cited.filter((line) => !shown.has(line)).flatMap(surroundings));
  if (wanted.size === 0) return listing;
  const whole = listingOfText(listing.path, text).hunks.flat();
  const excerpts = groupLines(whole, (line) => wanted.has(line.new ?? 0) && !shown.has(line.new));
  const start = (hunk: Line[]): number => hunk.find((line) => line.new !== null)?.new ?? 0;
  return { ...listing, hunks: [...listing.hunks, ...excerpts].sort((a, b) => start(a) - start(b)) };
}

/**
 * At most `limit` lines in all, apart from `wholeFile`. The smallest files get the room first, so that a huge one
 * starves no other. Past its room, a file keeps only the surroundings of its `spots`.
 */
export function withinLimit(
  listings: Listing[],
  limit: number,
  spots: (path: string) => SideLine[],
  wholeFile?: string,
): Listing[] {
  const countLines = ({ hunks }: Listing): number => hunks.reduce((count, hunk) => count + hunk.length, 0);
  const rooms = new Map<Listing, number>();
  let left = limit;
  for (const listing of listings.toSorted((a, b) => countLines(a) - countLines(b))) {
    rooms.set(listing, listing.path === wholeFile ? MAX_WHOLE_LINES : left);
    if (listing.path !== wholeFile) left = Math.max(0, left - countLines(listing));
  }
  return listings.map((listing) => {
    const room = rooms.get(listing) ?? 0;
    if (countLines(listing) <= room) return listing;
    const kept = new Set(spots(listing.path).flatMap(({ side, line }) => surroundings(line).map((at) => side + at)));
    let seen = 0;
    const hunks = listing.hunks.flatMap((hunk) =>
      groupLines(hunk, (line) => seen++ < room || kept.has(`new${line.new}`) || kept.has(`old${line.old}`)),
    );
    return {
      ...listing,
      hunks,
      isCut: true,
      notes: [...listing.notes, `cut short: a page shows ${limit.toLocaleString('en')} lines`],
    };
  });
}

function buildListing(path: string, notes: string[], hunks: Line[][]): Listing {
  const count = (kind: Line['kind']): number => hunks.flat().filter((line) => line.kind === kind).length;
  return { path, notes, added: count('added'), removed: count('removed'), hunks };
}

function numbered({ oldStart, newStart, lines }: { oldStart: number; newStart: number; lines: string[] }): Line[] {
  let [old, now] = [oldStart, newStart];
  return lines
    .filter((line) => !line.startsWith('\\'))
    .map((line) => {
      const kind = line.startsWith('+') ? 'added' : line.startsWith('-') ? 'removed' : 'same';
      const text = line.slice(1).replace(/\r$/, '');
      return { kind, old: kind === 'added' ? null : old++, new: kind === 'removed' ? null : now++, text };
    });
}

function splitLines(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

function surroundings(line: number): number[] {
  return Array.from({ length: 2 * CONTEXT + 1 }, (_, at) => line - CONTEXT + at);
}

function groupLines(lines: Line[], isKept: (line: Line) => boolean): Line[][] {
  const runs: Line[][] = [[]];
  for (const line of lines) {
    if (isKept(line)) runs.at(-1)?.push(line);
    else if (runs.at(-1)?.length) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}
