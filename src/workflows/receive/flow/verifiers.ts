import type * as z from 'zod';
import type { Actor } from '../../../core/run.js';
import { assign, assignAll, type Flow } from '../../steps/step.js';
import orchestratePrompt from '../prompts/orchestrate.md?raw';
import verifyPrompt from '../prompts/verify.md?raw';
import { type Discovery, orchestrationAnswer, verifyAnswer } from './answers.js';
import type { Intake, Seen } from './contract.js';
import { chainMaterial, describeClaim, material, scopeMaterial } from './material.js';
import { type Chain, listLabels, type TracedFinding, type Verification, type Verifier } from './model.js';
import { citationsExist, everyFindingOnce, onlyKnownFindings, saysSomething } from './rules.js';

/** The author, as a verifier. */
export const AUTHOR = 'V1';

/** Has the author choose between verifying alone and specialists, and hears the specialists. */
export function* consultSpecialists(findings: TracedFinding[], chains: Chain[], intake: Intake): Flow<Verification> {
  const { rationale, specialists } = yield* orchestrate(findings, chains, intake);
  const verification: Verification = {
    rationale,
    verifiers: [{ id: AUTHOR, angle: 'every ruling', findings: listLabels(findings), adversarial: false, agent: null }],
    opinions: [],
    discoveries: [],
  };
  const done = yield* assignAll(
    specialists.map(({ angle, items: ids }) => {
      const own = findings.filter(({ label }) => ids.includes(label));
      return {
        name: 'verify',
        title: 'Verifying as a specialist',
        role: 'independent',
        access: 'read',
        prompt: verifyPrompt,
        material: [
          { title: 'Your angle', text: angle },
          ...material('Items', own.map(describeClaim)),
          ...chainMaterial(own),
        ],
        schema: verifyAnswer,
        check: ({ opinions }: z.infer<typeof verifyAnswer>, seen: Seen) => [
          ...everyFindingOnce(opinions, own),
          ...opinions.flatMap(({ item, citations }) => citationsExist(item, citations, seen)),
        ],
      };
    }),
  );
  done.forEach(({ result, actor }, index) => {
    addVerifier(verification, { angle: specialists[index]?.angle ?? '', adversarial: false }, result, actor);
  });
  return verification;
}

/** Adds a verifier under the next number. It counts as delegated only if an agent really answered. */
export function addVerifier(
  verification: Verification,
  role: Pick<Verifier, 'angle' | 'adversarial'>,
  { opinions, discoveries }: { opinions: { item: string }[]; discoveries: Discovery[] },
  actor: Actor,
): Verifier {
  const id = `V${verification.verifiers.length + 1}`;
  const verifier = { id, ...role, findings: opinions.map(({ item }) => item), agent: agentName(actor) };
  verification.verifiers.push(verifier);
  verification.opinions.push(...opinions.map((opinion) => ({ verifier: id, ...opinion })));
  verification.discoveries.push(...discoveries.map((discovery) => ({ ...discovery, by: id })));
  return verifier;
}

export function agentName(actor: Actor): string | null {
  return actor.kind === 'agent' ? actor.name : null;
}

function* orchestrate(
  findings: TracedFinding[],
  chains: Chain[],
  intake: Intake,
): Flow<z.infer<typeof orchestrationAnswer>> {
  if (chains.length < 2) return { rationale: 'There is at most one execution chain to verify.', specialists: [] };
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
        findings.map(({ label, severity, title, path }) => ({ id: label, severity, title, path })),
      ),
      ...material(
        'Execution chains',
        chains.map(({ id, items, effect, security_critical, gap }) => ({ id, items, effect, security_critical, gap })),
      ),
    ],
    schema: orchestrationAnswer,
    check: ({ rationale, specialists }) => [
      ...saysSomething('The choice', { rationale }),
      ...onlyKnownFindings(
        specialists.flatMap((specialist) => specialist.items),
        findings,
      ),
      ...(specialists.length === 1 ? ['Name at least two specialists, or none.'] : []),
      ...(specialists.length > 1 &&
      specialists.every(({ items: ids }) => findings.every(({ label }) => ids.includes(label)))
        ? ['Divide the items among the specialists. Do not give the whole review to each.']
        : []),
    ],
  });
  return result;
}
