import type { CheckRun, Proof } from '../../core/proof.js';
import type { Severity } from '../../core/review.js';
import type {
  Action,
  AUTHORITATIVE_BASES,
  COMPLETIONS,
  ImplementationState,
  INFERRED_BASES,
  ReportVerdict,
} from './vocabulary.js';

/*
 * What the two reports are written from. Every string that a person or a model supplied is plain text: the writers
 * make it safe. Parts that a model answers directly keep the snake_case of its answer.
 */

/** A finding (F), a test gap (T), an area that was not covered (A), or a fault of the review itself (I). */
type ItemKind = 'finding' | 'test-gap' | 'area' | 'intake';

/** One thing to be answered, whatever source it came from. */
export interface Item {
  id: string;
  kind: ItemKind;
  /** Null for an area and an intake item, as `key` is. */
  severity: Severity | null;
  /** The issue key. The fingerprint is its hash. */
  key: string | null;
  title: string;
  /** The claim in its source's words. */
  text: string;
  path: string | null;
  line: number | null;
  /** Who raised it. */
  origins: string[];
}

/** Exact text in a file of the repository. */
export interface Citation {
  path: string;
  quote: string;
}

/** What has changed since a decision was settled. */
export interface Reopening {
  kind: 'code' | 'contract' | 'evidence';
  ref: string;
  change: string;
}

export interface Scope {
  kind: string;
  description: string;
  baseline: string;
  target: string;
  fingerprint: string;
}

export interface ReportFile {
  id: string;
  path: string;
}

export interface Review extends ReportFile {
  chain: string;
  at: string;
  /** Set for generation 1. `reconciled` has each settled item that the reviewer raised again. */
  parents: {
    report: ReportFile;
    resolution: ReportFile;
    reconciled: { item: Item; verdict: ReportVerdict; reopened: { as: string; delta: Reopening } | null }[];
  } | null;
  scope: Scope;
  paths: string[];
  reviewers: { name: string; complete: boolean }[];
  /** Why the review is incomplete, if it is. */
  incomplete: string | null;
  /** Findings, test gaps and areas. */
  items: Item[];
  /** What became of an item since, in a sentence, by its id. */
  answers: Record<string, string>;
}

/** The review that a resolution answers. */
export interface Source extends ReportFile {
  type: 'code-review report' | 'PR feedback' | 'review notes';
  chain: string;
  recommendation: string | null;
  completion: string | null;
  fingerprint: string | null;
  trigger: string;
  /** Set for generation 1. */
  parent: ReportFile | null;
  /** Null unless the source came as a report. */
  valid: boolean | null;
}

/** What an intake item is a failure of. */
export type Agreement = 'index-card' | 'test-gap' | 'coverage-handoff' | 'scope' | 'structure';

export type BasisKind = (typeof AUTHORITATIVE_BASES | typeof INFERRED_BASES)[number];

export interface Chain {
  id: string;
  items: string[];
  trigger: string;
  guards: string;
  propagation: string;
  failure_semantics: string;
  effect: string;
  basis: { kind: BasisKind; evidence: string; citation: Citation | null };
  citations: Citation[];
  security_critical: boolean;
  /** The evidence that could not be had. A chain with a gap is blocked. */
  gap: string | null;
}

export interface Challenge {
  counterclaim: string;
  argument: string;
  citations: Citation[];
  limits: string;
  settlement: string;
}

interface FixPlan {
  files: string[];
  test_files: string[];
  expected: string;
  risks: string;
  command: string | null;
}

/** One item and all that was decided and done about it. */
export interface Entry {
  item: Item;
  chains: Chain[];
  /** The parent resolution's decision, if it settled this item. */
  settled: { item: string; verdict: ReportVerdict } | null;
  reopening: Reopening | null;
  verdict: ReportVerdict;
  action: Action;
  evidence: string;
  next: string | null;
  challenge: Challenge | null;
  /** The verifier who tested the challenge, `Unavailable` or `Not required`. */
  adversary: string;
  plan: FixPlan | null;
  state: ImplementationState;
  change: { files: string[]; summary: string } | null;
  proof: Proof | null;
}

export interface Verifier {
  id: string;
  angle: string;
  items: string[];
  adversarial: boolean;
  /** The model that it was delegated to. Null if the coordinator did the work itself. */
  agent: string | null;
}

export interface Residual {
  id: string;
  risk: string;
  why: string;
  next: string;
}

export interface GitFacts {
  /** What was staged at intake. */
  staged: string[];
  /** Those of them whose staged content is now different. */
  disturbed: string[];
  /** Files that the run changed and that are now staged or committed. */
  leaked: string[];
  unstaged: string[];
  untracked: string[];
}

export interface Resolution extends ReportFile {
  at: string;
  source: Source;
  scope: Scope;
  match: 'Exact' | 'Drifted' | 'Unknown';
  /** What each intake item is a failure of, by its id. */
  faults: Record<string, Agreement>;
  orchestration: { parallel: boolean; rationale: string };
  verifiers: Verifier[];
  chains: Chain[];
  entries: Entry[];
  /** The agent that wrote the fixes. Null if the coordinator did, or nobody. */
  coder: string | null;
  /** The commands that Gainsay was allowed to run, and how they last ended. */
  checks: string[];
  runs: CheckRun[];
  /** Changed files that no fix owned. */
  churn: string[];
  git: GitFacts;
  /** The generation 1 review, or why there was none. */
  postReview: Review | string;
  residuals: Residual[];
  completion: (typeof COMPLETIONS)[number];
}
