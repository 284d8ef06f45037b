import { isAbsolute } from 'node:path';
import { LINT } from '../core/finding.js';
import { isMarkdown } from '../core/markdown.js';
import type { FindingView } from '../core/public-views.js';
import type { ReviewResult } from '../review/result.js';

/** The workflow that can answer a round's findings for the author, if answering them is the next step. */
export function suggestWorkflow({ next, subject, findings, earlier }: ReviewResult): 'receive' | 'consolidate' | null {
  if (next?.action !== 'respond') return null;
  if (subject.kind === 'change') return 'receive';
  const isFromModel = [...findings, ...earlier].some(({ reviewers }) => reviewers.some((one) => one !== LINT));
  // A plan outside the project, as from an agent's plan mode, is that agent's to edit.
  const isPlan = subject.kind !== 'document' || (isMarkdown(subject.path ?? '') && !isAbsolute(subject.path ?? ''));
  return isPlan && isFromModel ? 'consolidate' : null;
}

/** Whether a run could settle a finding that the author would otherwise have to take on trust, or dispute. */
export function suggestsProof({ next, subject, dispute, findings, earlier }: ReviewResult): boolean {
  const isUntried = ({ proof, proof_note, reviewers, needs_person }: FindingView): boolean =>
    proof === 'unproven' && proof_note === null && !needs_person && reviewers.some((one) => one !== LINT);
  return (
    subject.kind === 'change' && (next?.action === 'respond' || dispute) && [...findings, ...earlier].some(isUntried)
  );
}
