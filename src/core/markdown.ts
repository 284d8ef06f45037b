import { oneLine, printable } from './text.js';

/** Untrusted words on one line of Markdown. They cannot start a block, a link, an image, a comment or any HTML. */
export function inline(text: string): string {
  return oneLine(text)
    .replace(/(?<!`)`[^`<|]+`(?!`)|[\\`*[\]<|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, (match) => {
      if (match.length > 1) return match;
      return match === '<' ? '&lt;' : `\\${match}`;
    })
    .replace(/^[#>+=-]/, '\\$&')
    .replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
}

/** Untrusted lines in a fence that nothing inside can close. */
export function fenced(text: string, language = 'text'): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${printable(text).replace(/\n$/, '')}\n${fence}`;
}

/** The cells of a table row, with or without its outer pipes. */
export function splitTableRow(row: string): string[] {
  const cells = row.trim().replace(/^\||\|$/g, '');
  return cells.split(/(?<!\\)\|/).map((cell) => cell.replaceAll('\\|', '|').trim());
}

export function table(headings: string[], rows: string[][]): string {
  return [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Blocks under a heading, or nothing if there are none. */
export function section(heading: string, blocks: string[]): string[] {
  return blocks.length > 0 ? [heading, ...blocks] : [];
}

export function isMarkdown(path: string): boolean {
  return /\.(?:md|markdown)$/i.test(path);
}
