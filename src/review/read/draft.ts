import type { RequirementAnswer } from '../../core/requirements.js';
import type { FollowUp, RawFinding, Severity } from '../../core/review.js';
import { oneLine, shortened } from '../../core/text.js';
import type { Stance } from './verdict-words.js';

/** A finding as written. Where it names no severity, the verdict supplies one. */
export type DraftFinding = Omit<RawFinding, 'severity'> & { severity: Severity | null };

/** What one JSON object or the prose of a reply says, before the rules that may overrule its verdict. */
export interface Draft {
  stance: Stance | null;
  rating: number | null;
  summary: string;
  findings: DraftFinding[];
  earlier: FollowUp[];
  notes: string[];
  /** Its answers for a plan's requirements, not yet grounded. */
  requirements?: RequirementAnswer[];
  /** How many findings the reply says that it has. */
  declared: number | null;
  /** Why it cannot count as a vote in favour, as the end of a sentence that starts "The reply". */
  doubt: string | null;
}

/** The title of the finding that stands for a request for changes with no list and no summary. */
export const NOTHING_LISTED = 'No structured concerns extracted — see raw review';

// Restating cannot remove these three doubts: the model that restates sees only the reply.
export const CUT_OFF = 'was cut off';
export const NOT_REVIEWED = 'says that no review took place';
export const LOW_RATING = 'approves work that it rates';

/** `4`, `4/5` or `4 out of 5`. A score on any other scale is not a rating. */
export function readRating(text: string): number | null {
  const match = /^([1-5](?:\.\d)?)(?: ?(?:\/|out of) ?5(?:\.0)?(?!\d)|$| [(—–-])/.exec(text);
  return match ? Number(match[1]) : null;
}

/** The doubt about an approval with this rating: below 4 of 5, or below 70% on any other scale. */
export function findRatingDoubt(rating: string): string | null {
  const [, score, scale] = /^\W{0,3}?(-?\d{1,3}(?:\.\d{1,2})?)(?: ?(?:\/|out of) ?(\d{1,3}))?/.exec(rating) ?? [];
  if (score === undefined) return null;
  const best = Number(scale ?? (Number(score) > 10 ? 100 : Number(score) > 5 ? 10 : 5));
  return Number(score) < (best === 5 ? 4 : 0.7 * best) ? `${LOW_RATING} ${score}/${best}` : null;
}

/** A blocker, a major finding, or one that needs a person. No approval stands beside such a finding. */
export function isSerious({ severity, needs_person }: DraftFinding): boolean {
  return severity === 'blocker' || severity === 'major' || needs_person;
}

/** The start of a text, for an error message. */
export function excerpt(text: string): string {
  return shortened(oneLine(text.slice(0, 1000)), 200);
}
