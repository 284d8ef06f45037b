import type { Token } from 'markdown-it';
import { addToList } from '../core/lists.js';
import { highlightedLines } from './highlight.js';
import { parseDocument, renderInlineTokens, renderTokens } from './markdown.js';
import { markQuote } from './marks.js';

/* A Markdown document with notes beside the lines that they cite. The notes are floats, so no script places them. */

/** `card` and `label` are our own HTML. `tone` is the class that colours the cited words. */
export interface Note {
  line: number;
  quote: string | null;
  tone: string;
  card: string;
  label: string;
}

/** A stretch of the document's HTML. */
interface Piece {
  html: string;
}

/** The rendering of one line of the source, and the pieces that open and close the block that it is in. */
interface SourceLine extends Piece {
  line: number;
  kind: 'text' | 'row';
  block: { open: Piece; close: Piece; firstLine: number };
}

/** A note further into a paragraph than this many lines is placed inside it. Otherwise it stands beside the top. */
const LINES_BESIDE_TOP = 2;
/** Bounds on the characters that count towards a column's width. */
const [NARROWEST, WIDEST] = [6, 40];

/** Each note goes with its line, or else the nearest one above. */
export function renderDocument(text: string, notes: Note[]): string {
  const pieces = layOut(parseDocument(text), notes);
  const lines = pieces.filter((piece): piece is SourceLine => 'line' in piece);
  if (lines.length === 0) return [...notes.map(({ card }) => card), ...pieces.map(({ html }) => html)].join('');

  const byLine = new Map<SourceLine, { note: Note; isMarked: boolean }[]>();
  let at = 0;
  for (const note of notes.toSorted((a, b) => a.line - b.line)) {
    while ((lines[at + 1]?.line ?? Infinity) <= note.line) at++;
    const line = lines[at] as SourceLine;
    const isMarked = note.quote !== null && markQuote(lines, at, note.quote, `cited ${note.tone}`);
    addToList(byLine, line, { note, isMarked });
  }

  const cardsByBlock = new Map<SourceLine['block'], { kind: SourceLine['kind']; cards: string }>();
  for (const [line, own] of byLine) {
    const { block, kind } = line;
    const unmarked = own.filter(({ isMarked }) => !isMarked).map(({ note }) => note.tone);
    const tone = unmarked.find((one) => one !== 'settled') ?? unmarked[0];
    if (tone && kind === 'row') block.open.html = `<tr class="cited ${tone}">`;
    else if (tone) line.html = `<span class="cited ${tone}">${line.html}</span>`;
    line.html += own.map(({ note }) => note.label).join('');

    const cards = own.map(({ note }) => note.card).join('');
    const isInside = line.line - block.firstLine > LINES_BESIDE_TOP;
    if (isInside) {
      // The word joiner keeps the float with the word after it, where the text wraps just before that word.
      line.html = `&NoBreak;<div class="notes">${cards}</div>${line.html}`;
      // A `p` element cannot hold a card.
      block.open.html = block.open.html.replace('<p>', '<div class="paragraph">');
      block.close.html = block.close.html.replace('</p>', '</div>');
    }
    cardsByBlock.set(block, { kind, cards: (cardsByBlock.get(block)?.cards ?? '') + (isInside ? '' : cards) });
  }
  for (const [{ open, close }, { kind, cards }] of cardsByBlock) {
    const isRow = kind === 'row';
    const lead = isRow
      ? `<tbody class="noted"><tr class="level"></tr><tr class="notes"><td>${cards}</td></tr>`
      : `<div class="noted"><div class="level"></div><div class="notes">${cards}</div><div>`;
    open.html = lead + open.html;
    close.html += isRow ? '</tbody>' : '</div></div>';
  }
  return pieces.map(({ html }) => html).join('');
}

function layOut(tokens: Token[], notes: Note[]): Piece[] {
  const pieces: Piece[][] = [];
  for (let at = 0; at < tokens.length; ) {
    const token = tokens[at] as Token;
    let end = at + 1;
    if (token.type === 'table_open') {
      while (tokens[end - 1]?.type !== 'table_close') end++;
      pieces.push(layOutTable(tokens.slice(at, end), notes));
    } else if (tokens[at + 1]?.type === 'inline') {
      end = at + 3;
      pieces.push(layOutText(tokens.slice(at, end) as [Token, Token, Token]));
    } else if (token.type === 'fence' || token.type === 'code_block') pieces.push(layOutCode(token));
    else pieces.push([{ html: renderTokens([token]) }]);
    at = end;
  }
  return pieces.flat();
}

/** A paragraph or a heading, split at each line break that is outside emphasis and links. */
function layOutText([opening, inline, closing]: [Token, Token, Token]): Piece[] {
  let line = (inline.map?.[0] ?? 0) + 1;
  const block = { open: { html: renderTokens([opening]) }, close: { html: renderTokens([closing]) }, firstLine: line };
  const groups = [{ line, tokens: [] as Token[] }];
  let depth = 0;
  for (const child of inline.children ?? []) {
    groups.at(-1)?.tokens.push(child);
    depth += child.nesting;
    if (!child.type.endsWith('break')) continue;
    line++;
    if (depth === 0) groups.push({ line, tokens: [] });
  }
  const lines = groups.map(
    (group): SourceLine => ({ html: renderInlineTokens(group.tokens), line: group.line, kind: 'text', block }),
  );
  return [block.open, ...lines, block.close];
}

/** Each line of code is a block of its own, so that a note can stand beside any of them. */
function layOutCode({ type, content, info, map }: Token): Piece[] {
  const first = (map?.[0] ?? 0) + (type === 'fence' ? 2 : 1);
  const lines = highlightedLines(content.replace(/\n$/, '').split('\n'), info.trim().split(/\s/)[0] ?? '');
  const pieces = lines.flatMap((html, at) => wrapLine('<code>', { html, line: first + at, kind: 'text' }, '</code>'));
  return [{ html: '<div class="code-block">' }, ...pieces, { html: '</div>' }];
}

/**
 * A float cannot leave a table. So in a table that has notes, each row is laid out by itself (see `.split` in the
 * style sheet), and every cell carries its column's width.
 */
function layOutTable(tokens: Token[], notes: Note[]): Piece[] {
  const rows: { line: number; cells: Token[] }[] = [];
  for (const token of tokens) {
    if (token.type === 'tr_open') rows.push({ line: (token.map?.[0] ?? 0) + 1, cells: [] });
    else if (/^(?:t[hd]_|inline)/.test(token.type)) rows.at(-1)?.cells.push(token);
  }
  const [first = 0, last = 0] = tokens[0]?.map ?? [];
  // A note on the blank line below a table goes with its last row.
  if (!notes.some(({ line }) => line > first && line <= last + 1)) return [{ html: renderTokens(tokens) }];

  const weights: number[] = [];
  for (const { cells } of rows)
    for (const [column, { content }] of cells.filter(({ type }) => type === 'inline').entries())
      weights[column] = Math.max(weights[column] ?? NARROWEST, Math.min(content.length + 3, WIDEST));
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const pieces = rows.flatMap(({ line, cells }) => {
    for (const [column, cell] of cells.filter(({ nesting }) => nesting === 1).entries())
      cell.attrSet('width', `${((100 * (weights[column] ?? 0)) / total).toFixed(1)}%`);
    // The last cell is left open, so that labels go inside it.
    return wrapLine(
      '<tr>',
      { html: renderTokens(cells.slice(0, -1)), line, kind: 'row' },
      `</${cells.at(-1)?.tag}></tr>`,
    );
  });
  return [{ html: '<table class="split">' }, ...pieces, { html: '</table>' }];
}

function wrapLine(opening: string, line: Omit<SourceLine, 'block'>, closing: string): Piece[] {
  const block = { open: { html: opening }, close: { html: closing }, firstLine: line.line };
  return [block.open, Object.assign(line, { block }), block.close];
}
