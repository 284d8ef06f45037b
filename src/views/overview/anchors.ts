import type { Finding } from '../../core/case.js';
import { summarizeClaims, summarizeFinding } from '../../core/finding.js';
import { locatorFor } from '../../review/ground/grounding.js';
import type { Snapshot } from '../../subjects/rules/snapshot.js';
import { lineFollower, type SideLine } from './listing.js';
import type { Revision, RevisionReader } from './revisions.js';

/** Where a finding is in one revision. */
export interface Anchor extends SideLine {
  path: string;
}

/**
 * The place in `shown` of each finding that has one, by its id. One whose quote has been rewritten, as by its fix, is
 * followed from the latest earlier revision that it was raised on.
 */
export function anchorsIn(
  shown: Revision,
  revisions: Revision[],
  open: RevisionReader,
  findings: Finding[],
): Map<string, Anchor> {
  const now = open(shown);
  if ('why' in now) return new Map();
  const anchors = quotedIn(shown, now.snapshot, findings);
  for (const revision of revisions.slice(0, shown.number - 1).reverse()) {
    const lost = findings.filter((finding) => !anchors.has(finding.id) && claimsOn(revision, finding).length > 0);
    const then = lost.length > 0 ? open(revision) : null;
    if (!then || 'why' in then) continue;
    const followers = new Map<string, ReturnType<typeof lineFollower>>();
    for (const [id, { path, side, line }] of quotedIn(revision, then.snapshot, lost)) {
      const follow = followers.get(path) ?? lineFollower(then.snapshot.read(path) ?? '', now.snapshot.read(path) ?? '');
      followers.set(path, follow);
      const followed = side === 'new' ? follow(line) : null;
      if (followed !== null) anchors.set(id, { path, side, line: followed });
    }
  }
  return anchors;
}

/** A quote is looked for in any revision. A bare line number holds only for the one that it was given for. */
function quotedIn(revision: Revision, snapshot: Snapshot, findings: Finding[]): Map<string, Anchor> {
  const locate = locatorFor(snapshot);
  const anchors = new Map<string, Anchor>();
  for (const finding of findings) {
    const here = claimsOn(revision, finding);
    const cited = here.length > 0 ? summarizeClaims(here) : summarizeFinding(finding);
    if (cited.grounding === 'missing' || (here.length === 0 && !cited.quote?.trim())) continue;
    const { grounding, path, line, side } = locate(cited);
    if (grounding === 'missing' || path === null || line === null || path !== (cited.path ?? path)) continue;
    anchors.set(finding.id, { path, side, line });
  }
  return anchors;
}

function claimsOn({ rounds }: Revision, { claims }: Finding): Finding['claims'] {
  return claims.filter(({ round }) => rounds.some(({ id }) => id === round));
}
