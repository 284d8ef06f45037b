import { groupBy } from '../../core/lists.js';
import { isMarkdown } from '../../core/markdown.js';
import { listFiles } from '../../core/subject.js';
import type { Anchor, Placement } from './anchors.js';
import { trackLines } from './line-tracking.js';
import {
  emptyListing,
  type Line,
  type Listing,
  listingOfPatch,
  listingOfText,
  withExcerpts,
  withinLimit,
} from './listing.js';
import type { RevisionContent } from './revisions.js';

export interface MarkdownFile {
  path: string;
  markdown: string;
}

export interface Content {
  documents: MarkdownFile[];
  listings: Listing[];
  /** The findings that are on a line which is shown, by label. */
  anchors: Map<string, Anchor>;
}

export interface LineLimit {
  /** The most numbered lines to show. */
  lines: number;
  /** The path of a file to show whole, however long it is. */
  whole?: string | undefined;
}

const MAX_MARKDOWN_LENGTH = 1024 * 1024;

/** Lays a revision out for reading. */
export function layOutContent(content: RevisionContent, placements: Map<string, Placement>, limit: LineLimit): Content {
  const { subject } = content;
  const anchors = [...placements].flatMap(([id, place]) =>
    place === 'gone' ? [] : { id, ...toListedFile(place, content) },
  );
  const byPath = groupBy(anchors, ({ path }) => path);

  const texts =
    subject.kind === 'change'
      ? []
      : listFiles(subject).map((path) => ({ path, markdown: content.snapshot.read(path) ?? '' }));
  const isRendered = ({ path, markdown }: MarkdownFile): boolean =>
    isMarkdown(path) && markdown.length <= MAX_MARKDOWN_LENGTH;
  const documents = texts.filter(isRendered);
  const whole =
    subject.kind === 'change'
      ? listChange(content, byPath)
      : texts.filter((text) => !isRendered(text)).map(({ path, markdown }) => listingOfText(path, markdown));
  const listings = withinLimit(whole, limit.lines, (path) => byPath.get(path) ?? [], limit.whole);

  const findLine = listShownLines(listings);
  const shown = anchors.filter((anchor) => findLine(anchor) || documents.some(({ path }) => path === anchor.path));
  return { documents, listings, anchors: new Map(shown.map(({ id, ...anchor }) => [id, anchor])) };
}

/** A renamed file is listed under its new path. A line of its old side that the change keeps is shown on the new side. */
function toListedFile(anchor: Anchor, { snapshot, renames }: RevisionContent): Anchor {
  const path = anchor.side === 'old' ? renames.get(anchor.path) : undefined;
  if (path === undefined) return anchor;
  const kept = trackLines(snapshot.readOld?.(anchor.path) ?? '', snapshot.read(path) ?? '')?.follow(anchor.line);
  return kept?.isSame ? { ...anchor, path, side: 'new', line: kept.line } : { ...anchor, path };
}

/** Each file's diff, with the surroundings of any cited line that is outside it. */
function listChange({ snapshot, patches, leftOut }: RevisionContent, anchors: Map<string, Anchor[]>): Listing[] {
  const listCited = (path: string): number[] =>
    (anchors.get(path) ?? []).flatMap(({ side, line }) => (side === 'new' ? line : []));
  const changed = new Set([...patches, ...leftOut].map(({ path }) => path));
  const onlyCited = [...anchors.keys()].filter((path) => !changed.has(path) && listCited(path).length > 0);
  return [
    ...patches.map(({ path, text }) => listingOfPatch(path, text)),
    ...onlyCited.map((path) => emptyListing(path, 'cited, not changed')),
    ...leftOut.map(({ path, reason }) => emptyListing(path, `not shown: ${reason}`)),
  ].map((listing) => {
    const cited = listCited(listing.path);
    return cited.length > 0 ? withExcerpts(listing, snapshot.read(listing.path) ?? '', cited) : listing;
  });
}

/** Makes the function that finds an anchor's line among these listings. */
export function listShownLines(
  listings: Listing[],
): (place: Pick<Anchor, 'path' | 'side' | 'line'>) => Line | undefined {
  const lines = new Map<string, Line>();
  for (const { path, hunks } of listings)
    for (const line of hunks.flat()) lines.set(`old ${line.old} ${path}`, line).set(`new ${line.new} ${path}`, line);
  return ({ path, side, line }) => lines.get(`${side} ${line} ${path}`);
}
