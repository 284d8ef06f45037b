import { type Case, type Finding, lastActivity } from './case.js';
import { countRoundsSinceApproval, listUncountedRequests } from './round.js';
import type { Subject } from './subject.js';

/** Enough of a case to tell, without reading it, whether it can bear on other content in the same place. */
export interface CaseBrief {
  id: string;
  slug: string;
  place: string | null;
  lastActivity: string;
  hasSubject: boolean;
  /** It may bear on all that comes after it, whatever the work. */
  isLasting: boolean;
  /** If it left findings or rounds unfinished, its subject. It bears on later revisions of that work. */
  openWork: Subject | null;
}

/** `listObstacles` must find nothing in a past case that has neither `isLasting` nor `openWork`. */
export function summarizeCase(kase: Case): CaseBrief {
  const { id, slug, place, subject } = kase;
  const isOpen = hasOpenObjection(kase) || countRoundsSinceApproval(kase) > 0;
  return {
    id,
    slug,
    place,
    lastActivity: lastActivity(kase),
    hasSubject: subject !== null,
    isLasting: subject === null || isInDoubt(kase) || hasLastingVerdict(kase) || listLeftBehind(kase).length > 0,
    openWork: isOpen ? subject : null,
  };
}

export function isUnsettled({ settled, awaitsPerson, reproduction }: Finding): boolean {
  return !settled || awaitsPerson || reproduction !== null;
}

/** Whether it has an unsettled finding, or an interrupted round that is yet to raise one. */
export function hasOpenObjection({ findings, rounds }: Case): boolean {
  return findings.some(isUnsettled) || rounds.some((round) => listUncountedRequests(round).length > 0);
}

/**
 * Each change that an unsettled finding met, cut down to the files that the case's subject no longer has. A review of
 * one commit, or of what is staged, does not mean that the branch has moved on from its other files.
 */
export function listLeftBehind({ subject, rounds, findings }: Case): Subject[] {
  if (subject?.kind !== 'change') return [];
  const met = new Set(findings.filter(isUnsettled).flatMap(({ objections }) => objections.map(({ digest }) => digest)));
  const kept = new Set(subject.paths.map(({ path }) => path));
  const moved = new Set(subject.paths.flatMap((entry) => entry.new?.id ?? []));
  return rounds.flatMap(({ subject: seen }) => {
    if (seen.kind !== 'change' || !met.has(seen.digest)) return [];
    const paths = seen.paths.filter((entry) => !kept.has(entry.path) && !moved.has(entry.new?.id ?? ''));
    return paths.length > 0 ? { ...seen, paths } : [];
  });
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
