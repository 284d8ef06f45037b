import type { FollowUp, RawFinding, Severity } from '../../core/review.js';
import type { Stance } from './verdict-words.js';

/** A finding as written. Where it names no severity, the verdict supplies one. */
export type DraftFinding = Omit<RawFinding, 'severity'> & { severity: Severity | null };

/** What a reply says, in any shape, before the rules that may overrule its verdict. */
export interface Draft {
  stance: Stance | null;
  rating: number | null;
  summary: string;
  findings: DraftFinding[];
  earlier: FollowUp[];
  notes: string[];
  /** How many findings the reply says that it has. */
  declared: number | null;
  /** Why the reply cannot be taken as whole, as the end of a sentence that starts "The reply". */
  doubt: string | null;
}

/** The doubt about a reply that stops before its end. */
export const CUT_OFF = 'was cut off';

/** `4`, `4/5` or `4 out of 5`. A score on any other scale is not a rating. */
export function ratingOf(text: string): number | null {
  const match = /^([1-5](?:\.\d)?)(?: ?(?:\/|out of) ?5(?:\.0)?(?!\d)|$)/.exec(text);
  return match ? Number(match[1]) : null;
}
