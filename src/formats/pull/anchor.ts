import parseDiff from 'parse-diff';
import type { FindingSummary } from '../../core/finding.js';
import type { LineComment } from './model.js';

export type Anchor = Omit<LineComment, 'body'>;

/** Where in a pull request's diff a finding can have a line comment, if anywhere. */
export function findAnchor(
  { path, line, quote, grounding }: FindingSummary,
  patches: Map<string, string>,
): Anchor | null {
  if (path === null || line === null || grounding === 'missing') return null;
  const changes = parseDiff(patches.get(path) ?? '')
    .flatMap(({ chunks }) => chunks.flatMap((chunk) => chunk.changes))
    .filter(({ content }) => !content.startsWith('\\'));
  const kept = changes.find((one) =>
    one.type === 'normal' ? one.ln2 === line : one.type === 'add' && one.ln === line,
  );
  const removed = changes.find((one) => one.type === 'del' && one.ln === line);
  // A finding that quotes a removed line has that line's old number.
  const [onNew = 0, onOld = 0] = [kept, removed].map((one) => (one ? scoreMatch(one.content.slice(1), quote) : -1));
  if (onOld > Math.max(onNew, 0)) return { path, line, side: 'LEFT' };
  return kept ? { path, line, side: 'RIGHT' } : null;
}

/** 2 if the line holds a line of the quote, 1 if the quote holds the line, else 0. */
function scoreMatch(line: string, quote: string | null): number {
  const pack = (text: string): string => text.replace(/\s+/g, '');
  const pieces = (quote ?? '').split('\n').map((piece) => pack(piece.replace(/^[+-]/, '')));
  if (pieces.some((piece) => piece && pack(line).includes(piece))) return 2;
  return pack(line) && pieces.join('').includes(pack(line)) ? 1 : 0;
}
