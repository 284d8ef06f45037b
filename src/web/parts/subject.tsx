import { raw } from 'hono/html';
import { addToList } from '../../core/lists.js';
import { counted } from '../../core/text.js';
import type { Anchor } from '../../views/overview/anchors.js';
import type { CasePageData, PlacedFinding } from '../../views/overview/case-page.js';
import type { Comparison } from '../../views/overview/comparison.js';
import type { Listing } from '../../views/overview/listing.js';
import type { MarkdownFile } from '../../views/overview/revision-content.js';
import { renderDocument } from '../document.js';
import { fileId } from '../links.js';
import { FindingCard, FindingLabel, findingTone } from './finding.js';
import { Counts, FileBox, FileListing, type MarginNote, type WholeLink } from './listing.js';
import type { Html } from './words.js';

const CONTENTS_FROM_FILES = 4;

type NotesByPath = Map<string, MarginNote[]>;

/** The rendered documents or the highlighted diff, with findings in the margin. */
export function Subject({
  casePage: { content, findings },
  wholeLink,
}: {
  casePage: CasePageData;
  wholeLink: WholeLink;
}): Html {
  if ('why' in content) return <p class="notice">{content.why}</p>;
  const { documents, listings, anchors } = content;
  const notes = groupNotes(findings, anchors);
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
      {listings.map((listing) => (
        <FileListing section="file" listing={listing} notes={notes.get(listing.path)} wholeLink={wholeLink} />
      ))}
    </div>
  );
}

/** The author's edits between two revisions, with the findings on those lines. */
export function Difference(props: { comparison: Comparison; findings: PlacedFinding[]; wholeLink: WholeLink }): Html {
  const { difference, isRebased, anchors } = props.comparison;
  if ('why' in difference) return <p class="notice">{difference.why}</p>;
  if (difference.length === 0)
    return (
      <p class="notice">
        {isRebased ? 'The author changed nothing. Only the base moved.' : 'These have the same content.'}
      </p>
    );
  const notes = groupNotes(props.findings, anchors);
  return (
    <div class="margined">
      {difference.map((listing) => (
        <FileListing section="edits" listing={listing} notes={notes.get(listing.path)} wholeLink={props.wholeLink} />
      ))}
    </div>
  );
}

function groupNotes(findings: PlacedFinding[], anchors: Map<string, Anchor>): NotesByPath {
  const notes: NotesByPath = new Map();
  for (const finding of findings) {
    const anchor = anchors.get(finding.id);
    if (anchor) addToList(notes, anchor.path, { finding, anchor, tone: findingTone(finding) });
  }
  return notes;
}

function Document({ file: { path, markdown }, notes }: { file: MarkdownFile; notes: NotesByPath }): Html {
  const own = (notes.get(path) ?? []).map(({ finding, anchor, tone }) => {
    return {
      ...anchor,
      tone,
      card: String(<FindingCard finding={finding} />),
      label: String(<FindingLabel finding={finding} />),
    };
  });
  return (
    <div class="sheet">
      <article class="prose">{raw(renderDocument(markdown, own))}</article>
    </div>
  );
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
