import { raw } from 'hono/html';
import type { PlacedFinding } from '../../views/overview/case-page.js';
import type { Line, Listing } from '../../views/overview/listing.js';
import { detectLanguage, highlightedLines } from '../highlight.js';
import { FindingCard, findingsTone } from './finding.js';
import type { Html } from './words.js';

interface Row {
  line: Line;
  html: string;
  findings: PlacedFinding[];
}

/** The browser lays out only the stretches that are in view, so none may be long. */
const STRETCH_LINES = 60;
const SIGNS = { same: ' ', added: '+', removed: '−' };

/** One file. Each stretch of lines starts at a finding, which keeps the margin level with the code. */
export function FileListing({
  listing,
  id,
  findings,
}: {
  listing: Listing;
  id: string;
  findings: PlacedFinding[];
}): Html {
  const { path, notes, hunks } = listing;
  const cited = new Map<string, PlacedFinding[]>();
  for (const finding of findings) {
    const key = `${finding.anchor?.side} ${finding.anchor?.line}`;
    cited.set(key, [...(cited.get(key) ?? []), finding]);
  }
  const buildRows = (hunk: Line[]): Row[] => {
    const html = highlighted(hunk, detectLanguage(path));
    return hunk.map((line) => ({
      line,
      html: html.get(line) ?? '',
      findings: [...(cited.get(`new ${line.new}`) ?? []), ...(cited.get(`old ${line.old}`) ?? [])],
    }));
  };
  return (
    <details class="file" id={id} open>
      <summary>
        <span class="path">{path}</span>
        <span class="note">{notes.join(' · ')}</span>
        <Counts listing={listing} />
      </summary>
      {hunks.map((hunk, at) => (
        <>
          {at > 0 && <div class="gap">⋯</div>}
          {splitIntoStretches(buildRows(hunk)).map((rows) => (
            <div class="stretch">
              <div class="lines">{rows.map(renderRow)}</div>
              {rows[0]?.findings.length ? (
                <div class="notes">
                  {rows[0].findings.map((finding) => (
                    <FindingCard finding={finding} />
                  ))}
                </div>
              ) : null}
            </div>
          ))}
        </>
      ))}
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

function renderRow({ line, html, findings }: Row): Html {
  return (
    <div class={findings.length > 0 ? `${line.kind} cited ${findingsTone(findings)}` : line.kind}>
      <i>{line.old}</i>
      <i>{line.new}</i>
      <i>{SIGNS[line.kind]}</i>
      <code>{raw(html)}</code>
    </div>
  );
}

/** Each side is highlighted by itself, since the two together are in no language. */
function highlighted(hunk: Line[], language: string): Map<Line, string> {
  const hasOld = hunk.some(({ kind }) => kind === 'removed');
  const sides = [
    hasOld ? hunk.filter(({ kind }) => kind !== 'added') : [],
    hunk.filter(({ kind }) => kind !== 'removed'),
  ];
  return new Map(
    sides.flatMap((lines) => {
      const texts = lines.map(({ text }) => text);
      return highlightedLines(texts, language).map((html, at) => [lines[at] as Line, html] as const);
    }),
  );
}

function splitIntoStretches(rows: Row[]): Row[][] {
  const stretches: Row[][] = [];
  for (const row of rows) {
    const last = stretches.at(-1);
    if (last && last.length < STRETCH_LINES && row.findings.length === 0) last.push(row);
    else stretches.push([row]);
  }
  return stretches;
}
