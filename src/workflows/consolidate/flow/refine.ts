import { inline } from '../../../core/markdown.js';
import { placeFinder } from '../../../formats/flywheel/location.js';
import type { Spec } from '../../../formats/flywheel/spec.js';
import { type Flow, notice } from '../../steps/step.js';
import type { Agenda } from './agenda.js';
import type { Choose } from './choose.js';
import { constraintLines } from './constraint-lines.js';
import type { Settlement } from './contract.js';
import { type Assignment, isIntegrated, type Proposal, pairWithJudgements } from './proposal.js';
import { confirmDeferrals, propose } from './propose.js';
import { settleQuestions } from './questions.js';
import { recheck } from './recheck.js';
import { refinedSpec } from './refined-spec.js';
import { specDiff } from './spec-diff.js';

interface Refined {
  spec: Spec;
  settlements: Settlement[];
}

/** Everything that takes judgement or a person. It touches no file, and each further pass is one that the person asked for. */
export function* refine(spec: Spec, agenda: Agenda, options: { recheck: boolean; choose: Choose }): Flow<Refined> {
  if (isEmpty(agenda)) return { spec, settlements: [] };
  const { choose } = options;
  const findPlace = placeFinder(spec);
  for (const { id, location } of agenda.findings.filter(({ location }) => !findPlace(location))) {
    yield* notice(`${id}'s location, ${inline(location)}, matches no phase or task. It is handled all the same.`);
  }

  const assignment = yield* settleQuestions(spec, agenda, choose);
  const [agreed, kept] = [new Set<string>(), new Set<string>()];
  for (let proposal = yield* propose(assignment); ; ) {
    let changes = yield* confirmDeferrals(assignment, proposal, agreed, choose);
    const refined = refinedSpec(assignment, proposal);
    if (changes.length === 0 && options.recheck)
      changes = yield* recheck(assignment, specDiff(spec, refined), kept, choose);
    if (changes.length === 0) return { spec: refined, settlements: listSettlements(assignment, proposal) };
    proposal = yield* propose(assignment, { proposal, changes });
  }
}

export function isEmpty({ findings, questions }: Agenda): boolean {
  return findings.length + questions.length === 0;
}

function listSettlements(assignment: Assignment, proposal: Proposal): Settlement[] {
  // A finding's own line is the last with its id.
  const lines = new Map(constraintLines(assignment, proposal).map(({ id, text }) => [id, text]));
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
