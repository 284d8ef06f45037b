import type { Severity } from '../../core/review.js';
import type { RulingVerdict } from '../../core/ruling.js';

/* What a code-review report is written from. Every string is plain text: the writer makes it safe. */

/** A finding (F), a test gap (T), or an area that was not covered (A). */
export interface Item {
  id: string;
  kind: 'finding' | 'test-gap' | 'area';
  /** Null for an area, as `key` is. */
  severity: Severity | null;
  /** The issue key. The fingerprint is its hash. */
  key: string | null;
  title: string;
  text: string;
  path: string | null;
  line: number | null;
  /** Who raised it. */
  origins: string[];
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
    reconciled: { item: Item; verdict: RulingVerdict; reopened: { as: string; delta: Reopening } | null }[];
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
