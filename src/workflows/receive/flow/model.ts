import type { CheckRun, Proof } from '../../../core/proof.js';
import { type Severity, worstSeverity } from '../../../core/review.js';
import { type Implementation, isDismissed, isUpheld, type RulingVerdict } from '../../../core/ruling.js';
import type { Channel } from '../../../core/run.js';
import type { Reopening } from '../../../formats/report/model.js';
import type { Chain, Change, Discovery, Ruling } from './answers.js';

/* What `receive` works with. A finding grows as the run goes on: incoming, received, traced, ruled. */

/** A finding as its source gives it. This is stored as part of a run's input. */
export interface IncomingFinding {
  /** `unreviewed` is code that the review did not cover. A `review-fault` is something wrong with the review itself. */
  kind: 'defect' | 'test-gap' | 'unreviewed' | 'review-fault';
  severity: Severity;
  /** Its source gave no severity, so `severity` is only what is usual for that source. */
  unrated?: boolean | undefined;
  title: string;
  /** The claim, in its source's words. */
  text: string;
  path: string | null;
  line: number | null;
  reviewers: string[];
  /** Its id in the case, if the case has it already. */
  id?: string | undefined;
  /** The id that another tool has for it, such as that of a pull request's thread. */
  foreign_id?: string | undefined;
  /** What tells it from other findings when its review is received again. By default, its issue key. */
  identity?: string | undefined;
  /** One of Gainsay's own rounds raised it, so nobody is waiting for a reply. */
  from_round?: boolean | undefined;
  needs_person?: boolean | undefined;
  /** What a person has decided about it, in their words. */
  decision?: string | undefined;
  /** A run that Gainsay saw fail because of it. */
  reproduction?: { command: string; failing_lines: string } | undefined;
  /** For a fault that only the user can mend: what they must do. No model rules on it. */
  remedy?: string | undefined;
  /** The verdict that an earlier resolution gave it, under its id in that report. */
  settled?: { report_id: string; verdict: RulingVerdict } | undefined;
  /** The rest is for reports alone: its id and issue key there, words to make a key from, and what a fault affects. */
  report_id?: string | undefined;
  key?: string | null | undefined;
  key_words?: Partial<Record<'entry' | 'contract' | 'effect', string | undefined>> | undefined;
  aspect?: 'index-card' | 'test-gap' | 'coverage-handoff' | 'scope' | 'structure' | undefined;
}

/** A finding that the case has recorded. */
export interface ReceivedFinding extends IncomingFinding {
  id: string;
  label: string;
  report_id: string;
  key: string | null;
}

export interface TracedFinding extends ReceivedFinding {
  chains: Chain[];
}

/** A finding with all that was decided and done about it. */
export interface RuledFinding extends TracedFinding, Omit<Ruling, 'finding' | 'severity'> {
  ruledSeverity: Ruling['severity'];
  /** It is a request that changes no behaviour. */
  isSmall: boolean;
  /** How a person answered the question about it. `words` is null if they chose an option. */
  answer: { via: Channel; words: string | null } | null;
  /** The verifier who tested its challenge, if one had to, and what that verifier still holds against it. */
  adversary: Verifier | null;
  objection: string | null;
  implementation: Implementation;
  change: Change | null;
  proof: Proof | null;
}

/** The author's id as a verifier. */
export const AUTHOR = 'V1';

export interface Verifier {
  id: string;
  angle: string;
  findings: string[];
  adversarial: boolean;
  /** The model that did the work. Null if the author did. */
  agent: string | null;
}

/** Who has verified what so far, why those were chosen, and what else they noticed. */
export interface Verification {
  rationale: string;
  verifiers: Verifier[];
  discoveries: (Discovery & { by: string })[];
}

/** The one review of a run's own fixes. */
export interface FixReview {
  at: string;
  reviewer: string;
  /** The work tree that was reviewed. */
  tree: string;
  findings: ReceivedFinding[];
  /** Each dismissed finding that the reviewer raised again, and the finding that reopens it, if one does. */
  repeated: { earlier: RuledFinding; reopened: { as: string; delta: Reopening } | null }[];
}

/** Something besides the findings that goes back to the user. */
export interface Risk {
  id: string;
  risk: string;
  why: string;
  next: string;
}

/** All that a run decided, did and saw. */
export interface Resolution extends Verification {
  at: string;
  status: 'Resolved' | 'Partially resolved' | 'Blocked';
  findings: RuledFinding[];
  /** The parts of the review that make no claim. */
  unclaimed: string[];
  /** The agent that wrote the fixes. Null if the host did, or nobody. */
  coder: string | null;
  /** The commands that Gainsay was allowed to run, and how they last ended. */
  checks: string[];
  runs: CheckRun[];
  /** Changed files that no fix owned. */
  unrelated: string[];
  /** `disturbed` were staged at the start and now differ. `leaked` were changed by the run and are now staged. */
  git: Record<'staged' | 'disturbed' | 'leaked' | 'unstaged' | 'untracked', string[]>;
  /** The review of the fixes, or why there was none. */
  fixReview: FixReview | string;
  risks: Risk[];
}

/** A question has no severity of its own either, once it turns out to be a defect. */
export function isUnrated({ kind, unrated, severity }: IncomingFinding): boolean {
  return kind !== 'review-fault' && (unrated === true || severity === 'question');
}

export function currentSeverity({ severity, ruledSeverity, verdict }: RuledFinding): Severity {
  return ruledSeverity && isUpheld(verdict) ? worstSeverity([severity, ruledSeverity]) : severity;
}

export function listChains(findings: TracedFinding[]): Chain[] {
  return [...new Set(findings.flatMap(({ chains }) => chains))];
}

export function isSecurityCritical({ chains }: Pick<TracedFinding, 'chains'>): boolean {
  return chains.some((chain) => chain.security_critical);
}

export function isFinished({ verdict, implementation }: RuledFinding): boolean {
  return isDismissed(verdict) || implementation === 'Verified';
}

export function listOwnedFiles(findings: RuledFinding[]): string[] {
  return [...new Set(findings.flatMap(({ fix }) => (fix ? [...fix.files, ...fix.test_files] : [])))];
}

export function listLabels(findings: { label: string }[]): string[] {
  return findings.map(({ label }) => label);
}

export function describeFixProof(proof: Proof): string {
  if (proof.kind === 'checked') return `checked: the checks pass, with no failing test before. ${proof.reason}`;
  return `proven: the test in ${proof.test_files.join(', ') || 'the checks'} fails without the fix, and passes with it`;
}
