import { COLUMNS, ITEM_KINDS, idsWhere, type ResolutionSheet, wholeRows } from '../read/resolution-sheet.js';
import { byId, cell, findSection, idsIn, type Row, rowsIn } from '../read/sheet.js';
import { ASSIGNMENT_STATUSES, isActionable, isPlaceholder } from '../vocabulary.js';
import {
  cellIsAmong,
  hasColumns,
  hasExactly,
  isAmong,
  noRepeatedId,
  opensWith,
  type Problems,
  problem,
  wrongCell,
} from './problem.js';

/** One item of an assignment's row. */
interface Assigned {
  id: string;
  agent: string;
  line: number;
}

export function* implementationProblems(report: ResolutionSheet): Problems {
  const { sheet, plan, verification } = report;
  const wanted = idsWhere(report, ({ action }) => isActionable(action));
  const meaning = 'the items with "Fix required" or "Test required"';
  const declared = plan('Actionable IDs');
  yield* hasExactly('D47', declared, { found: idsIn(declared.value, ITEM_KINDS), wanted }, meaning);
  const section = findSection(sheet, 'Implementation Plan and Delegation');
  const rows = rowsIn(section).filter(({ id }) => id !== 'Coding agent');
  const whole = rows.filter(({ cells }) => cells.length >= COLUMNS.assignments);
  yield* hasColumns('D48', rows, COLUMNS.assignments);
  for (const row of whole) yield* assignmentIsConcrete(row);
  const assigned = whole.flatMap((row) =>
    [...idsIn(cell(row, 2), ITEM_KINDS)].map((id) => ({ id, agent: row.id, line: row.line })),
  );
  const table = { name: 'Coding Assignments', line: rows[0]?.line ?? section.line };
  yield* noRepeatedId('D49', assigned);
  yield* hasExactly('D49', table, { found: byId(assigned).keys(), wanted }, meaning);
  yield* wanted.length > 0 ? codingIsDeclared(report) : noCodingIsDeclared(report);
  yield* changesAreRecorded(report, byId(assigned));
  yield* isAmong('D55', verification('New changes staged'), 'No');
  yield* isAmong('D55', verification('Pre-existing staged paths unchanged'), 'yes', 'Yes');
}

function* cellsAreConcrete(rule: string, row: Row, columns: Record<string, number>): Problems {
  for (const [name, column] of Object.entries(columns)) {
    const value = cell(row, column);
    if (isPlaceholder(value)) yield wrongCell(rule, row, name, value, 'must be concrete, with no < or [');
  }
}

function* assignmentIsConcrete(row: Row): Problems {
  if (idsIn(cell(row, 2), ITEM_KINDS).size === 0) yield wrongCell('D48', row, 'items', cell(row, 2), 'must name an ID');
  yield* cellsAreConcrete('D48', row, { agent: 1, 'file ownership': 3, 'expected result': 4, verification: 5 });
  yield* cellIsAmong('D48', row, 'status', cell(row, 6), ASSIGNMENT_STATUSES);
}

function* codingIsDeclared({ plan }: ResolutionSheet): Problems {
  yield* isAmong('D50', plan('Coding stage'), 'Required');
  yield* opensWith('D50', plan('Coding subagent'), 'D1 launched', 'Subagent unavailable', 'Coordinator implementation');
  yield* isAmong('D50', plan('Coding mode'), 'Single coding agent', 'Multiple disjoint agents', 'Coordinator');
}

function* noCodingIsDeclared({ plan }: ResolutionSheet): Problems {
  yield* opensWith('D51', plan('Coding stage'), 'Not required');
  yield* isAmong('D51', plan('Coding subagent'), 'Not required');
  yield* isAmong('D51', plan('Coding mode'), 'Not applicable');
}

function* changesAreRecorded(report: ResolutionSheet, assigned: Map<string, Assigned>): Problems {
  const section = findSection(report.sheet, 'Code Changes');
  const rows = rowsIn(section, ITEM_KINDS);
  const changes = wholeRows(rows, COLUMNS.changes);
  yield* hasColumns('D52', rows, COLUMNS.changes);
  yield* noRepeatedId('D52', rows);
  for (const row of changes.values()) {
    yield* cellsAreConcrete('D52', row, { agent: 2, 'changed files': 3, change: 4, 'churn check': 5 });
    const agent = assigned.get(row.id)?.agent;
    if (agent !== undefined) yield* cellIsAmong('D52', row, 'agent, as assigned,', cell(row, 2), [agent]);
  }
  const wanted = idsWhere(report, ({ state }) => state === 'Implemented' || state === 'Verified');
  const table = { name: 'Code Changes', line: section.line };
  yield* hasExactly('D53', table, { found: changes.keys(), wanted }, 'the Implemented and Verified items');
  const verification = findSection(report.sheet, 'Verification');
  const checked = byId(rowsIn(verification));
  for (const id of wanted) {
    if (!checked.has(id))
      yield problem('D54', verification, `Verification needs a row with ${id} alone in its first cell.`);
  }
}
