import { changesCode } from '../../../core/ruling.js';
import { ITEM_KINDS, idsWhere, type ParsedResolution } from '../read/parse-resolution.js';
import { byId, findIds, type Row, readTable } from '../read/syntax.js';
import { ASSIGNMENT_STATUSES, isImplemented, isPlaceholder } from '../vocabulary.js';
import * as must from './must.js';
import { type Problems, problem, wrongCell } from './problem.js';

const ASSIGNMENT_COLUMNS = ['items', 'file ownership', 'expected result', 'verification', 'status'] as const;
const CHANGE_COLUMNS = ['agent', 'changed files', 'change', 'churn check'] as const;

export function* implementationProblems(report: ParsedResolution): Problems {
  const { outline, plan, verification } = report;
  const wanted = idsWhere(report, ({ action }) => changesCode(action));
  const meaning = 'the items with "Fix required" or "Test required"';
  yield* must.listIds('D47', plan('Actionable IDs'), ITEM_KINDS, wanted, meaning);
  const section = readTable(outline, 'Implementation Plan and Delegation', null, ASSIGNMENT_COLUMNS);
  const rows = section.rows.filter(({ id }) => id !== 'Coding agent').map((row) => ({ ...row, agent: row.id }));
  const whole = rows.filter(({ cells }) => cells.length >= section.width);
  yield* must.haveAllCells('D48', { ...section, rows });
  for (const row of whole) {
    if (findIds(row.items, ITEM_KINDS).size === 0) yield wrongCell('D48', row, 'items', row.items, 'must name an ID');
    yield* cellsAreConcrete('D48', row, ['agent', 'file ownership', 'expected result', 'verification']);
    yield* must.haveCell('D48', row, 'status', row.status, ASSIGNMENT_STATUSES);
  }
  const assigned = whole.flatMap((row) => [...findIds(row.items, ITEM_KINDS)].map((id) => ({ ...row, id })));
  const table = { name: 'Coding Assignments', line: rows[0]?.line ?? section.line };
  yield* must.haveDistinctIds('D49', assigned);
  yield* must.listExactly('D49', table, { found: byId(assigned).keys(), wanted }, meaning);
  yield* wanted.length > 0 ? codingIsDeclared(report) : noCodingIsDeclared(report);
  yield* changesAreRecorded(report, byId(assigned));
  yield* must.be('D55', verification('New changes staged'), 'No');
  yield* must.be('D55', verification('Pre-existing staged paths unchanged'), 'yes', 'Yes');
}

function* cellsAreConcrete<Name extends string>(
  rule: string,
  row: Row<NoInfer<Name>>,
  columns: readonly Name[],
): Problems {
  for (const name of columns) {
    if (isPlaceholder(row[name])) yield wrongCell(rule, row, name, row[name], 'must be concrete, with no < or [');
  }
}

function* codingIsDeclared({ plan }: ParsedResolution): Problems {
  yield* must.be('D50', plan('Coding stage'), 'Required');
  yield* must.startWith(
    'D50',
    plan('Coding subagent'),
    'D1 launched',
    'Subagent unavailable',
    'Coordinator implementation',
  );
  yield* must.be('D50', plan('Coding mode'), 'Single coding agent', 'Multiple disjoint agents', 'Coordinator');
}

function* noCodingIsDeclared({ plan }: ParsedResolution): Problems {
  yield* must.startWith('D51', plan('Coding stage'), 'Not required');
  yield* must.be('D51', plan('Coding subagent'), 'Not required');
  yield* must.be('D51', plan('Coding mode'), 'Not applicable');
}

function* changesAreRecorded(report: ParsedResolution, assigned: Map<string, { agent: string }>): Problems {
  const changes = readTable(report.outline, 'Code Changes', ITEM_KINDS, CHANGE_COLUMNS);
  yield* must.beWholeTable('D52', changes);
  for (const row of changes.whole.values()) {
    yield* cellsAreConcrete('D52', row, CHANGE_COLUMNS);
    const agent = assigned.get(row.id)?.agent;
    if (agent !== undefined) yield* must.haveCell('D52', row, 'agent, as assigned,', row.agent, [agent]);
  }
  const wanted = idsWhere(report, isImplemented);
  yield* must.listExactly(
    'D53',
    changes,
    { found: changes.whole.keys(), wanted },
    'the Implemented and Verified items',
  );
  const verification = readTable(report.outline, 'Verification', null);
  for (const id of wanted.filter((id) => !verification.whole.has(id))) {
    yield problem('D54', verification, `Verification needs a row with ${id} alone in its first cell.`);
  }
}
