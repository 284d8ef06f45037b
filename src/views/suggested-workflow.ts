import { LINT } from '../core/finding.js';
import type { ReviewResult } from '../review/result.js';

/** The workflow that can answer a round's findings for the author, if answering them is the next step. */
export function suggestWorkflow({ next, subject, findings, earlier }: ReviewResult): 'receive' | 'consolidate' | null {
  if (next?.action !== 'respond') return null;
  if (subject.kind === 'change') return 'receive';
  const isFromModel = [...findings, ...earlier].some(({ reviewers }) => reviewers.some((one) => one !== LINT));
  return subject.kind === 'task-spec' && isFromModel ? 'consolidate' : null;
}
