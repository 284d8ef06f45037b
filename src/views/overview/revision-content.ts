import { isMarkdown } from '../../workspace/files.js';
import type { Anchor } from './anchors.js';
import {
  emptyListing,
  type Listing,
  listingOfPatch,
  listingOfText,
  type SideLine,
  withExcerpts,
  withinLimit,
} from './listing.js';
import type { Absent, Revision, RevisionContent } from './revisions.js';

export type Content = { kind: 'markdown'; text: string } | { kind: 'listings'; listings: Listing[] } | Absent;

export const MAX_LINES = 20_000;
const MAX_MARKDOWN_LENGTH = 1024 * 1024;

/** A revision laid out for reading, with those of the anchors that are in view there. */
export function layOutContent(
  { subject }: Revision,
  { snapshot, patches, leftOut }: RevisionContent,
  anchors: Map<string, Anchor>,
): { content: Content; anchors: Map<string, Anchor> } {
  const spots = new Map<string, SideLine[]>();
  for (const anchor of anchors.values()) spots.set(anchor.path, [...(spots.get(anchor.path) ?? []), anchor]);

  let listings: Listing[];
  if (subject.kind === 'change') {
    const changed = new Set(patches.map(({ path }) => path));
    listings = [
      ...patches.map(({ path, text }) => listingOfPatch(path, text)),
      ...[...spots.keys()].filter((path) => !changed.has(path)).map((path) => emptyListing(path, 'cited, not changed')),
      ...leftOut.map(({ path, reason }) => emptyListing(path, `not shown: ${reason}`)),
    ].map((listing) => {
      const cited = (spots.get(listing.path) ?? []).flatMap(({ side, line }) => (side === 'new' ? line : []));
      return cited.length > 0 ? withExcerpts(listing, snapshot.read(listing.path) ?? '', cited) : listing;
    });
  } else if (subject.kind === 'documents') {
    listings = subject.files.map(({ path }) => listingOfText(path, snapshot.read(path) ?? ''));
  } else {
    const text = snapshot.read(subject.path) ?? '';
    if (isMarkdown(subject.path) && text.length <= MAX_MARKDOWN_LENGTH) {
      return { content: { kind: 'markdown', text }, anchors };
    }
    listings = [listingOfText(subject.path, text)];
  }
  listings = withinLimit(listings, MAX_LINES, (path) => spots.get(path) ?? []);
  return { content: { kind: 'listings', listings }, anchors: shownAmong(anchors, listings) };
}

function shownAmong(anchors: Map<string, Anchor>, listings: Listing[]): Map<string, Anchor> {
  const shown = new Set(
    listings.flatMap(({ path, hunks }) =>
      hunks.flat().flatMap((line) => [`old ${line.old} ${path}`, `new ${line.new} ${path}`]),
    ),
  );
  return new Map([...anchors].filter(([, { path, side, line }]) => shown.has(`${side} ${line} ${path}`)));
}
