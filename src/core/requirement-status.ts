import type { Round } from './case.js';
import { isAccepted, REQUIREMENT_STATUSES, type Requirement, type RequirementAnswer } from './requirements.js';

export interface RequirementView extends Requirement {
  /** The least favourable answer that counts. It is `unconfirmed` if there is none: silence is not done. */
  status: RequirementAnswer['status'] | 'unconfirmed';
  /** Each reviewer's answer, the one that gives the status first. */
  evidence: Evidence[];
}

export type Evidence = Omit<RequirementAnswer, 'id'> & { reviewer: string };

/** When a change is split, the part that holds the work speaks for the reviewer. */
const ACROSS_PARTS = ['deviates', 'done', 'partial', 'missing', 'later'] as const;

/** Where each requirement of the round's plan stands. Empty if the round had no plan. */
export function summarizeRequirements(round: Round): RequirementView[] {
  const reviewers = listAnswering(round);
  return (round.against?.requirements ?? []).map((requirement) => {
    const evidence = reviewers.flatMap(({ reviewer, parts, isWhole }): Evidence | [] => {
      const [answer] = inOrder(
        parts.flatMap((answers) => answers.get(requirement.id) ?? []),
        ACROSS_PARTS,
      );
      // What one part lacks may be in a part that got no answer.
      if (!answer || (!isWhole && answer.status !== 'done' && answer.status !== 'deviates')) return [];
      const { id: _, ...words } = answer;
      return { reviewer, ...words };
    });
    const ordered = inOrder(evidence, REQUIREMENT_STATUSES);
    return { ...requirement, status: ordered.find(isAccepted)?.status ?? 'unconfirmed', evidence: ordered };
  });
}

/** The reviewers whose replies were read for answers, with the latest answers for each part that has any. */
export function listAnswering({
  panel,
  reviews,
}: Round): { reviewer: string; parts: Map<string, RequirementAnswer>[]; isWhole: boolean }[] {
  return panel.flatMap(({ name: reviewer, parts: sent }) => {
    const read = reviews.filter((one) => one.reviewer === reviewer && one.reading.requirements);
    const latest = new Map(read.map(({ part, reading }) => [part, reading.requirements ?? []]));
    const parts = [...latest.values()].map((answers) => new Map(answers.map((answer) => [answer.id, answer])));
    return parts.length > 0 ? { reviewer, parts, isWhole: parts.length === sent.length } : [];
  });
}

/** The answers that count come first. */
function inOrder<Answer extends Omit<RequirementAnswer, 'id'>>(answers: Answer[], order: readonly string[]): Answer[] {
  const rank = (answer: Answer): number => (isAccepted(answer) ? order.indexOf(answer.status) : order.length);
  return answers.toSorted((a, b) => rank(a) - rank(b));
}
