import { inline } from '../../../core/markdown.js';
import { changesCode, isDismissed } from '../../../core/ruling.js';
import type { Channel } from '../../../core/run.js';
import { ask, assign, type Flow } from '../../steps/step.js';
import contestPrompt from '../prompts/contest.md?raw';
import judgePrompt from '../prompts/judge.md?raw';
import reconsiderPrompt from '../prompts/reconsider.md?raw';
import { type Challenge, contestAnswer, judgeAnswer, type Ruling } from './answers.js';
import type { Intake, Seen } from './contract.js';
import { batches, chainMaterial, describeClaim, material } from './material.js';
import type { RuledFinding, TracedFinding, Verification } from './model.js';
import { citationsExist, everyFindingOnce } from './rules.js';
import { isInherited, rulingViolations, showsIntent } from './ruling-rules.js';
import { AUTHOR, addVerifier } from './verifiers.js';

/** The author's ruling on every finding, tested by an adversary where the stakes call for one. */
export function* judge(findings: TracedFinding[], intake: Intake, verification: Verification): Flow<RuledFinding[]> {
  const ruled: RuledFinding[] = [];
  for (const batch of batches(findings)) {
    const first = yield* rule('judge', batch, intake, verification);
    yield* contest(first.filter(needsAdversary), verification);
    // The whole batch is ruled again, as a changed verdict can change what is a duplicate of what.
    const isDisputed = first.some(({ objection }) => objection);
    ruled.push(...(isDisputed ? yield* rule('reconsider', first, intake, verification, first) : first));
  }
  return ruled;
}

/** A challenged blocker, or a challenged major on a security-critical chain. */
function needsAdversary({ severity, chains, challenge, settled, reopen }: RuledFinding): boolean {
  if (!challenge || (settled && !reopen)) return false;
  return severity === 'blocker' || (severity === 'major' && chains.some((chain) => chain.security_critical));
}

function* rule(
  name: 'judge' | 'reconsider',
  batch: TracedFinding[],
  intake: Intake,
  verification: Verification,
  earlier: RuledFinding[] = [],
): Flow<RuledFinding[]> {
  const ids = new Set(batch.map(({ label }) => label));
  const wantsCommand = intake.fix && intake.terminal && intake.checks.length === 0;
  const { result } = yield* assign({
    name,
    title: 'Ruling on each item',
    role: 'author',
    access: 'read',
    prompt: name === 'judge' ? judgePrompt : `${reconsiderPrompt}${judgePrompt}`,
    material: [
      ...material('Items', batch.map(describeClaim)),
      ...chainMaterial(batch),
      ...material('Your earlier rulings', earlier.map(toRuling)),
      ...material(
        'What other verifiers found',
        verification.opinions.filter(({ item }) => ids.has(item)),
      ),
      ...material('Checks that Gainsay will run', intake.checks),
      ...material(
        'Checks',
        wantsCommand ? ['None is named. Give `fix.command`: the user is asked to approve it.'] : [],
      ),
    ],
    schema: judgeAnswer,
    check: ({ rulings }, seen: Seen) => [
      ...rulingViolations(rulings, batch, seen),
      ...rulings.flatMap((ruling) => noUntestedChallenge(ruling, earlier)),
    ],
  });
  verification.discoveries.push(...result.discoveries.map((discovery) => ({ ...discovery, by: AUTHOR })));
  return batch.map((finding) =>
    applyRuling(finding, result.rulings.find(({ item }) => item === finding.label) as Ruling),
  );
}

/** The adversary is heard once, so a second ruling cannot slip a serious challenge past it. */
function noUntestedChallenge(ruling: Ruling, earlier: RuledFinding[]): string[] {
  const before = earlier.find(({ label }) => label === ruling.item);
  return before && !needsAdversary(before) && needsAdversary(applyRuling(before, ruling))
    ? [`${ruling.item}: it is too late to challenge this item. Keep your earlier ruling on it.`]
    : [];
}

function* contest(challenged: RuledFinding[], verification: Verification): Flow<void> {
  if (challenged.length === 0) return;
  const { result, actor } = yield* assign({
    name: 'contest',
    title: 'Testing the challenges to serious findings',
    role: 'independent',
    access: 'read',
    prompt: contestPrompt,
    material: [
      ...material(
        'Items',
        challenged.map((one) => ({ ...describeClaim(one), verdict: one.verdict, challenge: one.challenge })),
      ),
      ...chainMaterial(challenged),
    ],
    schema: contestAnswer,
    check: ({ opinions }, seen: Seen) => [
      ...everyFindingOnce(opinions, challenged),
      ...opinions.flatMap(({ item, citations }) => citationsExist(item, citations, seen)),
    ],
  });
  const adversary = addVerifier(verification, { angle: 'against the challenges', adversarial: true }, result, actor);
  for (const finding of challenged) {
    const against = result.opinions.find(({ item, challenge_holds }) => item === finding.label && !challenge_holds);
    Object.assign(finding, { adversary, objection: against?.evidence ?? null });
  }
}

function toRuling({ label, verdict, action, evidence, next, reopen, challenge, fix }: RuledFinding): unknown {
  return { item: label, verdict, action, evidence, next, reopen, challenge, fix };
}

function applyRuling(finding: TracedFinding, ruling: Ruling): RuledFinding {
  const { verdict, action, evidence, duplicate_of } = ruling;
  const idle = action === 'Carried forward' ? action : 'Not started';
  return {
    ...{ adversary: null, objection: null, change: null, proof: null },
    ...finding,
    ...ruling,
    evidence: verdict === 'Duplicate' && duplicate_of ? `The same as ${duplicate_of}. ${evidence}` : evidence,
    challenge: ruling.challenge ?? (isInherited(ruling, finding) ? inheritedChallenge(ruling) : null),
    implementation: isDismissed(verdict) ? 'Not needed' : idle,
  };
}

function inheritedChallenge({ verdict, evidence }: Ruling): Challenge {
  return {
    counterclaim: `The parent resolution settled this as ${verdict}.`,
    argument: evidence,
    citations: [],
    limits: 'The decision is inherited, and was not argued again.',
    settlement: 'A concrete change of code, contract or evidence.',
  };
}

/** Puts to the person each ruling that no model may make alone. Anything but their assent leaves the finding open. */
export function* settleWithPerson(findings: RuledFinding[]): Flow<{ asked: number; accepted: Map<string, Channel> }> {
  let asked = 0;
  const accepted = new Map<string, Channel>();
  for (const finding of findings) {
    const { id, label, title, text, verdict, challenge } = finding;
    const reason = whyPersonDecides(finding);
    if (!reason) continue;
    const { option, words, via } = yield* ask('settle', {
      number: ++asked,
      about: `${id} ${verdict} ${finding.action}`,
      title: `Is ${label}, "${inline(title)}", rightly ruled ${verdict}?`,
      context: `The review says: ${inline(text)}\n\nThe author says: ${inline(challenge?.argument ?? finding.evidence)}\n\n${reason}`,
      options: [
        { id: 'leave-open', text: 'Leave it open' },
        { id: 'accept', text: `Accept the ruling: ${verdict}, ${finding.action.toLowerCase()}` },
      ],
      other: 'leave it open, with a note in your own words',
    });
    if (option === 'accept') {
      finding.evidence += ` A person accepted this ruling (answer by ${via}).`;
      accepted.set(id, via);
      continue;
    }
    finding.evidence = `The author ruled it ${verdict}, and a person left it open${option ? '.' : `: ${words}`}`;
    finding.verdict = 'Open';
    finding.action = 'Evidence/answer required';
    finding.implementation = 'Not started';
    finding.next = challenge?.settlement ?? 'Decide what should be done.';
    finding.fix = null;
  }
  return { asked, accepted };
}

function whyPersonDecides(finding: RuledFinding): string | null {
  const { verdict, action, chains, settled, reopen, challenge, objection, needs_person } = finding;
  if ((settled && !reopen) || !(isDismissed(verdict) || changesCode(action))) return null;
  if (objection && challenge) return `The verifier who tested that still objects: ${inline(objection)}`;
  if (verdict === 'Intentional' && !chains.every((chain) => showsIntent(chain, finding))) {
    return "That rests on the owner's decision, which is not written down in the repository.";
  }
  return needs_person ? 'The reviewer said that only a person can settle this.' : null;
}
