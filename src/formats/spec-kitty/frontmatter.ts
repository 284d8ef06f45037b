import { stripVTControlCharacters } from 'node:util';
import { splitLines } from '../../core/text.js';

const RULE = /^---[ \t]*$/;
const KEY = /^["']?[\w-]+["']?:(?:\s|$)/;
/** What else a line of block-style YAML can be: blank, indented, a list item or a comment. */
const CONTINUATION = /^(?:$|\s|- |#)/;

/** Every leading frontmatter block, outermost first, and the text after them, with LF line ends and no colour codes. */
export function splitFrontmatter(text: string): { blocks: string[]; body: string } {
  const lines = splitLines(stripVTControlCharacters(text).replaceAll('\uFEFF', ''));
  const blocks: string[] = [];
  let start = 0;
  for (;;) {
    while (lines[start]?.trim() === '') start++;
    const end = findClosingRule(lines, start);
    if (end === null) return { blocks, body: lines.slice(start).join('\n').trimEnd() };
    blocks.push(lines.slice(start + 1, end).join('\n'));
    start = end + 1;
  }
}

/** Prose between two horizontal rules is not frontmatter, so the block has to look like YAML. */
function findClosingRule(lines: string[], start: number): number | null {
  if (!RULE.test(lines[start] ?? '')) return null;
  let hasKey = false;
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index] ?? '';
    if (RULE.test(line)) return hasKey || index === start + 1 ? index : null;
    if (KEY.test(line)) hasKey = true;
    else if (!CONTINUATION.test(line)) return null;
  }
  return null;
}
