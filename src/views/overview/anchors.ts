import type { Finding } from '../../core/case.js';
import { summarizeClaims, summarizeFinding } from '../../core/finding.js';
import { grounderFor } from '../../review/ground/grounding.js';
import type { Citation, Snapshot } from '../../subjects/rules/snapshot.js';
import { type LineTracker, trackLines } from './line-tracking.js';
import type { SideLine } from './listing.js';
import type { Revision, RevisionContent, RevisionReader } from './revisions.js';

/** Where a finding is in one revision. On the old side of a renamed file, `path` is the old path. */
export interface Anchor extends SideLine {
  path: string;
  /** The words to mark there. Null if the finding cites only a line, or its words have been rewritten. */
  quote: string | null;
  isRewritten: boolean;
}

/** `gone` means that the passage which it cited has been deleted since. */
export type Placement = Anchor | 'gone';

type Locator = (cited: Citation) => Anchor | null;

/**
 * The place in `shown` of each finding that has one, by its label. A finding is located in the latest revision that it was
 * raised on, and followed from there through the edits. A search for its quote could find the same words elsewhere.
 */
export function placeFindings(
  shown: Revision,
  revisions: Revision[],
  read: RevisionReader,
  findings: Finding[],
): Map<string, Placement> {
  const placements = new Map<string, Placement>();
  const now = read(shown);
  if ('why' in now) return placements;
  const locateNow = makeLocator(now.snapshot);
  const unplaced = (): Finding[] => findings.filter(({ label }) => !placements.has(label));

  for (const revision of revisions.slice(0, shown.number).reverse()) {
    const raised = unplaced().filter((finding) => listClaimsOn(revision, finding).length > 0);
    const then = raised.length > 0 ? read(revision) : null;
    if (!then || 'why' in then) continue;
    const locateThen = then === now ? locateNow : makeLocator(then.snapshot);
    const follow = makeFollower(then, now, locateNow);
    for (const finding of raised) {
      const cited = summarizeClaims(listClaimsOn(revision, finding));
      const origin = cited.grounding === 'missing' ? null : locateThen(cited);
      const placement = origin && (then === now ? origin : follow(origin));
      if (placement) placements.set(finding.label, placement);
    }
  }
  // The rest came from outside a round, from a later one, or from a revision that is not on this machine.
  for (const finding of unplaced()) {
    const cited = summarizeFinding(finding);
    if (cited.grounding === 'missing' || !cited.quote?.trim()) continue;
    const found = locateNow(cited);
    const isInSubject = now.snapshot.subjectPaths.includes(cited.path ?? '');
    if (found && found.path === (cited.path ?? found.path)) placements.set(finding.label, found);
    else if (shown === revisions.at(-1) && isInSubject && cited.grounding !== 'none')
      placements.set(finding.label, 'gone');
  }
  return placements;
}

function listClaimsOn({ rounds }: Revision, { claims }: Finding): Finding['claims'] {
  return claims.filter(({ round }) => rounds.some(({ id }) => id === round));
}

function makeLocator(snapshot: Snapshot): Locator {
  const locate = grounderFor(snapshot);
  return (cited) => {
    const { grounding, path, line, side } = locate(cited);
    if (grounding === 'missing' || path === null || line === null) return null;
    return { path, side, line, quote: cited.quote?.trim() || null, isRewritten: false };
  };
}

/** Makes the function that carries a place in `then` over to `now`. It gives null if that cannot be told. */
function makeFollower(
  then: RevisionContent,
  now: RevisionContent,
  locate: Locator,
): (from: Anchor) => Placement | null {
  type File = Pick<Anchor, 'path' | 'side'>;
  const readSide = ({ snapshot }: RevisionContent, { path, side }: File): string | null =>
    (side === 'new' ? snapshot.read(path) : snapshot.readOld?.(path)) ?? null;
  const trackers = new Map<string, LineTracker | null>();
  const track = (from: File, to: File): LineTracker | null => {
    const key = JSON.stringify([from.path, from.side, to.path, to.side]);
    if (!trackers.has(key)) trackers.set(key, trackLines(readSide(then, from) ?? '', readSide(now, to) ?? ''));
    return trackers.get(key) ?? null;
  };

  return (from) => {
    const { quote } = from;
    const newSide: File = { path: now.renames.get(from.path) ?? from.path, side: 'new' };
    const oldSide: File = { path: from.path, side: 'old' };
    const sides = from.side === 'new' ? [newSide, oldSide] : [oldSide, newSide];
    const file = sides.find((one) => readSide(now, one) !== null) ?? newSide;
    const tracker = track(from, file);
    const followed = tracker?.follow(from.line);

    const found = quote === null ? null : locate({ path: file.path, line: followed?.line ?? from.line, quote });
    if (found) {
      const isSameFile = found.path === file.path && found.side === file.side;
      if (isSameFile && found.line === followed?.line) return found;
      // Elsewhere, the words count only if this edit moved or removed them. Words that were already there are a twin.
      const isRemovedLine =
        found.side === 'old' && from.side === 'new' && found.path === from.path && !followed?.isSame;
      if (isRemovedLine || ((isSameFile ? tracker : track(found, found))?.isEdited(found.line) ?? true)) return found;
    }
    if (!tracker) return null;
    if (!followed || (quote !== null && tracker.isCutFrom(from.line, quote))) return 'gone';
    return { ...file, line: followed.line, quote: null, isRewritten: quote !== null || !followed.isSame };
  };
}
