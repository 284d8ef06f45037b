import { inline } from '../../../core/markdown.js';
import type { Channel } from '../../../core/run.js';
import type { Challenge, Entry } from '../../../formats/report/model.js';
import { isActionable, isProtected } from '../../../formats/report/vocabulary.js';
import { ask, assign, type Flow } from '../../steps/step.js';
import contestPrompt from '../prompts/contest.md?raw';
import judgePrompt from '../prompts/judge.md?raw';
import reconsiderPrompt from '../prompts/reconsider.md?raw';
import { contestAnswer, judgeAnswer, type Ruling } from './answers.js';
import type { Intake, Seen } from './contract.js';
import { batches, chainMaterial, describeClaim, material } from './material.js';
import { citationsExist, everyItemOnce } from './rules.js';
import { isInherited, rulingViolations, showsIntent, type Traced } from './ruling-rules.js';
import { COORDINATOR, hear, type Verification } from './verifiers.js';

/** The author's ruling on every item, tested by an adversary where the stakes call for one. */
export function* judge(
  traced: Traced[],
  intake: Intake,
  verification: Verification,
): Flow<{ entries: Entry[]; objections: Map<string, string> }> {
  const entries: Entry[] = [];
  const objections = new Map<string, string>();
  for (const batch of batches(traced)) {
    const first = yield* rule('judge', batch, intake, verification);
    const { adversary, against } = yield* contest(first.filter(needsAdversary), verification);
    // The whole batch is ruled again, as a changed verdict can change what is a duplicate of what.
    const final = against.size > 0 ? yield* rule('reconsider', batch, intake, verification, first) : first;
    for (const entry of final) {
      const { id } = entry.item;
      const tested = first.some((earlier) => earlier.item.id === id && needsAdversary(earlier));
      const objection = against.get(id);
      if (objection && entry.challenge) objections.set(id, objection);
      entries.push({ ...entry, adversary: tested ? adversary : 'Not required' });
    }
  }
  return { entries, objections };
}

/** A challenged blocker, or a challenged major on a security-critical chain. */
function needsAdversary({ item, chains, challenge, settled, reopening }: Entry): boolean {
  if (!challenge || (settled && !reopening)) return false;
  return item.severity === 'blocker' || (item.severity === 'major' && chains.some((chain) => chain.security_critical));
}

function* rule(
  name: 'judge' | 'reconsider',
  batch: Traced[],
  intake: Intake,
  verification: Verification,
  earlier: Entry[] = [],
): Flow<Entry[]> {
  const ids = new Set(batch.map(({ item }) => item.id));
  const wantsCommand = intake.fix && intake.terminal && intake.checks.length === 0;
  const { result } = yield* assign({
    name,
    title: 'Ruling on each item',
    role: 'author',
    access: 'read',
    prompt: name === 'judge' ? judgePrompt : `${reconsiderPrompt}${judgePrompt}`,
    material: [
      ...material(
        'Items',
        batch.map(({ item, settled }) => ({ ...describeClaim(item), settled: settled?.verdict })),
      ),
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
  verification.discoveries.push(...result.discoveries.map((discovery) => ({ ...discovery, by: COORDINATOR })));
  return batch.map((traced) => toEntry(traced, result.rulings.find(({ item }) => item === traced.item.id) as Ruling));
}

/** The adversary is heard once, so a second ruling cannot slip a serious challenge past it. */
function noUntestedChallenge(ruling: Ruling, earlier: Entry[]): string[] {
  const before = earlier.find(({ item }) => item.id === ruling.item);
  return before && !needsAdversary(before) && needsAdversary(toEntry(before, ruling))
    ? [`${ruling.item}: it is too late to challenge this item. Keep your earlier ruling on it.`]
    : [];
}

function* contest(
  challenged: Entry[],
  verification: Verification,
): Flow<{ adversary: string; against: Map<string, string> }> {
  if (challenged.length === 0) return { adversary: 'Not required', against: new Map() };
  const items = challenged.map(({ item }) => item);
  const { result, actor } = yield* assign({
    name: 'contest',
    title: 'Testing the challenges to serious findings',
    role: 'independent',
    access: 'read',
    prompt: contestPrompt,
    material: [
      ...material(
        'Items',
        challenged.map(({ item, verdict, challenge }) => ({ ...describeClaim(item), verdict, challenge })),
      ),
      ...chainMaterial(challenged),
    ],
    schema: contestAnswer,
    check: ({ opinions }, seen: Seen) => [
      ...everyItemOnce(opinions, items),
      ...opinions.flatMap(({ item, citations }) => citationsExist(item, citations, seen)),
    ],
  });
  const { id, agent } = hear(verification, { angle: 'against the challenges', adversarial: true }, result, actor);
  const against = result.opinions.filter((opinion) => !opinion.challenge_holds);
  return {
    adversary: agent ? id : 'Unavailable',
    against: new Map(against.map(({ item, evidence }) => [item, evidence])),
  };
}

function toRuling({ item, verdict, action, evidence, next, reopening, challenge, plan }: Entry): unknown {
  return { item: item.id, verdict, action, evidence, next, reopen: reopening, challenge, fix: plan };
}

function toEntry(traced: Traced, ruling: Ruling): Entry {
  const { verdict, action, evidence, next, duplicate_of } = ruling;
  const idle = action === 'Carried forward' ? action : 'Not started';
  return {
    item: traced.item,
    chains: traced.chains,
    settled: traced.settled,
    reopening: ruling.reopen,
    verdict,
    action,
    evidence: verdict === 'Duplicate' && duplicate_of ? `The same as ${duplicate_of}. ${evidence}` : evidence,
    next,
    challenge: ruling.challenge ?? (isInherited(ruling, traced) ? inheritedChallenge(ruling) : null),
    adversary: 'Not required',
    plan: ruling.fix,
    state: isProtected(verdict) ? 'Not needed' : idle,
    change: null,
    proof: null,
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

/** Puts to the person each ruling that no model may make alone. Anything but their assent leaves the item open. */
export function* settleWithPerson(
  entries: Entry[],
  objections: Map<string, string>,
  intake: Intake,
): Flow<{ asked: number; accepted: Map<string, Channel> }> {
  let asked = 0;
  const accepted = new Map<string, Channel>();
  for (const entry of entries) {
    const { item, verdict, challenge } = entry;
    const reason = whyPersonDecides(entry, objections.get(item.id), intake);
    if (!reason) continue;
    const { option, words, via } = yield* ask('settle', {
      number: ++asked,
      about: `${intake.findings[item.id]} ${verdict} ${entry.action}`,
      title: `Is ${item.id}, "${inline(item.title)}", rightly ruled ${verdict}?`,
      context: `The review says: ${inline(item.text)}\n\nThe author says: ${inline(challenge?.argument ?? entry.evidence)}\n\n${reason}`,
      options: [
        { id: 'leave-open', text: 'Leave it open' },
        { id: 'accept', text: `Accept the ruling: ${verdict}, ${entry.action.toLowerCase()}` },
      ],
      other: 'leave it open, with a note in your own words',
    });
    if (option === 'accept') {
      entry.evidence += ` A person accepted this ruling (answer by ${via}).`;
      accepted.set(item.id, via);
      continue;
    }
    entry.evidence = `The author ruled it ${verdict}, and a person left it open${option ? '.' : `: ${words}`}`;
    entry.verdict = 'Open';
    entry.action = 'Evidence/answer required';
    entry.state = 'Not started';
    entry.next = challenge?.settlement ?? 'Decide what should be done.';
    entry.plan = null;
  }
  return { asked, accepted };
}

function whyPersonDecides(entry: Entry, objection: string | undefined, intake: Intake): string | null {
  const { item, verdict, action, chains, settled, reopening } = entry;
  if ((settled && !reopening) || !(isProtected(verdict) || isActionable(action))) return null;
  if (objection) return `The verifier who tested that still objects: ${inline(objection)}`;
  if (verdict === 'Intentional' && !chains.every((chain) => showsIntent(chain, item))) {
    return "That rests on the owner's decision, which is not written down in the repository.";
  }
  return intake.for_person.includes(item.id) ? 'The reviewer said that only a person can settle this.' : null;
}
