import type * as z from 'zod';
import type { Actor } from '../../../core/run.js';
import type { Chain, Resolution, Verifier } from '../../../formats/report/model.js';
import { assign, assignAll, type Flow } from '../../steps/step.js';
import orchestratePrompt from '../prompts/orchestrate.md?raw';
import verifyPrompt from '../prompts/verify.md?raw';
import { type Discovery, orchestrationAnswer, verifyAnswer } from './answers.js';
import type { Intake, Seen } from './contract.js';
import { chainMaterial, describeClaim, material, scopeMaterial } from './material.js';
import { citationsExist, everyItemOnce, onlyKnownItems, saysSomething } from './rules.js';
import type { Traced } from './ruling-rules.js';

/** The author, as a verifier. */
export const COORDINATOR = 'V1';

/** Who has verified what so far, and what they said. */
export interface Verification {
  orchestration: Resolution['orchestration'];
  verifiers: Verifier[];
  opinions: { verifier: string; item: string }[];
  discoveries: (Discovery & { by: string })[];
}

/** Has the author choose between verifying alone and specialists, and hears the specialists. */
export function* consultSpecialists(traced: Traced[], chains: Chain[], intake: Intake): Flow<Verification> {
  const items = traced.map(({ item }) => item);
  const { rationale, specialists } = yield* orchestrate(traced, chains, intake);
  const verification: Verification = {
    orchestration: { parallel: specialists.length > 0, rationale },
    verifiers: [
      { id: COORDINATOR, angle: 'every ruling', items: items.map(({ id }) => id), adversarial: false, agent: null },
    ],
    opinions: [],
    discoveries: [],
  };
  const done = yield* assignAll(
    specialists.map(({ angle, items: ids }) => {
      const own = traced.filter(({ item }) => ids.includes(item.id));
      const ownItems = own.map(({ item }) => item);
      return {
        name: 'verify',
        title: 'Verifying as a specialist',
        role: 'independent',
        access: 'read',
        prompt: verifyPrompt,
        material: [
          { title: 'Your angle', text: angle },
          ...material('Items', ownItems.map(describeClaim)),
          ...chainMaterial(own),
        ],
        schema: verifyAnswer,
        check: ({ opinions }: z.infer<typeof verifyAnswer>, seen: Seen) => [
          ...everyItemOnce(opinions, ownItems),
          ...opinions.flatMap(({ item, citations }) => citationsExist(item, citations, seen)),
        ],
      };
    }),
  );
  done.forEach(({ result, actor }, index) => {
    hear(verification, { angle: specialists[index]?.angle ?? '', adversarial: false }, result, actor);
  });
  return verification;
}

/** Adds a verifier under the next number. It counts as delegated only if an agent really answered. */
export function hear(
  verification: Verification,
  role: Pick<Verifier, 'angle' | 'adversarial'>,
  { opinions, discoveries }: { opinions: { item: string }[]; discoveries: Discovery[] },
  actor: Actor,
): Verifier {
  const id = `V${verification.verifiers.length + 1}`;
  const verifier = { id, ...role, items: opinions.map(({ item }) => item), agent: agentName(actor) };
  verification.verifiers.push(verifier);
  verification.opinions.push(...opinions.map((opinion) => ({ verifier: id, ...opinion })));
  verification.discoveries.push(...discoveries.map((discovery) => ({ ...discovery, by: id })));
  return verifier;
}

export function agentName(actor: Actor): string | null {
  return actor.kind === 'agent' ? actor.name : null;
}

function* orchestrate(traced: Traced[], chains: Chain[], intake: Intake): Flow<z.infer<typeof orchestrationAnswer>> {
  if (chains.length < 2) return { rationale: 'There is at most one execution chain to verify.', specialists: [] };
  const items = traced.map(({ item }) => item);
  const { result } = yield* assign({
    name: 'orchestrate',
    title: 'Choosing the verifiers',
    role: 'author',
    access: 'none',
    prompt: orchestratePrompt,
    material: [
      ...scopeMaterial(intake),
      ...material(
        'Items',
        items.map(({ id, severity, title, path }) => ({ id, severity, title, path })),
      ),
      ...material(
        'Execution chains',
        chains.map(({ id, items, effect, security_critical, gap }) => ({ id, items, effect, security_critical, gap })),
      ),
    ],
    schema: orchestrationAnswer,
    check: ({ rationale, specialists }) => [
      ...saysSomething('The choice', { rationale }),
      ...onlyKnownItems(
        specialists.flatMap((specialist) => specialist.items),
        items,
      ),
      ...(specialists.length === 1 ? ['Name at least two specialists, or none.'] : []),
      ...(specialists.length > 1 && specialists.every(({ items: ids }) => items.every(({ id }) => ids.includes(id)))
        ? ['Divide the items among the specialists. Do not give the whole review to each.']
        : []),
    ],
  });
  return result;
}
