import type * as z from 'zod';
import { isDismissed } from '../../../core/ruling.js';
import type { Actor } from '../../../core/run.js';
import { assign, assignAll, type Done, type Flow } from '../../steps/step.js';
import contestPrompt from '../prompts/contest.md?raw';
import orchestratePrompt from '../prompts/orchestrate.md?raw';
import verifyPrompt from '../prompts/verify.md?raw';
import { type Citation, contestAnswer, type Discovery, orchestrationAnswer, verifyAnswer } from './answers.js';
import { reassess } from './assess.js';
import type { Intake, Judging, Seen } from './contract.js';
import { BATCH_SIZE, batches, chainMaterial, describeClaim, material } from './material.js';
import {
  currentSeverity,
  isSecurityCritical,
  listChains,
  listLabels,
  type RuledFinding,
  type Verification,
  type Verifier,
} from './model.js';
import { citationsExist, everyFindingOnce, onlyKnownFindings, saysSomething } from './rules.js';

/** Where risk calls for it, lets the author name specialists, and has it rule again where one disagrees. */
export function* consultSpecialists(findings: RuledFinding[], judging: Judging): Flow<RuledFinding[]> {
  const { intake, verification } = judging;
  const { rationale, specialists } = yield* chooseSpecialists(findings, intake);
  verification.rationale = rationale;
  const done = yield* assignAll(
    specialists.map(({ angle, findings: labels }) => {
      const own = findings.filter(({ label }) => labels.includes(label));
      return {
        name: 'verify',
        title: 'Verifying as a specialist',
        role: 'independent',
        access: 'read',
        prompt: verifyPrompt,
        material: [
          { title: 'Your angle', text: angle },
          ...material('Findings', own.map(describeClaim)),
          ...chainMaterial(own),
        ],
        schema: verifyAnswer,
        check: ({ opinions }: z.infer<typeof verifyAnswer>, seen: Seen) => opinionViolations(opinions, own, seen),
      };
    }),
  );
  const opinions = done.flatMap((one, index) => {
    const { id } = addVerifier(verification, { angle: specialists[index]?.angle ?? '', adversarial: false }, one);
    return one.result.opinions.map((opinion) => ({ verifier: id, ...opinion }));
  });
  const about = opinions.filter(({ finding, verdict }) =>
    findings.some((one) => one.label === finding && one.verdict !== verdict),
  );
  return yield* reassess(findings, { title: 'What specialists found', about }, judging);
}

/** Has an independent verifier attack each serious challenge, once, and the author rule again on those that it rejects. */
export function* contestChallenges(findings: RuledFinding[], judging: Judging): Flow<RuledFinding[]> {
  const about: z.infer<typeof contestAnswer>['opinions'] = [];
  for (const batch of batches(findings.filter((finding) => needsAdversary(finding) && !finding.adversary))) {
    const challenges = batch.map((one) => ({ ...describeClaim(one), verdict: one.verdict, challenge: one.challenge }));
    const done = yield* assign({
      name: 'contest',
      title: 'Testing the challenges to serious findings',
      role: 'independent',
      access: 'read',
      prompt: contestPrompt,
      material: [...material('Findings', challenges), ...chainMaterial(batch)],
      schema: contestAnswer,
      check: ({ opinions }, seen: Seen) => opinionViolations(opinions, batch, seen),
    });
    const adversary = addVerifier(judging.verification, { angle: 'against the challenges', adversarial: true }, done);
    const against = done.result.opinions.filter(({ challenge_holds }) => !challenge_holds);
    for (const one of batch) {
      one.adversary = adversary;
      one.objection = against.find(({ finding }) => finding === one.label)?.evidence ?? null;
    }
    about.push(...against);
  }
  return yield* reassess(findings, { title: 'A verifier rejects these challenges', about }, judging);
}

export function agentName(actor: Actor): string | null {
  return actor.kind === 'agent' ? actor.name : null;
}

/** A challenged blocker, or a challenged major on a security-critical chain. */
function needsAdversary({ severity, chains, challenge, settled, reopen }: RuledFinding): boolean {
  if (!challenge || (settled && !reopen)) return false;
  return severity === 'blocker' || (severity === 'major' && isSecurityCritical({ chains }));
}

/** Why the author need not be asked about specialists, or null if it must be. */
function whyAuthorIsEnough(findings: RuledFinding[], { independent }: Intake): string | null {
  const risky = findings.filter(
    (one) => (currentSeverity(one) === 'blocker' && !isDismissed(one.verdict)) || isSecurityCritical(one),
  );
  if (listChains(findings).length < 2) return 'There is at most one execution chain to verify.';
  if (
    findings.length <= BATCH_SIZE &&
    listChains(risky).length < 2 &&
    !findings.some(({ kind }) => kind === 'unreviewed')
  )
    return 'The review is small and complete, and at most one chain has a standing blocker or is security-critical.';
  return independent ? null : 'Specialists might have helped, but no independent model is configured.';
}

function* chooseSpecialists(findings: RuledFinding[], intake: Intake): Flow<z.infer<typeof orchestrationAnswer>> {
  const rationale = whyAuthorIsEnough(findings, intake);
  if (rationale) return { rationale, specialists: [] };
  const overview = findings.map(({ label, severity, title, path, verdict, chains }) => {
    const security_critical = isSecurityCritical({ chains }) || null;
    return { id: label, severity, title, path, verdict, security_critical };
  });
  const labels = listLabels(findings);
  const { result } = yield* assign({
    name: 'orchestrate',
    title: 'Choosing the verifiers',
    role: 'author',
    access: 'none',
    prompt: orchestratePrompt,
    material: material('Findings', overview),
    schema: orchestrationAnswer,
    check: ({ rationale, specialists }) => [
      ...saysSomething('The choice', { rationale }),
      ...onlyKnownFindings(
        specialists.flatMap((specialist) => specialist.findings),
        findings,
      ),
      ...(specialists.length === 1 ? ['Name at least two specialists, or none.'] : []),
      ...(specialists.length > 1 && specialists.every((one) => labels.every((label) => one.findings.includes(label)))
        ? ['Divide the findings among the specialists. Do not give the whole review to each.']
        : []),
    ],
  });
  return result;
}

function opinionViolations(
  opinions: { finding: string; citations: Citation[] }[],
  findings: RuledFinding[],
  seen: Seen,
): string[] {
  return [
    ...everyFindingOnce(opinions, findings),
    ...opinions.flatMap(({ finding, citations }) => citationsExist(finding, citations, seen)),
  ];
}

/** Adds a verifier under the next number. It counts as delegated only if an agent really answered. */
function addVerifier(
  verification: Verification,
  role: Pick<Verifier, 'angle' | 'adversarial'>,
  { result: { opinions, discoveries }, actor }: Done<{ opinions: { finding: string }[]; discoveries: Discovery[] }>,
): Verifier {
  const id = `V${verification.verifiers.length + 1}`;
  const verifier = { id, ...role, findings: opinions.map(({ finding }) => finding), agent: agentName(actor) };
  verification.verifiers.push(verifier);
  verification.discoveries.push(...discoveries.map((discovery) => ({ ...discovery, by: id })));
  return verifier;
}
