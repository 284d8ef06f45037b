import { canBlock, findingNeed, type Need, objectionKey } from './blocking.js';
import type { Case, Finding, Objection, Round, UnusableEvent, Verdict } from './case.js';
import { lacksSignature, type Policy, policyShortfall } from './policy.js';
import type { Trial } from './proof.js';
import { stillFails } from './reproduction.js';
import { listUncountedRequests, missingVotes } from './round.js';
import {
  type DocumentSubject,
  hasDocument,
  listDocuments,
  type Subject,
  sharesContent,
  subjectPlace,
} from './subject.js';

/** All that the ledger knows which bears on one revision of a subject. */
export interface History {
  digest: string;
  /** The cases that have seen this content, or other revisions of the same work. */
  cases: Case[];
  /** The cases of earlier work in the same file or on the same branch. Their findings no longer count. */
  past: Case[];
  subject?: Subject;
  /** The labels of the cases that only share files with the subject. Its rounds and verdicts do not belong in them. */
  overlapping?: string[];
}

export interface CaseVerdict {
  kase: Case;
  verdict: Verdict;
}

export type Obstacle =
  | { kind: 'damaged'; kase: Case; problem: UnusableEvent }
  /** `answered` is a finding whose answer no approving round has seen yet. */
  | { kind: Need | 'answered'; kase: Case; finding: Finding }
  /** `trial` is its last run on this very content, if it has had one. */
  | { kind: 'reproduction-fails'; kase: Case; finding: Finding; trial: Trial | null }
  | ({ kind: 'rejected-by-person' | 'rejected-by-round' } & CaseVerdict)
  /** An event was given up for lost, and may have been a rejection. */
  | { kind: 'lost-event'; kase: Case }
  | { kind: 'unseen-files'; kase: Case; paths: string[] }
  /** A reviewer objected, and the round was stopped before it recorded that. */
  | { kind: 'interrupted'; kase: Case; round: Round }
  | { kind: 'too-few-votes'; kase: Case; round: Round; reason: string }
  | ({ kind: 'policy'; shortfall: string; needsPerson: boolean } & CaseVerdict)
  /** The latest approval has no signature that policy accepts. */
  | ({ kind: 'unsigned'; shortfall: string } & CaseVerdict)
  | { kind: 'unreviewed' };

/**
 * Everything that stands in the way of the content. The gate is open if, and only if, this list is empty: it always
 * has an entry unless an approval that meets the policy exists for the digest.
 */
export function listObstacles(history: History, policy: Policy): Obstacle[] {
  const approvals = verdictsOn(history, 'approved');
  const counting = approvals.filter(({ verdict }) => policyShortfall(verdict, policy) === null);
  const blocking = blockingFindings(history, counting, policy);
  // An approval that falls short of policy has still seen the answers. They now wait for one that policy accepts.
  const short = approvals.filter((one) => !counting.includes(one) && !lacksSignature(one.verdict, policy));
  const findings = blocking.filter(
    (one) => one.kind !== 'answered' || !short.some((approval) => isClearedBy(approval, one.kase, one.finding)),
  );
  const isApproved = counting.length > 0 && findings.length === blocking.length;
  return [
    ...everyCase(history).flatMap((kase) =>
      kase.problems.slice(0, 1).map((problem): Obstacle => ({ kind: 'damaged', kase, problem })),
    ),
    ...findings,
    ...rejectionsByPeople(history, counting).map((cited): Obstacle => ({ kind: 'rejected-by-person', ...cited })),
    // A round's rejection rests on its findings, so it is listed only when they do not already explain it.
    ...(findings.length > 0 ? [] : rejectionsByRounds(history, isApproved ? counting : approvals))
      .slice(-1)
      .map((cited): Obstacle => ({ kind: 'rejected-by-round', ...cited })),
    ...(findings.length > 0 && counting.length > 0 ? [] : interruptedRequests(history, counting)),
    ...(isApproved
      ? lostEvents(history, counting)
      : missingApproval(history, counting.length > 0 ? short : approvals, policy)),
  ];
}

export function everyCase({ cases, past }: History): Case[] {
  return [...cases, ...past];
}

/** The verdicts of one kind on exactly this content, oldest first. */
export function verdictsOn({ digest, cases }: History, kind: Verdict['verdict']): CaseVerdict[] {
  return citeAll(cases).filter(({ verdict }) => verdict.verdict === kind && verdict.subject?.digest === digest);
}

/** The latest round on exactly this content. */
export function lastRoundOn({ digest, cases }: History): { kase: Case; round: Round } | undefined {
  return cases
    .flatMap((kase) => kase.rounds.filter(({ subject }) => subject.digest === digest).map((round) => ({ kase, round })))
    .sort((a, b) => Date.parse(a.round.at) - Date.parse(b.round.at))
    .at(-1);
}

/**
 * A person's rejection follows its file or branch through edits and case names, until a person approves any revision.
 * The rejected content itself stays rejected until a person approves that very content.
 */
export function rejectionsByPeople(history: History, approvals = verdictsOn(history, 'approved')): CaseVerdict[] {
  const anyRevision = approvalsByPeople(history);
  const byPeople = approvals.filter(({ verdict }) => verdict.source.kind === 'person' && !verdict.unsigned);
  return citeAll(everyCase(history)).filter(({ verdict: rejection }) => {
    if (rejection.verdict !== 'rejected' || rejection.source.kind !== 'person') return false;
    if (rejection.subject?.digest === history.digest) return !isSuperseded(rejection, byPeople);
    const setsAside = ({ verdict }: CaseVerdict): boolean =>
      (verdict.cleared ? verdict.supersedes.includes(rejection.id) : rejection.at <= verdict.at) &&
      coversRejectedFiles(verdict.subject, rejection.subject, history.subject);
    return !anyRevision.some(setsAside);
  });
}

/** A person who approves some documents lifts a rejection for those alone, and not for the rest of a rejected set. */
function coversRejectedFiles(approved: Subject | null, rejected: Subject | null, subject?: Subject): boolean {
  if (!approved || !rejected || !subject || rejected.kind === 'change') return true;
  const files = listDocuments(rejected);
  if (files.every((file) => hasDocument(subject, file))) return files.every((file) => hasDocument(approved, file));
  if (subjectPlace(approved) === subjectPlace(rejected)) return true;
  const isIn = (some: Subject, file: DocumentSubject): boolean =>
    hasDocument(some, file) || listDocuments(some).some(({ path }) => path === file.path);
  const isSamePlace = subjectPlace(subject) === subjectPlace(rejected);
  return listDocuments(subject).every((file) => isIn(approved, file) || !(isSamePlace || isIn(rejected, file)));
}

/** Whether the obstacle says only that no round has yet approved the content with its answers. */
export function awaitsReview({ kind }: Obstacle): boolean {
  return kind === 'unreviewed' || kind === 'answered' || kind === 'rejected-by-round';
}

export function rejectionsByRounds(history: History, approvals = verdictsOn(history, 'approved')): CaseVerdict[] {
  return verdictsOn(history, 'rejected').filter(
    ({ verdict }) => verdict.source.kind === 'round' && !isSuperseded(verdict, approvals),
  );
}

function blockingFindings({ digest, cases }: History, approvals: CaseVerdict[], policy: Policy): Obstacle[] {
  return cases.flatMap((kase) =>
    kase.findings.flatMap((finding): Obstacle[] => {
      // Neither an approval nor a low severity outweighs a run that Gainsay saw fail.
      if (stillFails(finding, digest)) {
        const trial = finding.reproduction?.trials.findLast((one) => one.digest === digest) ?? null;
        return [{ kind: 'reproduction-fails', kase, finding, trial }];
      }
      if (!canBlock(finding, policy.block_on) && !finding.reproduction?.unsigned) return [];
      const need = findingNeed(finding, digest);
      const blocks =
        approvals.length > 0
          ? !approvals.some((approval) => isClearedBy(approval, kase, finding))
          : need !== null || !finding.settled;
      return blocks ? [{ kind: need ?? 'answered', kase, finding }] : [];
    }),
  );
}

/** Whether the approval took account of every objection that could be about its content. */
function isClearedBy(approval: CaseVerdict, kase: Case, finding: Finding): boolean {
  const { cleared, subject, source, at } = approval.verdict;
  const isLive = kase.id === approval.kase.id || !finding.settled;
  // What a later round says of another revision is about that revision. Two clones that had not synced counted their
  // clocks apart, so it must be later by the time of day too.
  const isEarlier = (objection: Objection): boolean => isAfter(approval, kase, objection) || objection.at < at;
  const isAboutSameFiles = ({ digest }: Objection): boolean =>
    kase.rounds.some((round) => round.subject.digest === digest && sharesContent(round.subject, subject));
  const matters = (objection: Objection): boolean =>
    objection.fromOutside ||
    objection.digest === subject?.digest ||
    (isLive && (isEarlier(objection) || isAboutSameFiles(objection)));
  const objections = finding.objections.filter(matters);
  if (cleared) return objections.every((objection) => cleared.includes(objectionKey(finding, objection)));
  // An approval that was stored with no such list cleared what came before it, if a person or its reviewers let it go.
  const wasLetGo = source.kind === 'person' || (finding.settled && !findingNeed(finding, subject?.digest ?? ''));
  return objections.every((objection) => wasLetGo && objection.at <= at);
}

/** A person's later approval ends such a request. */
function interruptedRequests({ digest, cases }: History, approvals: CaseVerdict[]): Obstacle[] {
  const isAboutThis = ({ subject }: Round): boolean =>
    subject.digest === digest || approvals.some(({ verdict }) => sharesContent(subject, verdict.subject));
  const byPeople = approvals.filter(({ verdict }) => verdict.source.kind === 'person' && !verdict.carries);
  return cases.flatMap((kase) => {
    const isStanding = (round: Round): boolean => {
      // An unsigned closing may have dropped the request, so only a later approval that counts can end it.
      const isDoubtful = round.unsigned && round.outcome !== null && approvals.length > 0;
      const requests = listUncountedRequests(isDoubtful ? { ...round, counted: new Set() } : round);
      const overruling = round.unsigned ? approvals : byPeople;
      return requests.some((review) => !overruling.some((approval) => isAfter(approval, kase, review)));
    };
    return kase.rounds
      .filter((round) => isStanding(round) && isAboutThis(round))
      .map((round): Obstacle => ({ kind: 'interrupted', kase, round }));
  });
}

/** Clocks order the events of one case. Between cases there is only the time of day. */
function isAfter({ kase, verdict }: CaseVerdict, other: Case, event: { clock: number; at: string }): boolean {
  return kase.id === other.id ? event.clock < verdict.clock : event.at < verdict.at;
}

function lostEvents(history: History, approvals: CaseVerdict[]): Obstacle[] {
  const named = new Set(approvals.flatMap(({ verdict }) => verdict.supersedes));
  const byPeople = setAsideByPeople(history);
  return [
    ...history.cases.filter(({ losses }) => losses.some(({ id }) => !named.has(id))),
    ...history.past.filter(({ losses }) => losses.some(({ id, listed }) => listed && !byPeople.has(id))),
  ].map((kase) => ({ kind: 'lost-event', kase }));
}

/** The ids of the rejections and lost events that a person has set aside, in approving any revision. */
export function setAsideByPeople(history: History): Set<string> {
  return new Set(approvalsByPeople(history).flatMap(({ verdict }) => verdict.supersedes));
}

/** Why no approval counts. */
function missingApproval(history: History, approvals: CaseVerdict[], policy: Policy): Obstacle[] {
  const approval = approvals.at(-1);
  if (approval) {
    const shortfall = policyShortfall(approval.verdict, policy) ?? '';
    if (lacksSignature(approval.verdict, policy))
      return [{ kind: 'unsigned', shortfall, ...approval }, ...signersFailure(history)];
    return [{ kind: 'policy', shortfall, needsPerson: policy.require_person ?? false, ...approval }];
  }
  const last = lastRoundOn(history);
  if (!last) return [{ kind: 'unreviewed' }];
  const { kase, round } = last;
  const reason = round.outcome === null ? 'it did not finish' : missingVotes(round);
  return [
    ...unseenFiles(kase, round),
    reason ? { kind: 'too-few-votes', kase, round, reason } : { kind: 'unreviewed' },
  ];
}

/** A signer whose own round came to nothing needs to hear why, and not to be sent to a signer. */
function signersFailure(history: History): Obstacle[] {
  const last = lastRoundOn(history);
  const reason = last && !last.round.unsigned && last.round.outcome === 'inconclusive' && missingVotes(last.round);
  return last && reason ? [{ kind: 'too-few-votes', ...last, reason }] : [];
}

export function unseenFiles(kase: Case, round: Round): Obstacle[] {
  const paths = (round.left_out ?? []).filter((file) => file.needs_review).map(({ path }) => path);
  return paths.length > 0 ? [{ kind: 'unseen-files', kase, paths }] : [];
}

/** An approval that Gainsay carried across a rebase is no new act of a person. */
function approvalsByPeople(history: History): CaseVerdict[] {
  return citeAll(everyCase(history)).filter(
    ({ verdict: { verdict, source, carries, unsigned } }) =>
      verdict === 'approved' && source.kind === 'person' && !carries && !unsigned,
  );
}

function isSuperseded(rejection: Verdict, approvals: CaseVerdict[]): boolean {
  return approvals.some(({ verdict }) => verdict.supersedes.includes(rejection.id));
}

function citeAll(cases: Case[]): CaseVerdict[] {
  return cases
    .flatMap((kase) => kase.verdicts.map((verdict) => ({ kase, verdict })))
    .sort((a, b) => Date.parse(a.verdict.at) - Date.parse(b.verdict.at));
}
