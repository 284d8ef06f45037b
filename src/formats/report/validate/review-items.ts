import { allowedSeverities, type ItemRow, type ParsedReview } from '../read/parse-review.js';
import { byId, type Card, findField } from '../read/syntax.js';
import { basisFault, issueKeyFault, isVague, readBasis } from '../vocabulary.js';
import * as must from './must.js';
import { type Problems, problem, shown, wrongCell, wrongField } from './problem.js';

export function* itemProblems(report: ParsedReview): Problems {
  yield* must.beWholeTable('R24', report.claims);
  for (const row of report.claims.rows) {
    yield* must.haveCell('R24', row, 'severity', row.severity, allowedSeverities(row.kind));
  }
  for (const item of report.items) {
    const fault = issueKeyFault(item.kind, item.key, isVague);
    if (fault) yield wrongCell('R25', item, 'issue key', item.key, fault);
    yield* must.haveHashOfKey('R26', item);
    yield* defectHasAuthority(item);
  }
  yield* must.haveDistinctFingerprints('R28', report.items);
  yield* cardsMatchIndex(report);
}

function* defectHasAuthority(item: ItemRow): Problems {
  const fault = basisFault(item.basis);
  if (fault) yield wrongCell('R27', item, 'expected basis', item.basis, fault);
  else if (item.severity !== 'Question' && readBasis(item.basis)?.strength !== 'authoritative') {
    yield wrongCell('R27', item, 'expected basis', item.basis, 'must be authoritative for anything but a Question');
  }
}

function* cardsMatchIndex({ items, cards }: ParsedReview): Problems {
  yield* must.haveDistinctIds('R29', cards);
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

function* cardRepeatsRow(card: Card<'severity'>, row: ItemRow): Problems {
  if (card.severity !== row.severity) {
    yield problem('R30', card, `${card.id} is ${card.severity} on its card but ${row.severity} in the index.`);
  }
  const indexed = { 'Issue key': row.key, 'Issue fingerprint': row.fingerprint, 'Expected basis': row.basis };
  for (const [name, value] of Object.entries(indexed)) {
    const field = findField(card, name, '');
    if (field.value !== value)
      yield wrongField('R30', field, `equal that of ${card.id} in the index (${shown(value)})`);
  }
}
