import { inline } from '../../../core/markdown.js';
import { type Flow, notice } from '../../steps/step.js';
import type { Agenda } from './agenda.js';
import type { Choose } from './choose.js';
import type { Refinement, Settlement } from './contract.js';
import type { Plan } from './plan.js';
import { type Assignment, isIntegrated, type Proposal, pairWithJudgements } from './proposal.js';
import { confirmAmendments, confirmDeferrals, propose } from './propose.js';
import { settleQuestions } from './questions.js';
import { recheck } from './recheck.js';
import { applyProposal, listRecordedLines } from './recorded-lines.js';

/** Everything that takes judgement or a person. It touches no file, and each further pass is one that the person asked for. */
export function* refine(plan: Plan, agenda: Agenda, options: { recheck: boolean; choose: Choose }): Flow<Refinement> {
  const { choose } = options;
  for (const { id, location } of agenda.findings.filter((finding) => !plan.hasLocation(finding))) {
    yield* notice(`${id}'s location, ${inline(location)}, matches no phase or task. It is handled all the same.`);
  }

  const assignment = yield* settleQuestions(plan, agenda, choose);
  const [agreed, kept] = [new Set<string>(), new Set<string>()];
  for (let proposal = yield* propose(assignment); ; ) {
    let changes = yield* confirmDeferrals(assignment, proposal, agreed, choose);
    if (changes.length === 0) changes = yield* confirmAmendments(assignment, proposal, choose);
    const { files } = applyProposal(assignment, proposal);
    if (changes.length === 0 && options.recheck) changes = yield* recheck(assignment, plan.diff(files), kept, choose);
    if (changes.length === 0) return { files, settlements: listSettlements(assignment, proposal) };
    proposal = yield* propose(assignment, { proposal, changes });
  }
}

export function isEmpty({ findings, questions, decided = [] }: Agenda): boolean {
  return findings.length + questions.length + decided.length === 0;
}

function listSettlements(assignment: Assignment, proposal: Proposal): Settlement[] {
  // A finding's own line is the last with its id.
  const lines = new Map(listRecordedLines(assignment, proposal).map(({ id, text }) => [id, text]));
  const withLine = (id: string) => ({ id, line: lines.get(id) as string });
  return [
    ...assignment.decisions.map(({ id, via }): Settlement => ({ ...withLine(id), outcome: 'decided', via })),
    ...pairWithJudgements(assignment, proposal).map(
      ({ finding, judgement }): Settlement => ({
        ...withLine(finding.id),
        outcome: isIntegrated(judgement) ? 'integrated' : 'deferred',
        severity: finding.severity,
      }),
    ),
  ];
}
