import type { Finding } from './case.js';
import type { KeptReproduction, Proof, Trial } from './proof.js';

/* The rules for what Gainsay's own runs say of a finding. */

export type ProofStatus = 'unproven' | 'reproduced' | 'proven';

/** The latest run that passed or failed: on this content if there is one, and otherwise on any. */
function decidingTrial({ trials }: KeptReproduction, digest?: string): Trial | undefined {
  const clear = trials.filter(({ result }) => result !== 'unclear');
  return clear.findLast((trial) => trial.digest === digest) ?? clear.at(-1);
}

/** Whether the finding's reproduction is in the way of this content. No answer and no review changes that. */
export function stillFails({ reproduction }: Finding, digest?: string): boolean {
  return reproduction !== null && !reproduction.overridden && decidingTrial(reproduction, digest)?.result === 'fails';
}

export function proofStatus(finding: Finding): ProofStatus {
  if (!finding.reproduction) return proofByTests(finding) ? 'proven' : 'unproven';
  return decidingTrial(finding.reproduction)?.result === 'passes' ? 'proven' : 'reproduced';
}

/** The project's own tests that failed without the fix and pass with it, if the finding was closed by them. */
export function proofByTests({ disposition }: Finding): Extract<Proof, { kind: 'proven' }> | null {
  return disposition && 'proof' in disposition && disposition.proof?.kind === 'proven' ? disposition.proof : null;
}
