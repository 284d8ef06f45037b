import { diffArrays } from 'diff';
import { memoize } from '../../core/memoize.js';
import { MAX_EDITS } from '../../core/text.js';
import { maskCredentials } from '../../credentials/mask.js';
import type { Grounder, Snapshot } from '../../subjects/rules/snapshot.js';

/** A text without its white space, and where each line starts in that. */
interface Searchable {
  packed: string;
  starts: number[];
  lines: string[];
}

/** The first and last line of a match. */
type Span = [number, number];

/** Makes the function that checks citations against one snapshot. White space never decides a match. */
export function grounderFor(snapshot: Snapshot): Grounder {
  const current = memoize((path: string) => makeSearchable(snapshot.read(path)));
  const old = memoize((path: string) => makeSearchable(snapshot.readOld?.(path) ?? null));
  const changed = memoize((path: string) => findChangedLines(old(path), current(path)));
  const resolve = memoize((path: string) => resolvePath(snapshot, path));
  const only = snapshot.subjectPaths.length === 1 ? (snapshot.subjectPaths[0] ?? null) : null;

  /** The quote's place among the removed lines, or null if `twin`, the same text in the file as it is now, is likelier meant. */
  const findRemoved = (path: string, form: Form, line: number | null, twin: Span | null): Span | null => {
    const before = findNearest(old(path), form.pieces, line);
    if (!before || (!form.isRemoval && twin && line !== null && distance(twin, line) === 0)) return null;
    const removed = findNearest(changed(path)?.removed ?? null, form.pieces, line);
    if (form.isRemoval || !twin) return removed ?? before;
    if (!removed) return null;
    if (line !== null) return distance(removed, line) < distance(twin, line) ? removed : null;
    // Without a line, a changed line is likelier than an untouched one, and moved code is meant where it now is.
    return findNearest(changed(path)?.added ?? null, form.pieces, null) ? null : removed;
  };

  return ({ path: citedPath, line, quote }) => {
    const path = citedPath ? resolve(citedPath) : only;
    const asCited = { path: path ?? citedPath, line, side: 'new' as const };
    if (!quote?.trim()) {
      if (citedPath && !path) return { grounding: 'missing', ...asCited };
      if (!path || line === null) return { grounding: 'none', path: citedPath && path, line: null, side: 'new' };
      const lines = (current(path) ?? old(path))?.starts.length ?? 0;
      const side = current(path) ? 'new' : 'old';
      return { grounding: line >= 1 && line <= lines ? 'found' : 'missing', ...asCited, side };
    }
    // The cited file comes first, with its removed lines, so that a twin in another file does not win.
    const others = snapshot.subjectPaths.filter((other) => other !== path);
    const forms = listForms(maskCredentials(quote));
    for (const candidates of [path ? [path] : [], others]) {
      for (const form of forms) {
        const matches = candidates.flatMap((candidate) => {
          const twin = findNearest(current(candidate), form.pieces, line);
          const removed = findRemoved(candidate, form, line, twin);
          const span = removed ?? twin;
          return span ? [{ candidate, span, side: removed ? ('old' as const) : ('new' as const) }] : [];
        });
        const match = matches.find(({ side }) => side === (form.isRemoval ? 'old' : 'new')) ?? matches[0];
        if (!match) continue;
        const { candidate, span, side } = match;
        const there = (!citedPath || candidate === path) && (line === null || distance(span, line) === 0);
        return {
          grounding: there ? 'found' : 'moved',
          path: candidate,
          line: there ? (line ?? span[0]) : span[0],
          side,
        };
      }
    }
    return { grounding: 'missing', ...asCited };
  };
}

/** Each side of a change with only its changed lines, at their own numbers. Null if the sides are too far apart. */
function findChangedLines(
  before: Searchable | null,
  after: Searchable | null,
): { removed: Searchable; added: Searchable } | null {
  const changes = before && after && diffArrays(before.lines, after.lines, { maxEditLength: MAX_EDITS });
  if (!changes) return null;
  // An unchanged line becomes a space. Quotes have their spaces removed, so none matches it or runs across it.
  const keep = (own: 'added' | 'removed', other: 'added' | 'removed'): Searchable =>
    indexLines(
      changes.flatMap((change) =>
        change[other] ? [] : change.value.map((line) => (change[own] || !line ? line : ' ')),
      ),
    );
  return { removed: keep('removed', 'added'), added: keep('added', 'removed') };
}

/** Reviewers cite a diff's `b/` path, an absolute path in their copy, or a bare file name. */
function resolvePath({ subjectPaths, paths }: Snapshot, cited: string): string | null {
  const wanted = cited.trim().replaceAll('\\', '/').replace(/^\.\//, '');
  if (subjectPaths.includes(wanted) || paths().includes(wanted)) return wanted;
  for (const pool of [subjectPaths, paths()]) {
    const shorter = pool.filter((path) => wanted.endsWith(`/${path}`)).sort((a, b) => b.length - a.length);
    const longer = pool.filter((path) => path.endsWith(`/${wanted}`));
    const found = (/^(?:[ab]\/|\/|\w:)/.test(wanted) ? shorter[0] : null) ?? (longer.length === 1 ? longer[0] : null);
    if (found) return found;
  }
  return null;
}

/** One way to read a quote. `isRemoval` is true if the quote marked its lines with a diff's minus sign. */
interface Form {
  pieces: string[];
  isRemoval: boolean;
}

/** The quote as given; then without a diff's signs or the marks around it; then in pieces, where it has an ellipsis. */
function listForms(quote: string): Form[] {
  const isRemoval = /^-/m.test(quote) && !/^\+/m.test(quote);
  const bare = quote
    .replace(/^[+-]/gm, '')
    .trim()
    .replace(/^["`“]([\s\S]+)["`”]$/, '$1');
  return [[quote], [bare], bare.split(/\.{3}|…/)]
    .map((pieces, at) => ({ pieces: pieces.map(removeSpace).filter(Boolean), isRemoval: isRemoval && at > 0 }))
    .filter(({ pieces }, at) => pieces.length > 0 && (at < 2 || pieces.every(({ length }) => length >= 4)));
}

/** The match nearest to `line`. */
function findNearest(text: Searchable | null, [head = '', ...rest]: string[], line: number | null): Span | null {
  if (!text) return null;
  const from = text.starts[Math.min(Math.max(line ?? 1, 1), text.starts.length) - 1] ?? 0;
  const spans = [text.packed.lastIndexOf(head, from), text.packed.indexOf(head, from)].flatMap((start) => {
    let end = start < 0 ? -1 : start + head.length;
    for (const piece of rest) {
      const at = end < 0 ? -1 : text.packed.indexOf(piece, end);
      end = at < 0 ? -1 : at + piece.length;
    }
    return end < 0 ? [] : [[lineAt(text, start), lineAt(text, end - 1)] as Span];
  });
  return spans.sort((a, b) => distance(a, line ?? 0) - distance(b, line ?? 0))[0] ?? null;
}

function distance([first, last]: Span, line: number): number {
  return Math.max(first - line, line - last, 0);
}

function lineAt({ starts }: Searchable, offset: number): number {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return low + 1;
}

function makeSearchable(text: string | null): Searchable | null {
  // Models quote what they saw, which has its credentials masked.
  return text === null ? null : indexLines(maskCredentials(text).replace(/\n$/, '').split('\n').map(removeSpace));
}

function indexLines(lines: string[]): Searchable {
  let offset = 0;
  const starts = lines.map(({ length }) => {
    offset += length;
    return offset - length;
  });
  return { packed: lines.join(''), starts, lines };
}

function removeSpace(text: string): string {
  return text.normalize('NFC').replace(/\s+/g, '').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}
