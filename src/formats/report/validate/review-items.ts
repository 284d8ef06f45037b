import {
  allowedSeverities,
  type FindingCard,
  ITEM_COLUMNS,
  type ItemRow,
  type ReviewSheet,
} from '../read/review-sheet.js';
import { byId, fieldIn } from '../read/sheet.js';
import { basisFault, issueKeyFault, isVague, readBasis } from '../vocabulary.js';
import {
  cellIsAmong,
  hasColumns,
  isHashOfKey,
  noRepeatedId,
  type Problems,
  problem,
  shown,
  wrongCell,
  wrongField,
} from './problem.js';

export function* itemProblems(report: ReviewSheet): Problems {
  yield* rowsAreWhole(report.itemRows);
  for (const item of report.items) {
    const fault = issueKeyFault(item.kind, item.key, isVague);
    if (fault) yield wrongCell('R25', item, 'issue key', item.key, fault);
    yield* isHashOfKey('R26', item, item.key, item.fingerprint);
    yield* defectHasAuthority(item);
  }
  yield* noIssueTwice(report.items);
  yield* cardsMatchIndex(report);
}

function* rowsAreWhole(rows: ItemRow[]): Problems {
  yield* hasColumns('R24', rows, ITEM_COLUMNS);
  yield* noRepeatedId('R24', rows);
  for (const row of rows) yield* cellIsAmong('R24', row, 'severity', row.severity, allowedSeverities(row.kind));
}

function* defectHasAuthority(item: ItemRow): Problems {
  const fault = basisFault(item.basis);
  if (fault) yield wrongCell('R27', item, 'expected basis', item.basis, fault);
  else if (item.severity !== 'Question' && readBasis(item.basis)?.strength !== 'authoritative') {
    yield wrongCell('R27', item, 'expected basis', item.basis, 'must be authoritative for anything but a Question');
  }
}

function* noIssueTwice(items: ItemRow[]): Problems {
  const lines = new Map<string, number>();
  for (const item of items) {
    const first = lines.get(item.fingerprint);
    if (first) yield problem('R28', item, `${item.id} has the same issue fingerprint as the item on line ${first}.`);
    else lines.set(item.fingerprint, item.line);
  }
}

function* cardsMatchIndex({ items, cards }: ReviewSheet): Problems {
  yield* noRepeatedId('R29', cards);
  const findings = byId(items.filter(({ kind }) => kind === 'behavior'));
  const carded = byId(cards);
  for (const { id, severity, line } of findings.values()) {
    if (!carded.has(id)) yield problem('R29', { line }, `${id} has no card headed "### ${id} ${severity} - TITLE".`);
  }
  for (const card of carded.values()) {
    const row = findings.get(card.id);
    if (row) yield* cardRepeatsRow(card, row);
    else yield problem('R29', card, `${card.id} (${card.severity}, ${shown(card.title)}) has a card but no index row.`);
  }
}

function* cardRepeatsRow(card: FindingCard, row: ItemRow): Problems {
  if (card.severity !== row.severity) {
    yield problem('R30', card, `${card.id} is ${card.severity} on its card but ${row.severity} in the index.`);
  }
  const indexed = { 'Issue key': row.key, 'Issue fingerprint': row.fingerprint, 'Expected basis': row.basis };
  for (const [name, value] of Object.entries(indexed)) {
    const field = fieldIn(card, name, '');
    if (field.value !== value)
      yield wrongField('R30', field, `equal that of ${card.id} in the index (${shown(value)})`);
  }
}
