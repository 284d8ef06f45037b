import type { Finding, Objection } from './case.js';
import { summarizeFinding } from './finding.js';
import { isAtLeast, type Severity } from './review.js';

/* The rules for one finding: whether it can close a gate, and what it is waiting for. */

export const DEFAULT_BLOCK_ON: Severity = 'major';

/** What must happen to a finding before a round can approve. */
export type Need =
  /** Only a person may make the choice that it raises. */
  | 'needs-person'
  /** The author declined it, and a reviewer holds to it. */
  | 'disputed'
  | 'open'
  /** It was fixed in another revision, and the content that had the fault is back. */
  | 'fix-undone';

/** Whether the finding is of the kind that closes a gate. One that involves a person does so at any severity. */
export function canBlock(finding: Finding, blockOn: Severity = DEFAULT_BLOCK_ON): boolean {
  return isAtLeast(summarizeFinding(finding).severity, blockOn) || finding.claims.some((claim) => claim.needs_person);
}

/** What the finding still needs for the content with this digest. Null if it is closed, or has an answer. */
export function findingNeed(finding: Finding, digest: string): Need | null {
  const { state, settled, settledOn } = finding;
  const hadTheFault = wasRaisedOn(finding, digest);
  // No model can answer for a person. The only other way out is an edit that removes the choice.
  if (finding.awaitsPerson && (state !== 'addressed' || hadTheFault)) return 'needs-person';
  if (finding.disputed) return 'disputed';
  if (state === 'open') return 'open';
  return state === 'addressed' && settled && hadTheFault && settledOn !== digest ? 'fix-undone' : null;
}

export function wasRaisedOn(finding: Finding, digest: string): boolean {
  return finding.objections.some((objection) => objection.digest === digest);
}

/** How an approval's `cleared` list names an objection. One event can raise many findings. */
export function objectionKey(finding: Finding, objection: Objection): string {
  return `${finding.id}@${objection.event}`;
}
