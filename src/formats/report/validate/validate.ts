import { reportKind } from '../read/kind.js';
import { parseReview } from '../read/parse-review.js';
import type { Related } from './chain.js';
import type { Problem } from './problem.js';
import { resolutionProblems } from './resolution.js';
import { reviewProblems } from './review.js';

/** Every broken rule of a review or a resolution, by line. Text that is neither is held to the rules for a review. */
export function validateReport(text: string, related: Related = {}): Problem[] {
  const problems =
    reportKind(text) === 'resolution' ? resolutionProblems(text, related) : reviewProblems(parseReview(text), related);
  return [...problems].sort((one, other) => one.line - other.line);
}
