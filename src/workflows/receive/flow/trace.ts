import type { Chain, Item } from '../../../formats/report/model.js';
import { assignAll, type Flow } from '../../steps/step.js';
import prompt from '../prompts/trace.md?raw';
import { type TracedChain, traceAnswer } from './answers.js';
import type { Intake, Seen } from './contract.js';
import { batches, describeClaim, material, scopeMaterial } from './material.js';
import { citationsExist, onlyKnownItems, saysSomething } from './rules.js';

/** The execution chains of all the items that are about code. */
export function* trace(items: Item[], intake: Intake): Flow<Chain[]> {
  const done = yield* assignAll(
    batches(items.filter(({ kind }) => kind !== 'intake')).map((batch) => ({
      name: 'trace',
      title: 'Tracing execution chains',
      role: 'author',
      access: 'read',
      prompt,
      material: [
        ...scopeMaterial(intake),
        ...material(
          'Items',
          batch.map((item) => ({ ...describeClaim(item), settled: intake.settled[item.id]?.verdict })),
        ),
      ],
      schema: traceAnswer,
      check: ({ chains }: { chains: TracedChain[] }, seen: Seen) => [
        ...everyItemHasChain(chains, batch),
        ...chains.flatMap((chain) => chainViolations(chain, seen)),
      ],
    })),
  );
  return done.flatMap(({ result }) => result.chains).map((chain, index) => ({ id: `EC${index + 1}`, ...chain }));
}

function everyItemHasChain(chains: TracedChain[], items: Item[]): string[] {
  const named = chains.flatMap((chain) => chain.items);
  return [
    ...onlyKnownItems(named, items),
    ...items.filter(({ id }) => !named.includes(id)).map(({ id }) => `${id} is on no chain.`),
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
