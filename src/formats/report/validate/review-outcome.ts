import type { ItemRow, ParsedReview } from '../read/parse-review.js';
import { type Field, findIds, findSection } from '../read/syntax.js';
import { AREA_STATUSES, isAmong, isBlank, RECOMMENDATIONS, recommendationFor } from '../vocabulary.js';
import * as must from './must.js';
import { choice, listed, type Problems, problem, wrongCell, wrongField } from './problem.js';

export function* outcomeProblems(report: ParsedReview): Problems {
  const { outline, contract, handoff, items, uncovered } = report;
  yield* coverageProblems(report);
  yield* recommendationFollowsItems(report);
  const defects = items.filter(({ kind, severity }) => kind === 'behavior' && severity !== 'Question');
  const gaps = items.filter(({ kind }) => kind === 'test-gap');
  const questions = items.filter(({ severity }) => severity === 'Question');
  yield* allAreHandedOff('R35', defects, 'F', handoff('Actionable finding IDs'), handoff('Deferred finding IDs'));
  yield* allAreHandedOff('R36', gaps, 'T', handoff('Actionable test-gap IDs'), handoff('Deferred test-gap IDs'));
  const [open, areas] = [handoff('Open question IDs'), handoff('Open coverage area IDs')];
  yield* must.listIds('R37', open, 'F', listIds(questions), 'the questions');
  yield* must.listIds('R38', areas, 'A', listIds(uncovered), 'the areas not covered');
  yield* must.equal('R39', handoff('Source report ID'), contract('Report ID'));
  yield* must.equal('R39', handoff('Scope fingerprint to recheck'), contract('Scope fingerprint'));
  yield* must.passSelfCheck('R40', findSection(outline, 'Report Self-Check'));
}

function listIds(rows: { id: string }[]): string[] {
  return rows.map(({ id }) => id);
}

function* coverageProblems({ items, areas, uncovered }: ParsedReview): Problems {
  if (areas.rows.length === 0) yield problem('R31', areas, 'The coverage ledger needs at least one A# row.');
  yield* must.haveDistinctIds('R31', areas.rows);
  const findings = items.filter(({ kind }) => kind === 'behavior');
  const statuses = new Set([...AREA_STATUSES, ...findings.map(({ id }) => `Finding ${id}`)]);
  for (const area of areas.rows) {
    if (!statuses.has(area.status.replace(/^Finding\s+/, 'Finding '))) {
      const wanted = `must be ${choice(AREA_STATUSES)}, or "Finding" and one ID from the index`;
      yield wrongCell('R32', area, 'status', area.status, wanted);
    }
  }
  for (const area of uncovered) {
    if (isBlank(area.nextStep))
      yield wrongCell('R33', area, 'next step', area.nextStep, 'must say what would cover it');
  }
}

function* recommendationFollowsItems({ scope, snapshot, items, uncovered }: ParsedReview): Problems {
  const incomplete = uncovered.length > 0 || (scope('Completion').value ?? '').startsWith('Incomplete');
  const due = recommendationFor(
    items.map(({ severity }) => severity),
    incomplete,
  );
  const given = snapshot('Recommendation');
  if (isAmong(RECOMMENDATIONS, given.value) && given.value !== due) {
    yield wrongField('R34', given, `be "${due}" for these items and this coverage`);
  }
}

function* allAreHandedOff(rule: string, items: ItemRow[], kind: string, actionable: Field, deferred: Field): Problems {
  const [now, later] = [findIds(actionable.value, kind), findIds(deferred.value, kind)];
  const both = [...later].filter((id) => now.has(id));
  if (both.length > 0) yield problem(rule, deferred, `${listed(both)} cannot be both actionable and deferred.`);
  const lists = { name: `${actionable.name} and ${deferred.name} together`, line: actionable.line };
  const meaning = kind === 'F' ? 'the findings that are not questions' : 'the test gaps';
  yield* must.listExactly(rule, lists, { found: [...now, ...later], wanted: listIds(items) }, meaning);
  const putOff = items.filter(({ id, severity }) => severity !== 'Minor' && later.has(id) && !now.has(id));
  if (putOff.length > 0)
    yield problem(rule, deferred, `A Blocker or Major must be actionable: ${listed(listIds(putOff))}.`);
}
