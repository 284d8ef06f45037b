import type { Case, Finding, Round } from '../../core/case.js';
import { isHeldIn, ranked } from '../../core/finding.js';

/** All of a case's findings, ranked, or those of one round in the words and at the lines that they had then. */
export function findingsIn({ findings, rounds }: Case, round: Round | undefined): Finding[] {
  if (!round) return ranked(findings);
  const later = new Set<string | null>(rounds.slice(rounds.indexOf(round) + 1).map(({ id }) => id));
  return ranked(
    findings
      .filter((finding) => isHeldIn(finding, round.id))
      .map((finding) => ({ ...finding, claims: finding.claims.filter((claim) => !later.has(claim.round)) })),
  );
}
