import { type Case, type Finding, lastActivity } from './case.js';
import { countRoundsSinceApproval } from './round.js';
import type { Subject } from './subject.js';

/** Enough of a case to tell, without reading it, whether it can bear on other content in the same place. */
export interface CaseBrief {
  id: string;
  slug: string;
  place: string | null;
  lastActivity: string;
  hasSubject: boolean;
  /** It bears on all that comes after it, whatever the work. */
  isLasting: boolean;
  /** If it left findings or rounds unfinished, its subject. It bears on later revisions of that work. */
  openWork: Subject | null;
}

/** `listObstacles` must find nothing in a past case that has neither `isLasting` nor `openWork`. */
export function summarizeCase(kase: Case): CaseBrief {
  const { id, slug, place, subject } = kase;
  const isOpen = kase.findings.some(isUnsettled) || countRoundsSinceApproval(kase) > 0;
  return {
    id,
    slug,
    place,
    lastActivity: lastActivity(kase),
    hasSubject: subject !== null,
    isLasting: subject === null || isInDoubt(kase) || hasLastingVerdict(kase),
    openWork: isOpen ? subject : null,
  };
}

export function isUnsettled({ settled, awaitsPerson, reproduction }: Finding): boolean {
  return !settled || awaitsPerson || reproduction !== null;
}

function isInDoubt({ problems, losses, events }: Case): boolean {
  return problems.length > 0 || losses.length > 0 || events.some(({ unsigned }) => unsigned);
}

/** A person's rejection, or an approval that may end one. An approval with no `cleared` list ends all earlier ones. */
function hasLastingVerdict({ verdicts }: Case): boolean {
  return verdicts.some(
    ({ source, verdict, supersedes, cleared }) =>
      source.kind === 'person' && (verdict === 'rejected' || supersedes.length > 0 || !cleared),
  );
}
