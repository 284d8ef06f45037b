// The formats define their own line syntax, in which code fences and `\|` mean nothing. A Markdown parser would read
// other cells and headings than the tools that exchange these reports.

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

export interface Row {
  /** The first cell. */
  id: string;
  cells: string[];
  line: number;
}

/** A heading's line, and the lines under it. A section that is missing is empty, at line 1. */
export interface Block {
  line: number;
  lines: Line[];
}

export interface Card extends Block {
  /** What the heading's pattern captured. */
  heading: string[];
}

export interface Sheet<Name extends string = string> {
  lines: Line[];
  /** The sections that the format prescribes, in order. */
  names: readonly Name[];
  /** The line of the first `## ` heading of each name. */
  headings: Map<string, number>;
}

export function readSheet<Name extends string>(text: string, names: readonly Name[]): Sheet<Name> {
  const lines = text
    .replace(/^\uFEFF/, '')
    .split(/\r\n?|\n/)
    .map((text, index) => ({ number: index + 1, text }));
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
export function findSection<Name extends string>(sheet: Sheet<Name>, name: NoInfer<Name>): Block {
  const line = sheet.headings.get(name);
  if (line === undefined) return { line: 1, lines: [] };
  const rest = sheet.lines.slice(line);
  const follower = sheet.names[sheet.names.indexOf(name) + 1];
  let end = follower ? rest.findIndex((each) => readHeading(each) === follower) : -1;
  if (end < 0) end = rest.findIndex((each) => readHeading(each) !== undefined);
  return { line, lines: end < 0 ? rest : rest.slice(0, end) };
}

/** Looks up the fields that belong under `home`. The first match in the whole file wins, wherever it is. */
export function fieldsUnder<Name extends string>(sheet: Sheet<Name>, home: NoInfer<Name>): (name: string) => Field {
  return (name) => fieldIn({ line: sheet.headings.get(home) ?? 1, lines: sheet.lines }, name, '- ');
}

/** A finding's card writes its fields with no bullet. An empty value continues on the next line that has text. */
export function fieldIn({ line, lines }: Block, name: string, bullet: '- ' | ''): Field {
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

/** The table rows of a block: all of them, or those whose first cell is an ID of these kinds, such as `F|T`. */
export function rowsIn({ lines }: Block, kinds?: string): Row[] {
  const wanted = new RegExp(kinds ? `^(?:${kinds})\\p{Nd}+$` : '', 'u');
  return lines.flatMap(({ number, text }) => {
    const row = text.trim();
    if (!row.startsWith('|') || !row.endsWith('|')) return [];
    const cells = row
      .slice(1, -1)
      .split('|')
      .map((cell) => cell.trim().replace(/^`+|(?<!`)`+$/g, ''));
    const id = cells[0] ?? '';
    return wanted.test(id) && !cells.every((cell) => /^:?-{3,}:?$/.test(cell)) ? [{ id, cells, line: number }] : [];
  });
}

/** The cell in a column, counted from 1 as the formats do. */
export function cell(row: Row, column: number): string {
  return row.cells[column - 1] ?? '';
}

/** The first of each ID, in order. */
export function byId<Item extends { id: string }>(items: readonly Item[]): Map<string, Item> {
  const first = new Map<string, Item>();
  for (const item of items) if (!first.has(item.id)) first.set(item.id, item);
  return first;
}

/** Every whole word in `text` that is an ID of these kinds. Ranges are not expanded. */
export function idsIn(text: string | undefined, kinds: string): Set<string> {
  return new Set(text?.match(new RegExp(`(?<![\\p{L}\\p{N}_])(?:${kinds})\\p{Nd}+(?![\\p{L}\\p{N}_])`, 'gu')));
}

/** The cards whose headings match `heading`, anywhere in the file. A card ends at a section or at a line like `end`. */
export function cardsIn(sheet: Sheet, heading: RegExp, end: RegExp): Card[] {
  const cards: Card[] = [];
  let open: Card | undefined;
  for (const line of sheet.lines) {
    const match = heading.exec(line.text);
    if (match) {
      open = { heading: match.slice(1), line: line.number, lines: [] };
      cards.push(open);
    } else if (line.text.startsWith('## ') || end.test(line.text)) open = undefined;
    else open?.lines.push(line);
  }
  return cards;
}

/** Whether a line of the file lies in a block. */
export function holds(block: Block, line: number): boolean {
  return line > block.line && line <= block.line + block.lines.length;
}
