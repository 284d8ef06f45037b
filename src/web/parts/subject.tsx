import { raw } from 'hono/html';
import { counted } from '../../core/text.js';
import type { CasePageData, Comparison, PlacedFinding } from '../../views/overview/case-page.js';
import type { Listing } from '../../views/overview/listing.js';
import { type Annotation, renderDocument } from '../markdown.js';
import { FindingCard, findingsTone, Marks } from './finding.js';
import { Counts, FileListing } from './listing.js';
import type { Html } from './words.js';

const CONTENTS_FROM_FILES = 4;

/** The rendered document or the highlighted diff, with findings in the margin. */
export function Subject({ content, findings }: Pick<CasePageData, 'content' | 'findings'>): Html {
  if (content.kind === 'absent') return <p class="notice">{content.why}</p>;
  if (content.kind === 'markdown') {
    const cited = findings.flatMap((item) => (item.anchor ? { line: item.anchor.line, item } : []));
    return (
      <div class="sheet">
        <article class="prose">{raw(renderDocument(content.text, cited, annotate))}</article>
      </div>
    );
  }
  const byPath = new Map<string | undefined, PlacedFinding[]>();
  for (const one of findings) byPath.set(one.anchor?.path, [...(byPath.get(one.anchor?.path) ?? []), one]);
  return (
    <div class="margined">
      {content.listings.length >= CONTENTS_FROM_FILES && <Contents listings={content.listings} byPath={byPath} />}
      {content.listings.map((listing, at) => (
        <FileListing listing={listing} id={`file-${at + 1}`} findings={byPath.get(listing.path) ?? []} />
      ))}
    </div>
  );
}

export function Difference({ difference }: Pick<Comparison, 'difference'>): Html {
  if ('why' in difference) return <p class="notice">{difference.why}</p>;
  if (difference.length === 0) return <p class="notice">These are the same revision.</p>;
  return (
    <>
      {difference.map((listing, at) => (
        <FileListing listing={listing} id={`difference-${at + 1}`} findings={[]} />
      ))}
    </>
  );
}

function Contents(props: { listings: Listing[]; byPath: Map<string | undefined, PlacedFinding[]> }): Html {
  return (
    <details class="contents" id="contents">
      <summary>{counted(props.listings.length, 'file')}</summary>
      <ul>
        {props.listings.map((listing, at) => {
          const count = props.byPath.get(listing.path)?.length;
          return (
            <li>
              <a class="path" href={`#file-${at + 1}`}>
                {listing.path}
              </a>
              <span class="note">{count && counted(count, 'finding')}</span>
              <Counts listing={listing} />
            </li>
          );
        })}
      </ul>
    </details>
  );
}

function annotate(findings: PlacedFinding[]): Annotation {
  return {
    notes: findings.map((finding) => String(<FindingCard finding={finding} />)).join(''),
    marks: String(<Marks findings={findings} />),
    tone: findingsTone(findings),
  };
}
