import { inline } from '../../../core/markdown.js';
import { changesCode, isDismissed, isUndecided } from '../../../core/ruling.js';
import { shortened } from '../../../core/text.js';
import type { Question } from '../../steps/question.js';
import { ask, type Flow } from '../../steps/step.js';
import { reassess } from './assess.js';
import type { Judging } from './contract.js';
import type { RuledFinding } from './model.js';
import { isInferred, showsIntent } from './ruling-rules.js';
import { contestChallenges } from './verifiers.js';

const CLAIM_LENGTH_SHOWN = 1500;

/**
 * Asks the person one question about each ruling that no model may make alone. If they answer in their own words, the
 * author rules again by those words. Gives the findings with their final rulings.
 */
export function* settleWithPerson(
  findings: RuledFinding[],
  judging: Judging,
): Flow<{ findings: RuledFinding[]; asked: number }> {
  let number = 0;
  const about: { finding: string; words: string }[] = [];
  for (const finding of findings) {
    const reason = whyPersonDecides(finding);
    if (!reason) continue;
    const { option, words, via } = yield* ask('settle', buildQuestion(finding, reason, ++number));
    finding.objection = null;
    finding.answer = { via, words: option ? null : words };
    if (option === 'accept') finding.evidence += ` A person accepted this ruling (answer by ${via}).`;
    else if (option) leaveOpen(finding, 'a person left it open');
    else {
      finding.decision = words;
      about.push({ finding: finding.label, words });
    }
  }
  const revised = yield* reassess(findings, { title: "The person's answer", about }, judging);
  const final = yield* contestChallenges(revised, judging);
  for (const finding of final) {
    // The person is asked once, so a dispute that they have not seen leaves the finding open.
    if (isDisputed(finding)) leaveOpen(finding, 'a verifier still objects');
    if (!isUndecided(finding.verdict)) restOnDecision(finding);
  }
  return { findings: final, asked: number };
}

function isFinal({ verdict, action }: RuledFinding): boolean {
  return isDismissed(verdict) || changesCode(action);
}

function isDisputed(finding: RuledFinding): boolean {
  return isFinal(finding) && finding.challenge !== null && finding.objection !== null;
}

function whyPersonDecides(finding: RuledFinding): string | null {
  const { verdict, chains, settled, reopen, objection, needs_person, decision } = finding;
  if (decision !== undefined || (settled && !reopen) || chains.some(({ gap }) => gap !== null)) return null;
  if (isDisputed(finding)) return `The verifier who tested that still objects: ${inline(objection ?? '')}`;
  const inferred = chains.find(isInferred);
  if (inferred) return `Nothing states how this should behave. The author infers: ${inline(inferred.basis.evidence)}`;
  if (verdict === 'Intentional' && !chains.every((chain) => showsIntent(chain, finding)))
    return "That rests on the owner's decision, which is not written down in the repository.";
  return isFinal(finding) && needs_person ? 'The reviewer said that only a person can settle this.' : null;
}

function buildQuestion(finding: RuledFinding, reason: string, number: number): Question {
  const { id, label, title, text, verdict, action, challenge, evidence, next, fix, objection } = finding;
  const leave = { id: 'leave-open', text: 'Leave it open' };
  const accept = { id: 'accept', text: `Accept the ruling: ${verdict}, ${action.toLowerCase()}` };
  // Accepting is recommended only for a fix that nobody disputes or has reserved for a person.
  const isPlainFix = fix && !objection && !finding.needs_person;
  return {
    number,
    about: `${id} ${verdict} ${action}`,
    title: isUndecided(verdict)
      ? `What should happen about ${label}, "${inline(title)}"?`
      : `Is ${label}, "${inline(title)}", rightly ruled ${verdict}?`,
    context: [
      `The review says: ${inline(shortened(text || title, CLAIM_LENGTH_SHOWN))}`,
      `The author says: ${inline([challenge?.argument ?? evidence, next].filter(Boolean).join(' '))}`,
      ...(fix ? [`After the change: ${inline(fix.expected)}`] : []),
      reason,
    ].join('\n\n'),
    options: isUndecided(verdict) ? [leave] : isPlainFix ? [accept, leave] : [leave, accept],
    other: 'say what should happen, and the author rules again',
    aboutProcess: true,
  };
}

function leaveOpen(finding: RuledFinding, why: string): void {
  if (isUndecided(finding.verdict)) return;
  finding.evidence = `The author ruled it ${finding.verdict}, and ${why}.`;
  finding.verdict = 'Open';
  finding.action = 'Evidence/answer required';
  finding.implementation = 'Not started';
  finding.next = finding.challenge?.settlement ?? finding.next ?? 'Decide what should be done.';
  finding.fix = null;
}

/** The person's word takes the place of an inferred basis. Other findings on that chain keep the chain as it was. */
function restOnDecision(finding: RuledFinding): void {
  const { label, decision, answer } = finding;
  if (decision === undefined && !answer) return;
  finding.chains = finding.chains.map((chain) => {
    if (!isInferred(chain)) return chain;
    const evidence = `A person decided: ${decision ?? chain.basis.evidence}`;
    return { ...chain, findings: [label], basis: { kind: 'owner-decision', evidence, citation: null } };
  });
}
