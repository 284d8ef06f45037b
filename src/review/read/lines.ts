import { findFences } from '../../core/fences.js';

/** One line of a text reply. Models' Markdown is too loose for a strict parser, so replies are read line by line. */
export interface ReplyLine {
  raw: string;
  indent: number;
  /** What opens the line: `-` for any bullet, `1` for any number, a heading's hashes, or nothing. */
  marker: string;
  /** The line after its marker. */
  text: string;
  /** The same without emphasis, code ticks or a leading emoji. */
  plain: string;
  fenced: boolean;
}

const MARKER = /^(?:(#{1,6})|([-*+•])|(?:\*\*)?\(?\d{1,3}[.)](?:\*\*)?)\s+/;
const FENCE_MARK = /^(?:```|~~~)/;

export function plainText(text: string): string {
  return text
    .replace(/[*`]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '')
    .replace(/^[\s\p{Extended_Pictographic}\p{Variation_Selector}]+/u, '')
    .trim();
}

export function readReplyLines(reply: string): ReplyLine[] {
  const lines = reply.split('\n');
  const inFence = new Uint8Array(lines.length);
  for (const { start, end } of findFences(reply)) inFence.fill(1, start, end);
  return lines.map((raw, at) => {
    const trimmed = raw.trim();
    const fenced = inFence[at] === 1;
    const [opening = '', hashes, bullet] = MARKER.exec(trimmed) ?? [];
    const text = trimmed.slice(opening.length);
    return {
      raw,
      indent: raw.length - raw.trimStart().length,
      marker: opening && (hashes ?? (bullet ? '-' : '1')),
      text,
      plain: !text || (fenced && FENCE_MARK.test(text)) ? '' : plainText(text),
      fenced,
    };
  });
}

export function isHeading(line: ReplyLine): boolean {
  return line.marker.startsWith('#') && !line.fenced;
}

/** A heading, or a short line that serves as one: all bold, or ending in a colon. */
export function isTitle(line: ReplyLine): boolean {
  if (line.marker || line.fenced) return isHeading(line);
  return line.indent === 0 && line.plain.length < 80 && /^\*\*[^*]+\*\*$|:\**$/.test(line.text);
}

/** The index of the first line at or after `from` that says anything, or the number of lines. */
export function nextFilled(lines: ReplyLine[], from: number): number {
  let index = from;
  while (lines[index]?.plain === '') index++;
  return index;
}
