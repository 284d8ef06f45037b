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

type LineKind = 'text' | 'fence' | 'comment';

const flatParser = new MarkdownIt('zero', { html: true }).enable(['fence', 'html_block']).disable('inline');

/**
 * Says of each line whether it is in a code fence or an HTML comment. A fence counts at any indentation and lists are
 * ignored, so this suits loosely written text and excerpts. `unclosed` is the index of a line whose block never ends.
 */
export function classifyLines(lines: string[]): { kinds: LineKind[]; unclosed: number | null } {
  // Other HTML would hide the fences inside it, so only a comment keeps its `<`.
  const source = lines.map((line) => (line.startsWith('<!--') ? line : line.trim().replace(/^</, 'x')));
  // One more line, which only a block that is never closed can reach.
  const tokens = flatParser.parse([...source, 'end'].join('\n').replaceAll('\r', ' '), {});
  const kinds = lines.map((): LineKind => 'text');
  for (const { type, map } of tokens) {
    if (!map || (type !== 'fence' && type !== 'html_block')) continue;
    kinds.fill(type === 'fence' ? 'fence' : 'comment', ...map);
    if (map[1] > lines.length) return { kinds, unclosed: map[0] };
  }
  return { kinds, unclosed: null };
}
