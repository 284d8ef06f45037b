import { assignAll, type Flow } from '../../steps/step.js';
import prompt from '../prompts/trace.md?raw';
import { type TracedChain, traceAnswer } from './answers.js';
import type { Intake, Seen } from './contract.js';
import { batches, describeClaim, material, scopeMaterial } from './material.js';
import type { Chain, ReceivedFinding } from './model.js';
import { citationsExist, onlyKnownFindings, saysSomething } from './rules.js';

/** The execution chains of all the findings that are about code. */
export function* trace(findings: ReceivedFinding[], intake: Intake): Flow<Chain[]> {
  const done = yield* assignAll(
    batches(findings.filter(({ kind }) => kind !== 'review-fault')).map((batch) => ({
      name: 'trace',
      title: 'Tracing execution chains',
      role: 'author',
      access: 'read',
      prompt,
      material: [...scopeMaterial(intake), ...material('Items', batch.map(describeClaim))],
      schema: traceAnswer,
      check: ({ chains }: { chains: TracedChain[] }, seen: Seen) => [
        ...everyFindingHasChain(chains, batch),
        ...chains.flatMap((chain) => chainViolations(chain, seen)),
      ],
    })),
  );
  return done.flatMap(({ result }) => result.chains).map((chain, index) => ({ id: `EC${index + 1}`, ...chain }));
}

function everyFindingHasChain(chains: TracedChain[], findings: ReceivedFinding[]): string[] {
  const named = chains.flatMap((chain) => chain.items);
  return [
    ...onlyKnownFindings(named, findings),
    ...findings.filter(({ label }) => !named.includes(label)).map(({ label }) => `${label} is on no chain.`),
  ];
}

function chainViolations(chain: TracedChain, seen: Seen): string[] {
  const where = `The chain of ${chain.items.join(', ')}`;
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
