import { diffLines, diffWords, structuredPatch } from 'diff';
import { MAX_EDITS } from '../../core/text.js';

/* Following lines from one version of a text to the next. */

export interface LineTracker {
  /** Where a line is now: the line itself or its rewritten form. Null if it was deleted. */
  follow(line: number): { line: number; isSame: boolean } | null;
  /** Whether a line of the later text was added or rewritten. */
  isEdited(line: number): boolean;
  /** Whether these words were cut out of a line that otherwise remains. */
  isCutFrom(line: number, words: string): boolean;
}

/** The share of their words that two lines must have in common for one to count as a rewrite of the other. */
const MIN_LIKENESS = 0.3;
const FILLER_WORDS = new Set(
  'a an and are as at be by const for if in is it let of on or that the this to with'.split(' '),
);

/** Null if the texts are too far apart to align. */
export function trackLines(before: string, after: string): LineTracker | null {
  const hunks = structuredPatch('', '', before, after, '', '', { context: 0, maxEditLength: MAX_EDITS })?.hunks;
  if (!hunks) return null;
  const [oldLines, newLines] = [before.split('\n'), after.split('\n')];
  const follow: LineTracker['follow'] = (line) => {
    const hunk = hunks.findLast(({ oldStart }) => oldStart <= line);
    if (!hunk) return { line, isSame: true };
    const offset = line - hunk.oldStart;
    if (offset >= hunk.oldLines) return { line: hunk.newStart + hunk.newLines + offset - hunk.oldLines, isSame: true };
    const removed = oldLines.slice(hunk.oldStart - 1, hunk.oldStart - 1 + hunk.oldLines);
    const added = newLines.slice(hunk.newStart - 1, hunk.newStart - 1 + hunk.newLines);
    // Each must be the other's best match, or a deleted line would be taken for the rewrite of its neighbour.
    const rewrite = findMostAlike(removed[offset] ?? '', added);
    const isMutual = rewrite >= 0 && findMostAlike(added[rewrite] ?? '', removed) === offset;
    return isMutual ? { line: hunk.newStart + rewrite, isSame: false } : null;
  };
  return {
    follow,
    isEdited: (line) => hunks.some(({ newStart, newLines: count }) => line >= newStart && line < newStart + count),
    isCutFrom: (line, words) =>
      isCutOut(words, oldLines[line - 1] ?? '', newLines[(follow(line)?.line ?? 0) - 1] ?? ''),
  };
}

/** The index of the candidate that shares most words with `text`, or -1 if none shares enough. */
function findMostAlike(text: string, candidates: string[]): number {
  const own = listWords(text);
  const scores = candidates.map(listWords).map((other) => {
    const shared = [...own].filter((word) => other.has(word)).length;
    return shared === 0 ? 0 : (2 * shared) / (own.size + other.size);
  });
  const best = Math.max(...scores);
  return best >= MIN_LIKENESS ? scores.indexOf(best) : -1;
}

function listWords(text: string): Set<string> {
  return new Set(
    text
      .toLowerCase()
      .match(/\p{Script=Han}|[\p{L}\p{N}]+/gu)
      ?.filter((word) => !FILLER_WORDS.has(word)),
  );
}

/** True if most of `words` is removed from the line, and nothing is put in its place. */
function isCutOut(words: string, before: string, after: string): boolean {
  const visibleLength = (text: string): number => text.replace(/\s/g, '').length;
  const index = before.indexOf(words.trim());
  const changes = index < 0 ? undefined : diffWords(before, after, { maxEditLength: MAX_EDITS });
  if (!changes) return false;
  const start = visibleLength(before.slice(0, index));
  const end = start + visibleLength(words);
  let [at, cut] = [0, 0];
  for (const { added, removed, value } of changes) {
    if (added && at >= start && at <= end && listWords(value).size > 0) return false;
    const next = added ? at : at + visibleLength(value);
    if (removed) cut += Math.max(0, Math.min(next, end) - Math.max(at, start));
    at = next;
  }
  return cut > (end - start) * 0.7;
}

/**
 * The author's text as a rebase would leave it: `base` with both their edits and upstream's. Where both inserted lines
 * at one place, there is a result for each order. Empty if the texts are too far apart to align.
 */
export function mergeEdits(base: string, authors: string, upstreams: string): string[] {
  const [own, other] = [authors, upstreams].map((text) => listEdits(base, text));
  if (!own || !other) return [];
  const lines = base.split(/(?<=\n)/);
  const merge = (first: Edits, second: Edits): string =>
    [...lines, '']
      .map((line, at) => {
        const inserted = new Set([first.inserted.get(at), second.inserted.get(at)]);
        return [...inserted].join('') + (first.removed.has(at) || second.removed.has(at) ? '' : line);
      })
      .join('');
  return [merge(other, own), merge(own, other)];
}

/** By the index of a line of the base: whether it is removed, and what is inserted before it. */
interface Edits {
  removed: Set<number>;
  inserted: Map<number, string>;
}

function listEdits(base: string, edited: string): Edits | null {
  const changes = diffLines(base, edited, { maxEditLength: MAX_EDITS });
  if (!changes) return null;
  const edits: Edits = { removed: new Set(), inserted: new Map() };
  let at = 0;
  for (const { added, removed, value, count } of changes) {
    if (added) edits.inserted.set(at, value);
    else for (const end = at + count; at < end; at++) if (removed) edits.removed.add(at);
  }
  return edits;
}
