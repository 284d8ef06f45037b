import { posix } from 'node:path';
import hljs from 'highlight.js/lib/common';
import { html } from 'hono/html';
import { printable, shortened } from '../core/text.js';

/** Some grammars take quadratic time on one long line, and nobody reads such a line to its end. */
const MAX_HIGHLIGHTED_LINE = 500;
const MAX_SHOWN_LINE = 5000;
const LINES_AT_ONCE = 1000;

/** The name that the highlighter may know a file's language by. */
export function detectLanguage(path: string): string {
  return posix.basename(path).replace(/^.*\./, '');
}

/** Each line as HTML that stands by itself. An unknown language is left plain. */
export function highlightedLines(lines: string[], language: string): string[] {
  const result: string[] = [];
  for (let at = 0; at < lines.length; at += LINES_AT_ONCE) {
    const batch = lines.slice(at, at + LINES_AT_ONCE).map((line) => printable(shortened(line, MAX_SHOWN_LINE)));
    const isLong = (line: string): boolean => line.length > MAX_HIGHLIGHTED_LINE;
    const code = batch.map((line) => (isLong(line) ? '' : line)).join('\n');
    const marked = hljs.getLanguage(language) && balanced(hljs.highlight(code, { language }).value);
    result.push(...batch.map((line, row) => (marked && !isLong(line) ? (marked[row] ?? '') : String(html`${line}`))));
  }
  return result;
}

/** Closes at each line's end the spans that run on, and opens them again on the next. */
function balanced(marked: string): string[] {
  const open: string[] = [];
  return marked.split('\n').map((line) => {
    const lead = open.join('');
    for (const [tag] of line.matchAll(/<\/?span[^>]*>/g)) {
      if (tag.startsWith('</')) open.pop();
      else open.push(tag);
    }
    return lead + line + '</span>'.repeat(open.length);
  });
}
