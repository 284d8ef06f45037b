import type { FindingState } from './answer.js';
import type { Case, Finding, Round, Verdict } from './case.js';
import type { Grounding, Outcome } from './events.js';
import { type OtherClaim, summarizeFinding } from './finding.js';
import { type ProofView, proofView } from './proof-view.js';
import { type RequirementView, summarizeRequirements } from './requirement-status.js';
import type { ReviewVerdict, Severity, Usage } from './review.js';
import { collectReviews, isIncremental, type Review } from './round.js';
import { findOwnPath, listFiles, type Subject } from './subject.js';

/* What commands and the library show of the record. These shapes are public: add to them, and change nothing. */

export interface FindingView extends ProofView {
  id: string;
  title: string;
  severity: Severity;
  reviewers: string[];
  grounding: Grounding;
  path: string | null;
  line: number | null;
  /** In a task spec, the phase or task, such as `phase-2/t1`. */
  location: string | null;
  quote: string | null;
  why: string;
  fix: string;
  /** The other reports that were grouped into it, where their words differ. Each may be a second problem. */
  also: OtherClaim[];
  needs_person: boolean;
  state: FindingState;
  /** The words that put it in that state. */
  answer: string | null;
  /** The author declined it, and a reviewer has since held to it. */
  disputed: boolean;
  /** The round that first raised it. Null if it came from outside. */
  round: number | null;
}

export interface ReviewView {
  reviewer: string;
  backend: string;
  verdict: ReviewVerdict;
  /** Why some or all of the subject has no review from this reviewer. */
  error: string | null;
  rating: number | null;
  summary: string;
  notes: string[];
  usage: Usage;
  seconds: number;
}

export interface RoundView {
  round: number;
  phase: string;
  /** Null until it closes. */
  outcome: Outcome | null;
  reason: string | null;
  digest: string;
  incremental: boolean;
  at: string;
  reviews: ReviewView[];
  /** The plan that the change was held to, and whether that was approved at the time. */
  against: { paths: string[]; approved: boolean } | null;
  requirements: RequirementView[];
}

export interface VerdictView {
  cycle: number;
  /** The cycle, with a suffix if two clones each recorded that one. */
  label: string;
  verdict: 'approved' | 'rejected';
  /** Null if it binds to no content. */
  digest: string | null;
  source: 'round' | 'person' | 'import';
  /** Where it came from, in words. */
  origin: string;
  override: boolean;
  by: string;
  /** Under `policy.signers`, who signed it. Null if it has no good signature, or none is asked for. */
  signed_by: string | null;
  at: string;
  message: string;
  /** The cycle whose feedback it repeats. */
  repeats: number | null;
}

export interface SubjectView {
  kind: Subject['kind'];
  digest: string;
  path: string | null;
  /** For a change: what it is measured from, and the paths that differ. */
  base: { name: string; commit: string | null } | null;
  files: string[];
}

export function findingView(kase: Case, finding: Finding): FindingView {
  const { stand_in: _, location = null, ...summary } = summarizeFinding(finding);
  return {
    id: finding.label,
    ...summary,
    location,
    state: finding.state,
    answer: finding.state === 'open' ? null : (finding.disposition?.text ?? null),
    disputed: finding.disputed,
    round: kase.rounds.find(({ id }) => id === finding.claims[0]?.round)?.number ?? null,
    ...proofView(finding),
  };
}

export function roundView(round: Round): RoundView {
  const { number, phase, outcome, reason, subject, at, against } = round;
  return {
    round: number,
    phase,
    outcome,
    reason,
    digest: subject.digest,
    incremental: isIncremental(round),
    at,
    reviews: collectReviews(round).map(reviewView),
    against: against ? { paths: against.paths, approved: against.approved } : null,
    requirements: summarizeRequirements(round),
  };
}

function reviewView({ member, verdict, error, rating, summary, notes, usage, seconds }: Review): ReviewView {
  return { reviewer: member.name, backend: member.backend, verdict, error, rating, summary, notes, usage, seconds };
}

export function verdictView(kase: Case, verdict: Verdict): VerdictView {
  const { source } = verdict;
  return {
    cycle: verdict.cycle,
    label: verdict.label,
    verdict: verdict.verdict,
    digest: verdict.subject?.digest ?? null,
    source: source.kind,
    origin: describeOrigin(kase, verdict),
    override: source.kind !== 'round' && source.override,
    by: source.kind === 'import' ? source.by : verdict.by,
    signed_by: verdict.signer ?? null,
    at: (source.kind === 'import' && source.at) || verdict.at,
    message: verdict.message,
    repeats: kase.verdicts.find(({ id }) => id === verdict.repeats)?.cycle ?? null,
  };
}

export function subjectView(subject: Subject): SubjectView {
  const base = subject.kind === 'change' ? { name: subject.base_name, commit: subject.base } : null;
  return { kind: subject.kind, digest: subject.digest, path: findOwnPath(subject), base, files: listFiles(subject) };
}

function describeOrigin(kase: Case, { source, by, carries }: Verdict): string {
  if (source.kind === 'import') return `an import (${source.by}${source.override ? ', override' : ''})`;
  const carried = kase.verdicts.find(({ id }) => id === carries);
  const how = carried?.subject?.kind === 'change' ? 'across a rebase' : 'with the plan';
  const note = carried ? `, carried ${how} from cycle ${carried.label}` : '';
  if (source.kind === 'person')
    return `a person${source.override ? "'s override" : ''} (${(carried ?? { by }).by})${note}`;
  const votes = source.votes.map(
    ({ reviewer, backend, verdict }) => `${reviewer}${reviewer === backend ? '' : ` [${backend}]`}: ${verdict}`,
  );
  const round = kase.rounds.find(({ id }) => id === source.round);
  const kind = source.incremental ? 'incremental round' : 'round';
  return `${kind} ${round?.label ?? '?'} (${votes.join(', ') || '0 models'})${note}`;
}
