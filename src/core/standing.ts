import type { Case, Finding, Problem, Round, Verdict } from './case.js';
import type { VerdictSource } from './events.js';
import { isHeldIn } from './finding.js';
import { type Policy, shortfallOf } from './policy.js';

export interface Cited {
  kase: Case;
  verdict: Verdict;
}

export type Standing =
  | ({ state: 'approved' } & Cited)
  | ({ state: 'rejected' } & Cited)
  | ({ state: 'insufficient'; shortfall: string } & Cited)
  | { state: 'inconclusive'; kase: Case; round: Round }
  | { state: 'damaged'; kase: Case; problem: Problem }
  | { state: 'never-reviewed' };

/**
 * Which verdict stands for a digest. `cases` are all those that have seen it. No clock or date plays a part: a
 * rejection stands until an approval that counts has named it.
 */
export function standingOf(digest: string, cases: Case[], policy: Policy): Standing {
  for (const kase of cases) {
    const [problem] = kase.problems;
    if (problem) return { state: 'damaged', kase, problem };
  }
  const approvals = verdictsOn(digest, cases, 'approved');
  const counting = approvals.filter(({ verdict }) => shortfallOf(verdict.source, policy) === null);
  const rejections = verdictsOn(digest, cases, 'rejected');
  const rejection = notSuperseded(rejections, approvals).at(-1);
  if (rejection) return { state: 'rejected', ...rejection };
  const approval = counting.at(-1);
  if (approval && notSuperseded(rejections, counting).length === 0) {
    const named = supersededBy(counting);
    const bereft = cases.find(({ losses }) => losses.some(({ id }) => !named.has(id)));
    if (!bereft) return { state: 'approved', ...approval };
    const shortfall = `a quarantined event of case ${bereft.label} may have been a rejection, so a person must approve it again`;
    return { state: 'insufficient', shortfall, ...approval };
  }
  const lesser = approvals.findLast((cited) => !counting.includes(cited));
  if (lesser) return { state: 'insufficient', shortfall: shortfallOf(lesser.verdict.source, policy) ?? '', ...lesser };
  for (const kase of cases) {
    const round = kase.rounds.findLast(({ subject }) => subject.digest === digest);
    if (round) return { state: 'inconclusive', kase, round };
  }
  return { state: 'never-reviewed' };
}

/**
 * The rejections that an approval from `source`, in the case `own`, sets aside. A person may set aside any. A round may
 * set aside only a round's, and only once its findings are answered.
 */
export function supersedable(digest: string, own: Case, others: Case[], source: VerdictSource): string[] {
  const allowed = ({ kase, verdict: { source: earlier } }: Cited): boolean =>
    source.kind === 'person' ||
    (source.kind === 'round' && earlier.kind === 'round' && isAnswered(kase, earlier.round, kase === own));
  return verdictsOn(digest, [own, ...others], 'rejected')
    .filter(allowed)
    .map(({ verdict }) => verdict.id);
}

/** The quarantined events that an approval sets aside. One that was about this very content takes a person. */
export function lossesSetAside(cases: Case[], source: VerdictSource): string[] {
  const losses = cases.flatMap((kase) => kase.losses);
  const reserved = new Set(losses.flatMap(({ id, listed }) => (listed && source.kind !== 'person' ? id : [])));
  return [...new Set(losses.map(({ id }) => id))].filter((id) => !reserved.has(id));
}

/**
 * A fix belongs to a later revision, and is gone if the rejected one comes back. So "addressed" counts only while it is
 * put to the approving reviewers to check: in their own case, and not yet let go.
 */
function isAnswered(kase: Case, round: string, isOwn: boolean): boolean {
  const held = kase.findings.filter((finding) => isHeldIn(finding, round));
  const counts = ({ state, settled }: Finding): boolean =>
    state === 'addressed' ? isOwn && !settled : state !== 'open';
  return held.length > 0 && held.every(counts);
}

function verdictsOn(digest: string, cases: Case[], kind: Verdict['verdict']): Cited[] {
  return cases
    .flatMap((kase) => kase.verdicts.map((verdict) => ({ kase, verdict })))
    .filter(({ verdict }) => verdict.verdict === kind && verdict.subject?.digest === digest)
    .sort((a, b) => Date.parse(a.verdict.at) - Date.parse(b.verdict.at));
}

function notSuperseded(rejections: Cited[], approvals: Cited[]): Cited[] {
  const superseded = supersededBy(approvals);
  return rejections.filter(({ verdict }) => !superseded.has(verdict.id));
}

function supersededBy(approvals: Cited[]): Set<string> {
  return new Set(approvals.flatMap(({ verdict }) => verdict.supersedes));
}
