import { raw } from 'hono/html';
import type { Child } from 'hono/jsx';
import { groupBy } from '../../core/lists.js';
import type { Anchor } from '../../views/overview/anchors.js';
import type { PlacedFinding } from '../../views/overview/case-page.js';
import type { Line, Listing } from '../../views/overview/listing.js';
import { detectLanguage, highlightedLines } from '../highlight.js';
import { fileId } from '../links.js';
import { markEditedWords, markQuote } from '../marks.js';
import { FindingCard, FindingLink } from './finding.js';
import type { Html } from './words.js';

/** A finding, and where it goes. `tone` is the class that colours its line. */
export interface MarginNote {
  finding: PlacedFinding;
  anchor: Anchor;
  tone: string;
}

/** Gives the address at which a file is shown whole, or null if there is none. */
export type WholeLink = (path: string, id: string) => string | null;

interface Row {
  line: Line;
  html: string;
  notes: MarginNote[];
}

interface Props {
  listing: Listing;
  /** Among `edits`, the edited words are marked, and a finding does not part a line from its replacement. */
  section: 'file' | 'edits';
  notes: MarginNote[] | undefined;
  wholeLink: WholeLink;
}

/** The browser lays out only the stretches that are in view, so none may be long. */
const STRETCH_LINES = 60;
const SHARED_MARGIN_LINES = 3;
const SIGNS = { same: ' ', added: '+', removed: '−' };

/** One file. Each stretch of lines starts at a finding, which keeps the margin level with the code. */
export function FileListing({ listing, section, notes = [], wholeLink }: Props): Html {
  const id = fileId(section, listing.path);
  const isComparison = section === 'edits';
  const whole = listing.isCut && wholeLink(listing.path, id);
  const cited = groupBy(notes, ({ anchor }) => `${anchor.side} ${anchor.line}`);
  const layOutHunk = (hunk: Line[]): Row[][] => {
    const rows = buildRows(hunk, detectLanguage(listing.path), cited);
    if (isComparison) for (const [removed, added] of pairEditedRows(rows)) markEditedWords(removed, added);
    return splitIntoStretches(rows, isComparison ? SHARED_MARGIN_LINES : 0);
  };
  const header = (
    <>
      <span class="note">{listing.notes.join(' · ')}</span>
      <Counts listing={listing} />
    </>
  );
  return (
    <FileBox id={id} path={listing.path} header={header}>
      {whole && (
        <div class="gap">
          <a href={whole}>Show the whole file</a>
        </div>
      )}
      {listing.hunks.map((hunk, at) => (
        <>
          {at > 0 && <div class="gap">⋯</div>}
          {layOutHunk(hunk).map((rows) => (
            <Stretch rows={rows} file={id} Card={isComparison ? FindingLink : FindingCard} />
          ))}
        </>
      ))}
    </FileBox>
  );
}

/** A file that can be collapsed. */
export function FileBox(props: { id: string; path: string; header: Child; children: Child }): Html {
  return (
    <details class="file" id={props.id} open>
      <summary>
        <span class="path">{props.path}</span>
        {props.header}
      </summary>
      {props.children}
    </details>
  );
}

export function Counts({ listing: { added, removed } }: { listing: Listing }): Html {
  return (
    <span class="counts">
      {added > 0 && <span class="good">+{added}</span>} {removed > 0 && <span class="bad">−{removed}</span>}
    </span>
  );
}

function Stretch({ rows, file, Card }: { rows: Row[]; file: string; Card: typeof FindingLink }): Html {
  const { line } = rows[0] as Row;
  const cards = rows.flatMap(({ notes }) => notes).map(({ finding }) => <Card finding={finding} />);
  return (
    <div class="stretch" id={`${file}-${line.new ?? `old-${line.old}`}`}>
      <div class="lines">{rows.map(renderRow)}</div>
      {cards.length > 0 && <div class="notes">{cards}</div>}
    </div>
  );
}

function renderRow({ line, html, notes }: Row): Html {
  const { tone } = notes.find((note) => note.tone !== 'settled') ?? notes[0] ?? {};
  return (
    <div class={tone ? `${line.kind} cited ${tone}` : line.kind}>
      <i>{line.old}</i>
      <i>{line.new}</i>
      <i>{SIGNS[line.kind]}</i>
      <code>{raw(html)}</code>
    </div>
  );
}

/** Each side is highlighted and searched for quotes by itself, since the two together are in no language. */
function buildRows(hunk: Line[], language: string, cited: Map<string, MarginNote[]>): Row[] {
  const rows = hunk.map((line): Row => {
    const notes = [...(cited.get(`new ${line.new}`) ?? []), ...(cited.get(`old ${line.old}`) ?? [])];
    return { line, html: '', notes };
  });
  const sides = {
    old: rows.filter(({ line }) => line.kind !== 'added'),
    new: rows.filter(({ line }) => line.kind !== 'removed'),
  };
  for (const side of sides.new.length < rows.length ? [sides.old, sides.new] : [sides.new]) {
    const html = highlightedLines(
      side.map(({ line }) => line.text),
      language,
    );
    for (const [at, row] of side.entries()) row.html = html[at] ?? '';
  }
  for (const [name, side] of Object.entries(sides))
    for (const [at, { notes }] of side.entries())
      for (const { anchor, tone } of notes)
        if (anchor.side === name && anchor.quote) markQuote(side, at, anchor.quote, tone);
  return rows;
}

/** Each removed line with the added line in the same position, where an edit replaces as many lines as it removes. */
function pairEditedRows(rows: Row[]): [removed: Row, added: Row][] {
  const signs = rows.map(({ line }) => line.kind.charAt(0)).join('');
  return [...signs.matchAll(/(r+)(a*)/g)].flatMap(({ index, 1: removed = '', 2: added = '' }) =>
    removed.length === added.length
      ? rows
          .slice(index, index + removed.length)
          .map((row, at): [Row, Row] => [row, rows[index + removed.length + at] as Row])
      : [],
  );
}

/** A cited row starts a new stretch, unless it is within `shared` lines of the finding that started this one. */
function splitIntoStretches(rows: Row[], shared: number): Row[][] {
  const stretches: Row[][] = [];
  for (const row of rows) {
    const last = stretches.at(-1) ?? [];
    const isNearFinding = Boolean(last[0]?.notes.length) && last.length <= shared;
    if (last.length > 0 && last.length < STRETCH_LINES && (row.notes.length === 0 || isNearFinding)) last.push(row);
    else stretches.push([row]);
  }
  return stretches;
}
