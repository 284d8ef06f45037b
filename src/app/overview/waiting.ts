import type { Case, Finding } from '../../core/case.js';
import { currentGist } from '../../core/finding.js';
import type { Standing } from '../../core/standing.js';
import { counted, shellWord } from '../../core/text.js';
import type { PendingStep } from '../../workflows/advance.js';
import { isConfirmed } from '../stats/scorecard.js';

/** What has to happen next. `what` follows the words "waiting for". */
export interface Waiting {
  on: 'person' | 'author' | 'reviewers';
  what: string;
  /** The question that is pending, in Markdown. */
  question?: string;
  command?: string;
}

/** The gate for a case's subject as it is now. */
export type Gate = Standing | { state: 'edited' | 'unbound' };

export function findingWaitsFor(kase: Case, finding: Finding): Waiting | null {
  const { state, disputed, disposition, answers } = finding;
  if (disputed && !isRuledOn(kase, finding)) return { on: 'person', what: 'a person to settle the dispute' };
  if (state !== 'open') return null;
  if (isConfirmed(finding)) return { on: 'author', what: 'a proven fix' };
  if (currentGist(finding).needs_person) return { on: 'person', what: "a person's decision" };
  if (disposition?.workflow === 'receive') return { on: 'author', what: 'evidence' };
  const wasAnswered = answers.some((given) => given.disposition.workflow !== 'review');
  return { on: 'author', what: wasAnswered ? 'a new answer' : 'an answer' };
}

/** `pending` are the steps that its latest run waits on, and `review` is the command for its next round. */
export function caseWaitsFor(kase: Case, gate: Gate, pending: PendingStep[], review: string): Waiting | null {
  const name = shellWord(kase.label);
  if (gate.state === 'damaged') {
    return gate.problem.kind === 'newer'
      ? { on: 'person', what: 'a later Gainsay to read its record' }
      : { on: 'person', what: 'a repair of the ledger', command: 'gainsay fsck --repair' };
  }
  const round = kase.rounds.at(-1);
  if (round?.outcome === null && !kase.verdicts.some(({ clock }) => clock > round.clock)) {
    const late = round.panel
      .filter((seat) => round.reviews.filter(({ reviewer }) => reviewer === seat.name).length < seat.parts.length)
      .map((seat) => seat.name);
    return {
      on: 'reviewers',
      what: `${late.length > 0 ? `${late.join(', ')} in` : 'the end of'} round ${round.label}`,
    };
  }
  const [step] = pending;
  if (step) {
    const command = `gainsay next ${name}`;
    return step.kind === 'question'
      ? { on: 'person', what: "a person's decision", question: step.question.title, command }
      : { on: 'author', what: `${kase.runs.at(-1)?.workflow} to go on`, command };
  }
  if (gate.state === 'approved') return null;
  if (gate.state === 'insufficient') return { on: 'person', what: `an approval that counts: ${gate.shortfall}` };
  return findingsWaitFor(kase, name) ?? roundWaitedFor(gate, review);
}

/** Whether a person has given a verdict since reviewers last held to the finding. */
function isRuledOn({ rounds, verdicts }: Case, { answers }: Finding): boolean {
  const held = rounds.find(({ id }) => id === answers.at(-1)?.round)?.clock ?? 0;
  return verdicts.some(({ source, clock }) => source.kind === 'person' && clock > held);
}

function findingsWaitFor(kase: Case, name: string): Waiting | null {
  const waits = kase.findings.flatMap((finding) => findingWaitsFor(kase, finding) ?? []);
  if (waits.length === 0) return null;
  const personal = waits.filter(({ on }) => on === 'person').length;
  if (personal > 0) {
    const rest = personal < waits.length ? `, and the author on ${waits.length - personal}` : '';
    return {
      on: 'person',
      what: `a person on ${counted(personal, 'finding')}${rest}`,
      command: `gainsay show ${name}`,
    };
  }
  const command = `gainsay respond ${name} --template`;
  return { on: 'author', what: `the author on ${counted(waits.length, 'finding')}`, command };
}

function roundWaitedFor(gate: Gate, command: string): Waiting | null {
  if (gate.state === 'unbound') return null;
  if (gate.state === 'rejected' && gate.verdict.source.kind !== 'round') {
    return { on: 'author', what: "a new revision, or a person's approval" };
  }
  return { on: 'author', what: gate.state === 'edited' ? 'a review of the edits' : 'another round', command };
}
