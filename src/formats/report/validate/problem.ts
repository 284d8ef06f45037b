import { oneLine, shortened } from '../../../core/text.js';
import type { Field, Row } from '../read/syntax.js';

/** `rule` is `R1` to `R40` for a review, `D1` to `D75` for a resolution. docs/reports.md lists them. */
export interface Problem {
  line: number;
  rule: string;
  message: string;
}

export type Problems = Iterable<Problem>;

export function problem(rule: string, { line }: { line: number }, message: string): Problem {
  return { line, rule, message };
}

/** A report's own words, fit to quote in a message. */
export function shown(text: string | undefined): string {
  return text === undefined ? 'missing' : `"${oneLine(shortened(text, 120))}"`;
}

const EITHER = new Intl.ListFormat('en-GB', { type: 'disjunction' });

export function choice(words: readonly string[]): string {
  return EITHER.format(words.map(shown));
}

export function listed(ids: readonly string[]): string {
  const named = ids.slice(0, 10).map((id) => shortened(id, 20));
  return named.join(', ') + (ids.length > named.length ? ` and ${ids.length - named.length} more` : '');
}

/** `wanted` completes "NAME must ...". */
export function wrongField(rule: string, field: Field, wanted: string): Problem {
  const hint = /^`[^`]+`/.test(field.value ?? '') ? ' Nothing may follow the closing backtick, not even a space.' : '';
  return problem(rule, field, `${field.name} must ${wanted}, but is ${shown(field.value)}.${hint}`);
}

/** `wanted` completes "ID's NAME ...". */
export function wrongCell(rule: string, row: Row, name: string, value: string, wanted: string): Problem {
  const hint = row.cells.some((cell) => cell.endsWith('\\')) ? ' A cell cannot hold a pipe, even as \\|.' : '';
  return problem(rule, row, `${oneLine(shortened(row.id, 40))}: the ${name} ${wanted}; found ${shown(value)}.${hint}`);
}

/** Problems of another file, reported at the field that refers to it. */
export function* inOtherFile(link: Field, file: string, problems: Problems): Problems {
  for (const { rule, line, message } of problems) yield problem(rule, link, `In the ${file}, line ${line}: ${message}`);
}
