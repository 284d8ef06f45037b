import type { Case } from '../../core/case.js';
import type { RawFinding, Reading } from '../../core/review.js';
import { lintFindingsByKey, lintKey } from '../group/link-to-earlier.js';
import { isDeclined } from './declined.js';

/** Lint's review. It never approves, and what the author has declined no longer counts. */
export function lintReading(found: RawFinding[], kase: Case): Reading {
  const known = lintFindingsByKey(kase.findings);
  const findings = found.filter((finding) => {
    const earlier = known.get(lintKey(finding));
    return !earlier || !isDeclined(earlier);
  });
  const serious = findings.some(({ severity }) => severity === 'blocker' || severity === 'major');
  return {
    verdict: serious ? 'changes' : 'comment',
    rating: null,
    summary: '',
    findings,
    earlier: [],
    notes: [],
    error: null,
  };
}
