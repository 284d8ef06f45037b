import type { CheckRun, Proof } from '../../../core/proof.js';
import type { Severity } from '../../../core/review.js';
import { type Implementation, isDismissed, type RulingVerdict } from '../../../core/ruling.js';
import type { Discovery, Reopening, Ruling, TracedChain } from './answers.js';

/* What `receive` works with. A finding grows as the run goes on: incoming, received, traced, ruled. */

/** A finding as its source gives it. This is stored as part of a run's input. */
export interface IncomingFinding {
  /** `unreviewed` is code that the review did not cover. A `review-fault` is something wrong with the review itself. */
  kind: 'defect' | 'test-gap' | 'unreviewed' | 'review-fault';
  severity: Severity;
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
  needs_person?: boolean | undefined;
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

/** One path of behaviour through the code, and the findings that lie on it. */
export interface Chain extends TracedChain {
  id: string;
}

export interface TracedFinding extends ReceivedFinding {
  chains: Chain[];
}

/** A finding with all that was decided and done about it. */
export interface RuledFinding extends TracedFinding, Omit<Ruling, 'item' | 'duplicate_of'> {
  /** The verifier who tested its challenge, if one had to, and what that verifier still holds against it. */
  adversary: Verifier | null;
  objection: string | null;
  implementation: Implementation;
  change: { files: string[]; summary: string } | null;
  proof: Proof | null;
}

export interface Verifier {
  id: string;
  angle: string;
  findings: string[];
  adversarial: boolean;
  /** The model that did the work. Null if the author did. */
  agent: string | null;
}

/** Who has verified what so far, and what they said. */
export interface Verification {
  rationale: string;
  verifiers: Verifier[];
  opinions: { verifier: string; item: string }[];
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
  chains: Chain[];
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

export function isFinished({ verdict, implementation }: RuledFinding): boolean {
  return isDismissed(verdict) || implementation === 'Verified';
}

export function listOwnedFiles(findings: RuledFinding[]): string[] {
  return [...new Set(findings.flatMap(({ fix }) => (fix ? [...fix.files, ...fix.test_files] : [])))];
}

export function listLabels(findings: { label: string }[]): string[] {
  return findings.map(({ label }) => label);
}

export function describeProof(proof: Proof): string {
  return proof.kind === 'proven'
    ? `proven: the test in ${proof.test_files.join(', ')} failed before the fix, and passes unchanged after it`
    : `checked: the checks pass, with no failing test before. ${proof.reason}`;
}
