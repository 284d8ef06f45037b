// The checks that the rules are written with. Each takes a rule's id, and yields the problems that it finds.

import { findRepeats } from '../../../core/lists.js';
import { type Block, type Field, findIds, givenValue, type Outline, type Row, type Table } from '../read/syntax.js';
import { isReportId, issueFingerprint } from '../vocabulary.js';
import { choice, listed, type Problems, problem, shown, wrongCell, wrongField } from './problem.js';

export function* be(rule: string, field: Field, ...words: readonly string[]): Problems {
  if (!words.some((word) => word === field.value)) yield wrongField(rule, field, `be ${choice(words)}`);
}

export function* startWith(rule: string, field: Field, ...words: string[]): Problems {
  if (!words.some((word) => field.value?.startsWith(word))) {
    yield wrongField(rule, field, `start with ${choice(words)}`);
  }
}

export function* beGiven(rule: string, field: Field): Problems {
  if (givenValue(field) === null) yield wrongField(rule, field, 'have a value other than "None"');
}

export function* beId(rule: string, field: Field, prefix: 'cr' | 'rc' | 'rr'): Problems {
  if (!isReportId(prefix, field.value ?? '')) {
    yield wrongField(rule, field, `be ${prefix}-YYYYMMDD- and 6 to 32 lower-case letters or digits`);
  }
}

/** `whose` names the file that `other` is in, such as "the source report's". */
export function* equal(rule: string, field: Field, other: Field, whose = 'the'): Problems {
  if (field.value !== other.value)
    yield wrongField(rule, field, `equal ${whose} ${other.name} (${shown(other.value)})`);
}

/** `meaning` says in words what `list` should hold. */
export function* listExactly(
  rule: string,
  list: { name: string; line: number },
  ids: { found: Iterable<string>; wanted: Iterable<string> },
  meaning: string,
): Problems {
  const [found, wanted] = [new Set(ids.found), new Set(ids.wanted)];
  const missing = [...wanted].filter((id) => !found.has(id));
  const surplus = [...found].filter((id) => !wanted.has(id));
  const edits = [missing.length && `add ${listed(missing)}`, surplus.length && `remove ${listed(surplus)}`];
  const advice = edits.filter(Boolean).join('; ');
  if (advice) yield problem(rule, list, `${list.name} must list exactly ${meaning}: ${advice}.`);
}

export function* haveDistinctIds(rule: string, items: readonly { id: string; line: number }[]): Problems {
  for (const [item, first] of findRepeats(items, ({ id }) => id)) {
    yield problem(rule, item, `${item.id} is already used on line ${first.line}.`);
  }
}

export function* haveDistinctFingerprints(rule: string, items: Row<'fingerprint'>[]): Problems {
  for (const [item, first] of findRepeats(items, ({ fingerprint }) => fingerprint)) {
    yield problem(rule, item, `${item.id} has the same issue fingerprint as the item on line ${first.line}.`);
  }
}

export function* haveAllCells(rule: string, { rows, width }: Pick<Table, 'rows' | 'width'>): Problems {
  for (const row of rows.filter(({ cells }) => cells.length < width)) {
    yield problem(rule, row, `The row of ${shown(row.id)} needs ${width} cells, but has ${row.cells.length}.`);
  }
}

export function* beWholeTable(rule: string, table: Table): Problems {
  yield* haveAllCells(rule, table);
  yield* haveDistinctIds(rule, table.rows);
}

export function* haveCell(rule: string, row: Row, name: string, value: string, words: readonly string[]): Problems {
  if (!words.includes(value)) yield wrongCell(rule, row, name, value, `must be ${choice(words)}`);
}

export function* haveHashOfKey(rule: string, row: Row<'key' | 'fingerprint'>): Problems {
  const { key, fingerprint } = row;
  const hash = issueFingerprint(key);
  if (fingerprint !== hash) yield wrongCell(rule, row, 'issue fingerprint', fingerprint, `must be its key's, ${hash}`);
}

export function* haveSections(rule: string, { names, headings }: Outline): Problems {
  let line = 1;
  for (const name of names) {
    line = headings.get(name) ?? line;
    if (!headings.has(name)) yield problem(rule, { line }, `The heading "## ${name}" is missing.`);
  }
}

export function* haveSectionsInOrder(rule: string, { names, headings }: Outline): Problems {
  if (!names.every((name) => headings.has(name))) return;
  const lines = names.map((name) => headings.get(name) ?? 0);
  for (const [index, line] of lines.entries()) {
    if (line < (lines[index - 1] ?? 0)) {
      yield problem(rule, { line }, `"## ${names[index]}" must come after "## ${names[index - 1]}".`);
    }
  }
}

export function* passSelfCheck(rule: string, { lines }: Block): Problems {
  for (const { number, text } of lines) {
    if (text.startsWith('- `no` '))
      yield problem(rule, { line: number }, `A self-check failed: ${shown(text.slice(7))}.`);
  }
}

/** A field must list exactly the `wanted` IDs. Only IDs of these kinds are looked at. */
export function listIds(rule: string, field: Field, kinds: string, wanted: string[], meaning: string): Problems {
  return listExactly(rule, field, { found: findIds(field.value, kinds), wanted }, meaning);
}
