import type { Reading } from '../../core/review.js';
import { CUT_OFF, isSerious, LOW_RATING, NOT_REVIEWED } from './draft.js';
import { mergeFindings, mergeFollowUps } from './merge.js';

/** Whether the first reply rules out a vote in favour, however it is restated. */
function rulesOutApproval({ error, rating }: Reading): boolean {
  const isFinal = [CUT_OFF, NOT_REVIEWED, LOW_RATING].some((doubt) => error?.startsWith(`The reply ${doubt}`));
  return isFinal || (rating !== null && rating < 4);
}

/**
 * The reading that counts after an unclear reply was restated. A restatement may make a review clear, but it cannot
 * drop a finding, lower a severity or let an earlier finding go.
 */
export function applyRestatement(first: Reading, restated: Reading): Reading {
  const findings = mergeFindings([restated.findings, first.findings]);
  const standing = first.earlier.filter(({ status }) => status === 'stands');
  const earlier = mergeFollowUps([...restated.earlier, ...standing]);
  const merged = { ...restated, findings, earlier, ...(first.requirements && { requirements: first.requirements }) };
  if (restated.verdict === 'changes') return merged;
  if (findings.some(isSerious)) {
    return { ...merged, verdict: 'changes', summary: first.summary, rating: first.rating, error: null };
  }
  // A finding whose severity was not understood is held as a question. Left out, it may have been the worst.
  const omitsUnrated = findings.slice(restated.findings.length).some(({ severity }) => severity === 'question');
  return restated.verdict === 'none' || omitsUnrated || rulesOutApproval(first) ? first : merged;
}
