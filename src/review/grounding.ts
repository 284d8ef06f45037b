import type { Grounding } from '../core/events.js';
import { maskCredentials } from '../credentials/mask.js';

/** The files that were reviewed. */
export interface Snapshot {
  /** The subject's own files, which are searched when a quote is not where it was said to be. */
  subjectPaths: string[];
  /** Every path that a reviewer could have seen. */
  paths(): string[];
  /** A file's text, or null. */
  read(path: string): string | null;
  /** A changed file's text before the change, since a finding may quote a removed line. */
  readOld?(path: string): string | null;
}

export interface Citation {
  path: string | null;
  line: number | null;
  quote: string | null;
}

export interface Grounded {
  grounding: Grounding;
  path: string | null;
  line: number | null;
}

/** A text without its white space, and where each line starts in that. */
interface Searchable {
  packed: string;
  starts: number[];
}

/** Makes the function that checks citations against one snapshot. White space never decides a match. */
export function grounderFor(snapshot: Snapshot): (cited: Citation) => Grounded {
  const current = cached((path) => searchable(snapshot.read(path)));
  const old = cached((path) => searchable(snapshot.readOld?.(path) ?? null));
  const resolve = cached((path) => resolvePath(snapshot, path));
  const only = snapshot.subjectPaths.length === 1 ? (snapshot.subjectPaths[0] ?? null) : null;

  return ({ path: citedPath, line, quote }) => {
    const path = citedPath ? resolve(citedPath) : only;
    const asCited = { path: path ?? citedPath, line };
    if (!quote?.trim()) {
      if (citedPath && !path) return { grounding: 'missing', ...asCited };
      if (!path || line === null) return { grounding: 'none', path: citedPath && path, line: null };
      const lines = (current(path) ?? old(path))?.starts.length ?? 0;
      return { grounding: line >= 1 && line <= lines ? 'found' : 'missing', ...asCited };
    }
    const candidates = [...new Set([...(path ? [path] : []), ...snapshot.subjectPaths])];
    for (const form of formsOf(maskCredentials(quote))) {
      for (const side of [current, old]) {
        for (const candidate of candidates) {
          const span = nearest(side(candidate), form, line);
          if (!span) continue;
          const there = (!citedPath || candidate === path) && (line === null || (line >= span[0] && line <= span[1]));
          return { grounding: there ? 'found' : 'moved', path: candidate, line: there ? (line ?? span[0]) : span[0] };
        }
      }
    }
    return { grounding: 'missing', ...asCited };
  };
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

/** The quote as given; then without a diff's signs or the marks around it; then in pieces, where it has an ellipsis. */
function formsOf(quote: string): string[][] {
  const bare = quote
    .replace(/^[+-]/gm, '')
    .trim()
    .replace(/^["`“]([\s\S]+)["`”]$/, '$1');
  return [[quote], [bare], bare.split(/\.{3}|…/)]
    .map((pieces) => pieces.map(pack).filter(Boolean))
    .filter((pieces, at) => pieces.length > 0 && (at < 2 || pieces.every(({ length }) => length >= 4)));
}

/** The first and last line of the match nearest to `line`. */
function nearest(
  text: Searchable | null,
  [head = '', ...rest]: string[],
  line: number | null,
): [number, number] | null {
  if (!text) return null;
  const from = text.starts[Math.min(Math.max(line ?? 1, 1), text.starts.length) - 1] ?? 0;
  const spans = [text.packed.lastIndexOf(head, from), text.packed.indexOf(head, from)].flatMap((start) => {
    let end = start < 0 ? -1 : start + head.length;
    for (const piece of rest) {
      const at = end < 0 ? -1 : text.packed.indexOf(piece, end);
      end = at < 0 ? -1 : at + piece.length;
    }
    return end < 0 ? [] : [[lineAt(text, start), lineAt(text, end - 1)] as [number, number]];
  });
  const distance = ([first, last]: [number, number]): number => Math.max(first - (line ?? 0), (line ?? 0) - last, 0);
  return spans.sort((a, b) => distance(a) - distance(b))[0] ?? null;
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

function searchable(text: string | null): Searchable | null {
  if (text === null) return null;
  // Models quote what they saw, which has its credentials masked.
  const lines = maskCredentials(text).replace(/\n$/, '').split('\n').map(pack);
  let offset = 0;
  const starts = lines.map(({ length }) => {
    offset += length;
    return offset - length;
  });
  return { packed: lines.join(''), starts };
}

function pack(text: string): string {
  return text.normalize('NFC').replace(/\s+/g, '').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

function cached<Value>(compute: (key: string) => Value): (key: string) => Value {
  const values = new Map<string, Value>();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key) as Value;
  };
}
