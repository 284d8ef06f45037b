import { type FollowUp, type Reading, worstSeverity } from '../../core/review.js';
import { CUT_OFF, type DraftFinding, isSerious, LOW_RATING, NOT_REVIEWED } from './draft.js';

function identify({ title }: DraftFinding): string {
  return title.toLowerCase().replace(/[\s`*.]+/g, '');
}

/** Whether two findings with one title may be the same: neither names a place that the other contradicts. */
function haveSamePlace(one: DraftFinding, other: DraftFinding): boolean {
  return (['path', 'line'] as const).every(
    (key) => one[key] === null || other[key] === null || one[key] === other[key],
  );
}

/** Bounds the work when very many findings share a title. Past it, a repeated finding is listed twice. */
const MAX_COMPARED = 20;

/**
 * The findings of several versions of one review. A finding that a later list repeats, by title and place, appears
 * once, in its first wording and with its worst severity. Two findings of one list are never merged.
 */
export function mergeFindings<Finding extends DraftFinding>(lists: Finding[][]): Finding[] {
  const merged: Finding[] = [];
  const byTitle = new Map<string, Finding[]>();
  for (const list of lists) {
    const used = new Set<Finding>();
    for (const finding of list) {
      const title = identify(finding);
      const sameTitle = byTitle.get(title) ?? [];
      const same = sameTitle.slice(0, MAX_COMPARED).find((other) => !used.has(other) && haveSamePlace(other, finding));
      const kept = same ?? { ...finding };
      used.add(kept);
      if (same) {
        const severities = [same.severity, finding.severity].filter((severity) => severity !== null);
        if (severities.length > 0) same.severity = worstSeverity(severities);
        same.needs_person ||= finding.needs_person;
      } else {
        merged.push(kept);
        sameTitle.push(kept);
        byTitle.set(title, sameTitle);
      }
    }
  }
  return merged;
}

/** One entry for each earlier finding. If any entry says that it stands, it does. */
export function mergeFollowUps(followUps: FollowUp[]): FollowUp[] {
  const byLabel = new Map<string, FollowUp>();
  for (const followUp of followUps) {
    const label = followUp.id.toUpperCase();
    if (byLabel.get(label)?.status !== 'stands') byLabel.set(label, followUp);
  }
  return [...byLabel.values()];
}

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
