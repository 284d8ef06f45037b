import { fenced, inline, table as markdownTable } from '../../../core/markdown.js';
import { oneLine, paragraphs } from '../../../core/text.js';
import type { Item, Reopening } from '../model.js';
import { isAuthoritative, isPlaceholder } from '../vocabulary.js';

/*
 * The reports are read line by line, with no escapes and no fences: a `|` always ends a cell, `<` and `[` mark a
 * placeholder, and the first `- Name:` line anywhere is that field. Character references get past all three and still
 * show the words as they were.
 */

const REFERENCES: Record<string, string> = { '|': '&#124;', '[': '&#91;', '`': '&#96;' };
/** A noncharacter, which carries a backtick past `inline` without opening a span. */
const LITERAL_BACKTICK = '\uFDD0';

/** Untrusted words, for a cell or a field. They never read as a placeholder. */
export function text(words: string): string {
  // A reference cannot stand inside a code span, and a cell loses a backtick that it opens with.
  const spanless = /\[|^\s*`/.test(words) ? words.replaceAll('`', LITERAL_BACKTICK) : words;
  const safe = inline(spanless)
    .replace(/\\([\\|[`])/g, (pair, sign: string) => REFERENCES[sign] ?? pair)
    .replaceAll(LITERAL_BACKTICK, '&#96;');
  return isPlaceholder(safe.replace(/`+$/, '')) ? `"${safe}"` : safe;
}

/** Untrusted words at the start of a line or a bullet, where they could otherwise pass for a field. */
export function prose(words: string): string {
  return text(words).replace(/^(\p{Lu}[\p{L} /-]*):/u, '$1&#58;');
}

/** A value that is compared with one in another file, or used as a path. */
export function code(value: string | number): string {
  return `\`${oneLine(String(value)).replaceAll('`', "'")}\``;
}

export function list(values: string[]): string {
  return values.length > 0 ? values.map(text).join(', ') : code('None');
}

export function ids(items: { id: string }[]): string {
  return code(items.map(({ id }) => id).join(', ') || 'None');
}

export function fields(values: Record<string, string>, bullet = '- '): string {
  return Object.entries(values)
    .map(([name, value]) => `${bullet}${name}: ${value}`)
    .join('\n');
}

export function bullets(label: string, lines: string[]): string {
  return [`${label}:`, ...(lines.length > 0 ? lines : ['None']).map((line) => `- ${line}`)].join('\n');
}

/** `columns` are the headings, joined by ` | `. */
export function table(columns: string, rows: string[][]): string {
  return rows.length > 0 ? markdownTable(columns.split(' | '), rows) : 'None.';
}

/** A program's output. The mark keeps a line of it from reading as a heading, a field or a row. */
export function output(printed: string): string {
  return fenced(printed.trimEnd().replace(/^/gm, '> '));
}

export function blocks(...parts: string[]): string {
  return paragraphs(...parts) || 'None.';
}

export function report<Name extends string>(
  title: string,
  names: readonly Name[],
  sections: Record<Name, string>,
): string {
  return `${blocks(`# ${title}`, ...names.flatMap((name) => [`## ${name}`, sections[name]]))}\n`;
}

export function severityWord({ severity }: Pick<Item, 'severity'>): string {
  return severity ? `${severity[0]?.toUpperCase()}${severity.slice(1)}` : 'None';
}

export function basis(kind: string, evidence: string): string {
  const strength = isAuthoritative(kind) ? 'authoritative' : 'inferred';
  return `kind:${kind}; strength:${strength}; evidence:${text(evidence.replaceAll('`', "'"))}`;
}

export function delta(reopening: Reopening | null): string {
  if (!reopening) return code('None');
  // A character reference ends in a semicolon, which would end this part.
  const ref = text(reopening.ref.replace(/[;|<[`&]/g, ' '));
  return `kind:${reopening.kind}; ref:${ref}; change:${text(reopening.change)}`;
}

export function timestamp(at: string): string {
  return code(at.replace(/\.\d+Z$/, 'Z'));
}
