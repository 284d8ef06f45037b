import type { Chain } from './answers.js';
import type { Seen } from './contract.js';
import type { ReceivedFinding } from './model.js';
import { citationsExist, onlyKnownFindings, saysSomething } from './rules.js';

/** Every finding about code lies on a chain, and a chain names no other. */
export function everyFindingHasChain(chains: Chain[], findings: ReceivedFinding[]): string[] {
  const named = chains.flatMap((chain) => chain.findings);
  const aboutCode = findings.filter(({ kind }) => kind !== 'review-fault');
  return [
    ...onlyKnownFindings(named, aboutCode),
    ...aboutCode.filter(({ label }) => !named.includes(label)).map(({ label }) => `${label} is on no chain.`),
  ];
}

export function chainViolations(chain: Chain, seen: Seen): string[] {
  const where = `The chain of ${chain.findings.join(', ')}`;
  const { trigger, guards, propagation, failure_semantics, effect, basis, citations, gap } = chain;
  const stages: Record<string, string> =
    gap === null ? { trigger, guards, propagation, failure_semantics, effect } : {};
  return [
    ...saysSomething(where, { ...stages, gap, 'basis.evidence': basis.evidence }),
    ...(gap === null && citations.length === 0
      ? [`${where} cites no code. Cite what you traced, or name the gap.`]
      : []),
    ...citationsExist(where, basis.citation ? [...citations, basis.citation] : citations, seen),
  ];
}
