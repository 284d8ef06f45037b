import type { Finding } from '../../core/case.js';
import { currentGist, gistOf } from '../../core/finding.js';
import { grounderFor, type Snapshot } from '../../review/grounding.js';
import { isMarkdown } from '../files.js';
import {
  emptyListing,
  type Listing,
  listingOfPatch,
  listingOfText,
  type Spot,
  withExcerpts,
  withinLimit,
} from './listing.js';
import type { Absent, Opened, Revision } from './revisions.js';

/** Where a finding is in the revision that is shown. */
export interface Anchor extends Spot {
  path: string;
}

export type Content = { kind: 'markdown'; text: string } | { kind: 'listings'; listings: Listing[] } | Absent;

export const MAX_LINES = 20_000;
const MAX_MARKDOWN_LENGTH = 1024 * 1024;

/** A revision laid out for reading, and the place in it of each finding that has one, by the finding's id. */
export function contentOf(
  revision: Revision,
  opened: Opened,
  findings: Finding[],
): { content: Content; anchors: Map<string, Anchor> } {
  const { subject } = revision;
  const { snapshot, patches, leftOut } = opened;
  const anchors = anchorsOf(revision, snapshot, findings);
  const spots = new Map<string, Spot[]>();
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

/** A quote is followed from revision to revision. A bare line number holds only for the revision that it was given for. */
function anchorsOf({ rounds }: Revision, snapshot: Snapshot, findings: Finding[]): Map<string, Anchor> {
  const own = new Set<string | null>(rounds.map(({ id }) => id));
  const sides = [
    { side: 'new', ground: grounderFor({ ...snapshot, readOld: () => null }) },
    { side: 'old', ground: grounderFor(snapshot) },
  ] as const;
  const anchors = new Map<string, Anchor>();
  for (const finding of findings) {
    const here = finding.claims.filter(({ round }) => own.has(round));
    const cited = here.length > 0 ? gistOf(here) : currentGist(finding);
    if (cited.grounding === 'missing' || (here.length === 0 && !cited.quote?.trim())) continue;
    for (const { side, ground } of sides) {
      const { grounding, path, line } = ground(cited);
      if (grounding === 'missing' || path === null || line === null || path !== (cited.path ?? path)) continue;
      anchors.set(finding.id, { path, side, line });
      break;
    }
  }
  return anchors;
}

function shownAmong(anchors: Map<string, Anchor>, listings: Listing[]): Map<string, Anchor> {
  const shown = new Set(
    listings.flatMap(({ path, hunks }) =>
      hunks.flat().flatMap((line) => [`old ${line.old} ${path}`, `new ${line.new} ${path}`]),
    ),
  );
  return new Map([...anchors].filter(([, { path, side, line }]) => shown.has(`${side} ${line} ${path}`)));
}
