// This is apart from markdown.ts because `gate` and `status` load that file, and must not pay for the parser.
import MarkdownIt from 'markdown-it';

/** Lines are counted from 0. `start` is the opening line, and `end` is the line after the closing one. */
export interface Fence {
  start: number;
  end: number;
}

// Only lists affect where a fence starts and ends. Block quotes are off because parsing them can take quadratic time.
const parser = new MarkdownIt('zero').enable(['fence', 'code', 'list', 'heading', 'hr']).disable('inline');

/** The fenced code blocks of a Markdown text, in order, apart from those in block quotes. */
export function findFences(text: string): Fence[] {
  // The parser would count a stray carriage return as a line of its own.
  return parser
    .parse(text.replaceAll('\r', ' '), {})
    .flatMap(({ type, map }) => (type === 'fence' && map ? [{ start: map[0], end: map[1] }] : []));
}
