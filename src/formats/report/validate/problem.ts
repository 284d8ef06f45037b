import { oneLine, shortened } from '../../../core/text.js';
import { type Block, type Field, givenValue, type Row, type Sheet } from '../read/sheet.js';
import { isReportId, issueFingerprint } from '../vocabulary.js';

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

export function* isAmong(rule: string, field: Field, ...words: readonly string[]): Problems {
  if (!words.some((word) => word === field.value)) yield wrongField(rule, field, `be ${choice(words)}`);
}

export function* opensWith(rule: string, field: Field, ...words: string[]): Problems {
  if (!words.some((word) => field.value?.startsWith(word))) {
    yield wrongField(rule, field, `start with ${choice(words)}`);
  }
}

export function* isGiven(rule: string, field: Field): Problems {
  if (givenValue(field) === null) yield wrongField(rule, field, 'have a value other than "None"');
}

export function* isId(rule: string, field: Field, prefix: 'cr' | 'rc' | 'rr'): Problems {
  if (!isReportId(prefix, field.value ?? '')) {
    yield wrongField(rule, field, `be ${prefix}-YYYYMMDD- and 6 to 32 lower-case letters or digits`);
  }
}

/** `whose` names the file that `other` is in, such as "the source report's". */
export function* agrees(rule: string, field: Field, other: Field, whose = 'the'): Problems {
  if (field.value !== other.value)
    yield wrongField(rule, field, `equal ${whose} ${other.name} (${shown(other.value)})`);
}

/** Problems of another file, reported at the field that refers to it. */
export function* inOtherFile(link: Field, file: string, problems: Problems): Problems {
  for (const { rule, line, message } of problems) yield problem(rule, link, `In the ${file}, line ${line}: ${message}`);
}

/** `what` names the list, and `meaning` what it should hold. */
export function* hasExactly(
  rule: string,
  { name: what, line }: { name: string; line: number },
  ids: { found: Iterable<string>; wanted: Iterable<string> },
  meaning: string,
): Problems {
  const [found, wanted] = [new Set(ids.found), new Set(ids.wanted)];
  const missing = [...wanted].filter((id) => !found.has(id));
  const surplus = [...found].filter((id) => !wanted.has(id));
  const edits = [missing.length && `add ${listed(missing)}`, surplus.length && `remove ${listed(surplus)}`];
  const advice = edits.filter(Boolean).join('; ');
  if (advice) yield problem(rule, { line }, `${what} must list exactly ${meaning}: ${advice}.`);
}

export function* noRepeatedId(rule: string, items: readonly { id: string; line: number }[]): Problems {
  const lines = new Map<string, number>();
  for (const item of items) {
    const first = lines.get(item.id);
    if (first) yield problem(rule, item, `${item.id} is already used on line ${first}.`);
    else lines.set(item.id, item.line);
  }
}

export function* hasColumns(rule: string, rows: readonly Row[], columns: number): Problems {
  for (const row of rows) {
    if (row.cells.length < columns) {
      yield problem(rule, row, `The row of ${shown(row.id)} needs ${columns} cells, but has ${row.cells.length}.`);
    }
  }
}

/** `wanted` completes "ID's NAME ...". */
export function wrongCell(rule: string, row: Row, name: string, value: string, wanted: string): Problem {
  const hint = row.cells.some((cell) => cell.endsWith('\\')) ? ' A cell cannot hold a pipe, even as \\|.' : '';
  return problem(rule, row, `${oneLine(shortened(row.id, 40))}: the ${name} ${wanted}; found ${shown(value)}.${hint}`);
}

export function* cellIsAmong(rule: string, row: Row, name: string, value: string, words: readonly string[]): Problems {
  if (!words.includes(value)) yield wrongCell(rule, row, name, value, `must be ${choice(words)}`);
}

export function* isHashOfKey(rule: string, row: Row, key: string, fingerprint: string): Problems {
  const hash = issueFingerprint(key);
  if (fingerprint !== hash) yield wrongCell(rule, row, 'issue fingerprint', fingerprint, `must be its key's, ${hash}`);
}

export function* hasSections(rule: string, { names, headings }: Sheet): Problems {
  let line = 1;
  for (const name of names) {
    line = headings.get(name) ?? line;
    if (!headings.has(name)) yield problem(rule, { line }, `The heading "## ${name}" is missing.`);
  }
}

export function* sectionsAreInOrder(rule: string, { names, headings }: Sheet): Problems {
  if (!names.every((name) => headings.has(name))) return;
  const lines = names.map((name) => headings.get(name) ?? 0);
  for (const [index, line] of lines.entries()) {
    if (line < (lines[index - 1] ?? 0)) {
      yield problem(rule, { line }, `"## ${names[index]}" must come after "## ${names[index - 1]}".`);
    }
  }
}

export function* noFailedSelfCheck(rule: string, { lines }: Block): Problems {
  for (const { number, text } of lines) {
    if (text.startsWith('- `no` '))
      yield problem(rule, { line: number }, `A self-check failed: ${shown(text.slice(7))}.`);
  }
}
