import { oneLine } from '../../../core/text.js';
import { titleWithoutMark } from '../../../formats/flywheel/findings.js';
import type { AgendaFinding } from './agenda.js';
import type { Refined } from './plan.js';
import {
  type Assignment,
  type ExplainedDecision,
  type Judgement,
  type Proposal,
  pairWithJudgements,
} from './proposal.js';

/** A line that is recorded in the plan, and the id of the question or finding that it settles. */
export interface RecordedLine {
  id: string;
  text: string;
}

const sentence = (text: string) => oneLine(text).replace(/(?<![.!?])$/, '.');

function decisionLine({ id, topic, answer, delegated, why }: ExplainedDecision): RecordedLine {
  const settled = delegated ? `${oneLine(answer).replace(/\.$/, '')} (delegated)` : answer;
  return { id, text: `Decision: ${oneLine(topic)} → ${sentence(settled)} ${sentence(why)}` };
}

export function findingLine(finding: AgendaFinding, { consistency, note }: Judgement): string {
  const title = oneLine(titleWithoutMark(finding));
  const said = oneLine(note);
  switch (consistency) {
    case 'new-how':
      return `Prevent (${finding.severity}): ${sentence(said)}`;
    case 'new-what':
      return finding.severity === 'P2'
        ? `Deferred: ${title} — adds new ${said.replace(/^(?:(?:an?|the) )?(?:new )?/i, '')} not described by user`
        : `Deferred: ${title} adds ${said} not requested by user`;
    case 'contradicts-user':
      return `Deferred: ${title} contradicts user's verbatim description ('${said}')`;
    case 'contradicts-decision':
      return `Deferred: ${title} contradicts user's decision ('${said}')`;
    case 'contradicts-spec':
      return `Deferred: ${title} contradicts the existing spec ('${said}')`;
    case 'not-actionable':
      return `Deferred: ${title} — ${said}`;
  }
}

/** Gainsay writes these itself, so that every decision and finding reaches the implementer in a known form. */
export function listRecordedLines(assignment: Assignment, proposal: Proposal): RecordedLine[] {
  const reasons = new Map(proposal.decisions.map(({ id, why }) => [id, why]));
  const overruled = assignment.findings
    .filter(({ id }) => assignment.insisted.has(id))
    .map(({ id, title }) => ({
      id,
      topic: title,
      answer: 'integrated',
      delegated: false,
      why: 'The user chose this over deferring it, so it prevails where the rest of the spec differs',
    }));
  return [
    ...assignment.decisions.map((decision) => decisionLine({ ...decision, why: reasons.get(decision.id) ?? '' })),
    ...[...assignment.severities, ...overruled].map(decisionLine),
    ...pairWithJudgements(assignment, proposal).map(({ finding, judgement }) => ({
      id: finding.id,
      text: findingLine(finding, judgement),
    })),
  ];
}

/** The plan with the proposal's edits made and its lines recorded. */
export function applyProposal(assignment: Assignment, proposal: Proposal): Refined {
  return assignment.plan.refine({
    edits: proposal.edits,
    lines: listRecordedLines(assignment, proposal).map(({ text }) => text),
    answered: assignment.decisions.map(({ question }) => question),
  });
}
