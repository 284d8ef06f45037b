import type { Case } from '../../core/case.js';
import { isDeclined, isVouchedFor } from '../../core/finding.js';
import { isAtLeast, noReview, type RawFinding, type Reading } from '../../core/review.js';
import { lintFindingsByKey, lintKey } from '../group/link-to-earlier.js';

/**
 * Lint's review. It never approves, and what the author has declined no longer counts. A signed round goes only by what
 * a signer has seen: anyone could record lint's blocker as a minor finding beforehand, and decline that.
 */
export function lintReading(found: RawFinding[], kase: Case, { isSigned = false } = {}): Reading {
  const known = lintFindingsByKey(isSigned ? kase.findings.filter(isVouchedFor) : kase.findings);
  const findings = found.filter((finding) => {
    const earlier = known.get(lintKey(finding));
    return !earlier || !isDeclined(earlier);
  });
  const serious = findings.some(({ severity }) => isAtLeast(severity, 'major'));
  return { ...noReview(''), verdict: serious ? 'changes' : 'comment', findings, error: null };
}
