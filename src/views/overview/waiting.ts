import { findingNeed } from '../../core/blocking.js';
import type { Case, Finding } from '../../core/case.js';
import type { NextStep } from '../../core/next-step.js';
import { isConfirmed } from '../stats/scorecard.js';
import type { AwaitedStep } from './runs.js';

/** Who has to act next, and on what. */
export interface Waiting {
  on: 'person' | 'author' | 'reviewers';
  /** For a finding, it follows the words "waiting for". For a case, it is a sentence. */
  what: string;
  /** The question that is pending, in Markdown. */
  question?: string;
  command?: string;
}

export function findingWaitsFor(kase: Case, finding: Finding): Waiting | null {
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

/** `pending` are the steps that the case's latest run waits on. */
export function caseWaitsFor(kase: Case, next: NextStep | null, [step]: AwaitedStep[]): Waiting | null {
  const round = kase.rounds.at(-1);
  const isUnderWay = round?.outcome === null && !kase.verdicts.some(({ clock }) => clock > round.clock);
  if (isUnderWay && next?.action !== 'repair') {
    const late = round.panel
      .filter((member) => round.reviews.filter(({ reviewer }) => reviewer === member.name).length < member.parts.length)
      .map((member) => member.name);
    const who = late.length > 0 ? `${late.join(', ')} in` : 'the end of';
    return { on: 'reviewers', what: `Waiting for ${who} round ${round.label}` };
  }
  if (!next) return null;
  const command = next.command ? { command: next.command } : {};
  return next.action === 'resume' && step?.kind === 'question'
    ? { on: 'person', what: "Waiting for a person's decision", question: step.question.title, ...command }
    : { on: next.who, what: `${next.who === 'person' ? 'For a person' : 'Next'}: ${next.text}`, ...command };
}
