import { ANSWERS, type AnswerKind } from '../../core/answer.js';
import { findingNeed } from '../../core/blocking.js';
import type { Case, Finding } from '../../core/case.js';
import { answerCommand, type NextStep, proveCommand } from '../../core/next-step.js';
import { stillFails } from '../../core/reproduction.js';
import { isConfirmed } from '../stats/scorecard.js';
import { findPendingQuestion } from './runs.js';

/** Who has to act next, and on what. */
export interface Waiting {
  on: 'person' | 'author' | 'reviewers';
  /** For a finding, it follows the words "waiting for". For a case, it is a sentence. */
  what: string;
  /** The question that is pending, in Markdown. */
  question?: string;
  command?: string | null;
}

export function findingWaitsFor(kase: Case, finding: Finding): Waiting | null {
  if (stillFails(finding)) return { on: 'author', what: 'a proven fix' };
  switch (findingNeed(finding, kase.subject?.digest ?? '')) {
    case null:
      return null;
    case 'needs-person':
      return { on: 'person', what: "a person's decision" };
    case 'disputed':
      return { on: 'person', what: 'a person to settle the dispute' };
    case 'fix-undone':
      return { on: 'author', what: 'its fix to be restored' };
    case 'open': {
      if (isConfirmed(finding)) return { on: 'author', what: 'a proven fix' };
      if (finding.disposition?.workflow === 'receive') return { on: 'author', what: 'evidence' };
      const wasAnswered = finding.answers.some((given) => given.disposition.workflow !== 'review');
      return { on: 'author', what: wasAnswered ? 'a new answer' : 'an answer' };
    }
  }
}

/** One way to answer a finding. */
export interface AnswerCommand {
  answer: AnswerKind | 'decide' | 'prove';
  command: string;
}

/** Only the answers that could get the finding out of the way. */
export function listAnswerCommands(kase: Case, finding: Finding): AnswerCommand[] {
  if (stillFails(finding)) return [{ answer: 'prove', command: proveCommand(kase, [finding.label]) }];
  const answers = findingWaitsFor(kase, finding)?.on === 'person' ? (['decide', 'addressed'] as const) : ANSWERS;
  return answers.map((answer) => ({ answer, command: answerCommand(kase, finding, answer) }));
}

export async function caseWaitsFor({ runs }: Case, next: NextStep | null): Promise<Waiting | null> {
  if (!next) return null;
  const { action, who, text, command } = next;
  if (action === 'wait') return { on: 'reviewers', what: text };
  const run = action === 'resume' && runs.at(-1);
  const question = run && (await findPendingQuestion(run));
  return question
    ? { on: 'person', what: "Waiting for a person's decision", question, command }
    : { on: who, what: `${who === 'person' ? 'For a person: ' : ''}${text}`, command };
}
