// The reports have their own line syntax, in which code fences and `\|` mean nothing. A Markdown parser would read
// other cells and headings than the tools that exchange them.
import { splitLines } from '../../../core/text.js';

interface Line {
  /** Counted from 1. */
  number: number;
  text: string;
}

/** A `- Name: value` line. One that is missing has no value, and the line of the heading that it belongs under. */
export interface Field {
  name: string;
  value: string | undefined;
  /** Whether the value was written as one backtick span. */
  quoted: boolean;
  line: number;
}

/** A table row, with its cells by column name. `id` is the first cell. A cell that is missing is empty. */
export type Row<Column extends string = never> = Record<Column, string> & { id: string; cells: string[]; line: number };

/** The table in a section, which gives it its `name` and `line`. */
export interface Table<Column extends string = never> {
  name: string;
  line: number;
  width: number;
  /** Every row, however damaged. */
  rows: Row<Column>[];
  /** The rows that have all their cells: the first of each ID. */
  whole: Map<string, Row<Column>>;
}

/** A heading's line, and the lines under it. A section that is missing is empty, at line 1. */
export interface Block {
  line: number;
  lines: Line[];
}

export type Card<Part extends string> = Block & Record<Part | 'id', string>;

export interface Outline<Name extends string = string> {
  lines: Line[];
  /** The sections that the format prescribes, in order. */
  names: readonly Name[];
  /** The line of the first `## ` heading of each name. */
  headings: Map<string, number>;
}

export function readOutline<Name extends string>(text: string, names: readonly Name[]): Outline<Name> {
  const lines = splitLines(text).map((text, index) => ({ number: index + 1, text }));
  const headings = new Map<string, number>();
  for (const line of lines) {
    const name = readHeading(line);
    if (name !== undefined && !headings.has(name)) headings.set(name, line.number);
  }
  return { lines, names, headings };
}

function readHeading({ text }: Line): string | undefined {
  return text.startsWith('## ') ? text.slice(3).trimEnd() : undefined;
}

/** A section runs to the heading that should follow it, or failing that to the next one. */
export function findSection<Name extends string>(outline: Outline<Name>, name: NoInfer<Name>): Block {
  const line = outline.headings.get(name);
  if (line === undefined) return { line: 1, lines: [] };
  const rest = outline.lines.slice(line);
  const follower = outline.names[outline.names.indexOf(name) + 1];
  let end = follower ? rest.findIndex((each) => readHeading(each) === follower) : -1;
  if (end < 0) end = rest.findIndex((each) => readHeading(each) !== undefined);
  return { line, lines: end < 0 ? rest : rest.slice(0, end) };
}

/** Looks up the fields that belong under `home`. The first match in the whole file wins, wherever it is. */
export function fieldsUnder<Name extends string>(outline: Outline<Name>, home: NoInfer<Name>): (name: string) => Field {
  return (name) => findField({ line: outline.headings.get(home) ?? 1, lines: outline.lines }, name, '- ');
}

/** A finding's card writes its fields with no bullet. An empty value continues on the next line that has text. */
export function findField({ line, lines }: Block, name: string, bullet: '- ' | ''): Field {
  const label = `${bullet}${name}:`;
  const at = lines.findIndex(({ text }) => text.startsWith(label));
  const found = lines[at];
  if (!found) return { name, value: undefined, quoted: false, line };
  const written =
    found.text.slice(label.length).trimStart() ||
    lines.find(({ text }, index) => index > at && text.trim())?.text.trimStart();
  const span = written?.match(/^`([^`]+)`$/)?.[1];
  return { name, value: (span ?? written)?.trim(), quoted: span !== undefined, line: found.number };
}

/** A field's value, or null if it is missing or `None`. */
export function givenValue({ value }: Field): string | null {
  return value && value !== 'None' ? value : null;
}

/** `columns` names the cells after the first. With `kinds`, such as `F|T`, only rows with such an ID are read. */
export function readTable<Name extends string, Column extends string = never>(
  outline: Outline<Name>,
  name: NoInfer<Name>,
  kinds: string | null,
  columns: readonly Column[] = [],
): Table<Column> {
  const { line, lines } = findSection(outline, name);
  const wanted = new RegExp(kinds ? `^(?:${kinds})\\p{Nd}+$` : '', 'u');
  const rows = lines.flatMap(({ number, text }) => {
    const row = text.trim();
    if (!row.startsWith('|') || !row.endsWith('|')) return [];
    const written = row.slice(1, -1).split('|');
    const cells = written.map((cell) => cell.trim().replace(/^`+|(?<!`)`+$/g, ''));
    const [id = '', ...rest] = cells;
    if (!wanted.test(id) || cells.every((cell) => /^:?-{3,}:?$/.test(cell))) return [];
    const named = Object.fromEntries(columns.map((column, at) => [column, rest[at] ?? '']));
    return { ...named, id, cells, line: number } as Row<Column>;
  });
  const width = columns.length + 1;
  return { name, line, width, rows, whole: byId(rows.filter(({ cells }) => cells.length >= width)) };
}

/** The first of each ID, in order. */
export function byId<Item extends { id: string }>(items: readonly Item[]): Map<string, Item> {
  const first = new Map<string, Item>();
  for (const item of items) if (!first.has(item.id)) first.set(item.id, item);
  return first;
}

/** Every whole word in `text` that is an ID of these kinds. Ranges are not expanded. */
export function findIds(text: string | undefined, kinds: string): Set<string> {
  return new Set(text?.match(new RegExp(`(?<![\\p{L}\\p{N}_])(?:${kinds})\\p{Nd}+(?![\\p{L}\\p{N}_])`, 'gu')));
}

/** The cards whose headings match, with what the named groups captured. A card ends at a section or a line like `end`. */
export function findCards<Part extends string = never>(outline: Outline, heading: RegExp, end: RegExp): Card<Part>[] {
  const cards: Card<Part>[] = [];
  let open: Block | undefined;
  for (const line of outline.lines) {
    const parts = heading.exec(line.text)?.groups;
    if (parts) {
      open = { ...parts, line: line.number, lines: [] };
      cards.push(open as Card<Part>);
    } else if (line.text.startsWith('## ') || end.test(line.text)) open = undefined;
    else open?.lines.push(line);
  }
  return cards;
}

export function blockText({ lines }: Block): string {
  return lines
    .map(({ text }) => text)
    .join('\n')
    .trim();
}

/** Whether a line of the file lies in a block. */
export function isInBlock(block: Block, line: number): boolean {
  return line > block.line && line <= block.line + block.lines.length;
}
