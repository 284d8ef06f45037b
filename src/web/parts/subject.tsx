import { raw } from 'hono/html';
import { addToList } from '../../core/lists.js';
import { counted } from '../../core/text.js';
import type { CasePageData, PlacedFinding } from '../../views/overview/case-page.js';
import type { Comparison } from '../../views/overview/comparison.js';
import type { Listing } from '../../views/overview/listing.js';
import type { MarkdownFile } from '../../views/overview/revision-content.js';
import { renderDocument } from '../document.js';
import { fileId } from '../links.js';
import { FindingCard, FindingLabel, FindingLink, findingTone } from './finding.js';
import { Counts, FileBox, FileListing, type MarginNote } from './listing.js';
import type { Html } from './words.js';

const CONTENTS_FROM_FILES = 4;

/** Gives the address at which a file is shown whole, or null if there is none. */
export type WholeLink = (path: string, id: string) => string | null;

type NotesByPath = Map<string, (MarginNote & { finding: PlacedFinding })[]>;

/** The rendered documents or the highlighted diff, with findings in the margin. */
export function Subject({
  casePage: { content, findings },
  wholeLink,
}: {
  casePage: CasePageData;
  wholeLink: WholeLink;
}): Html {
  if (content.kind === 'absent') return <p class="notice">{content.why}</p>;
  const { documents, listings } = content;
  const notes = groupNotes(findings, 'anchor', (finding) => <FindingCard finding={finding} />);
  const files = [...documents, ...listings];
  return (
    <div class="margined">
      {files.length >= CONTENTS_FROM_FILES && <Contents files={files} notes={notes} />}
      {documents.map((file) =>
        files.length === 1 ? (
          <Document file={file} notes={notes} />
        ) : (
          <FileBox
            id={fileId('file', file.path)}
            path={file.path}
            header={<FindingCount notes={notes.get(file.path)} />}
          >
            <Document file={file} notes={notes} />
          </FileBox>
        ),
      )}
      <Listings section="file" listings={listings} notes={notes} wholeLink={wholeLink} />
    </div>
  );
}

/** The author's edits between two revisions, with the findings on those lines. */
export function Difference(props: { comparison: Comparison; findings: PlacedFinding[]; wholeLink: WholeLink }): Html {
  const { difference, isRebased } = props.comparison;
  if ('why' in difference) return <p class="notice">{difference.why}</p>;
  if (difference.length === 0)
    return (
      <p class="notice">
        {isRebased ? 'The author changed nothing. Only the base moved.' : 'These have the same content.'}
      </p>
    );
  const notes = groupNotes(props.findings, 'anchorInComparison', (finding) => <FindingLink finding={finding} />);
  return (
    <div class="margined">
      <Listings section="edits" listings={difference} notes={notes} wholeLink={props.wholeLink} />
    </div>
  );
}

function groupNotes(
  findings: PlacedFinding[],
  place: 'anchor' | 'anchorInComparison',
  render: (finding: PlacedFinding) => Html,
): NotesByPath {
  const notes: NotesByPath = new Map();
  for (const finding of findings) {
    const anchor = finding[place];
    if (anchor) addToList(notes, anchor.path, { finding, anchor, tone: findingTone(finding), card: render(finding) });
  }
  return notes;
}

function Document({ file: { path, markdown }, notes }: { file: MarkdownFile; notes: NotesByPath }): Html {
  const own = (notes.get(path) ?? []).map(({ finding, anchor, tone, card }) => {
    return { ...anchor, tone, card: String(card), label: String(<FindingLabel finding={finding} />) };
  });
  return (
    <div class="sheet">
      <article class="prose">{raw(renderDocument(markdown, own))}</article>
    </div>
  );
}

function Listings(props: {
  section: 'file' | 'edits';
  listings: Listing[];
  notes: NotesByPath;
  wholeLink: WholeLink;
}): Html {
  const boxes = props.listings.map((listing) => {
    const { path } = listing;
    const id = fileId(props.section, path);
    return (
      <FileListing
        listing={listing}
        id={id}
        notes={props.notes.get(path) ?? []}
        wholeLink={props.wholeLink(path, id)}
        isComparison={props.section === 'edits'}
      />
    );
  });
  return <>{boxes}</>;
}

function Contents({ files, notes }: { files: (MarkdownFile | Listing)[]; notes: NotesByPath }): Html {
  return (
    <details class="contents" id="contents">
      <summary>{counted(files.length, 'file')}</summary>
      <ul>
        {files.map((file) => (
          <li>
            <a class="path" href={`#${fileId('file', file.path)}`}>
              {file.path}
            </a>
            <FindingCount notes={notes.get(file.path)} />
            {'hunks' in file && <Counts listing={file} />}
          </li>
        ))}
      </ul>
    </details>
  );
}

function FindingCount({ notes }: { notes: MarginNote[] | undefined }): Html {
  return <span class="note">{notes && counted(notes.length, 'finding')}</span>;
}
