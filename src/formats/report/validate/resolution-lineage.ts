import { COLUMNS, type LedgerRow, type ResolutionSheet, settledRows } from '../read/resolution-sheet.js';
import type { ReviewSheet } from '../read/review-sheet.js';
import { cell, findSection, type Row } from '../read/sheet.js';
import { isBlank, isReopenDelta, issueKeyFault, LINEAGE_STATES } from '../vocabulary.js';
import {
  cellIsAmong,
  hasColumns,
  hasExactly,
  isHashOfKey,
  noRepeatedId,
  type Problems,
  problem,
  wrongCell,
} from './problem.js';

export function* lineageProblems(report: ResolutionSheet, source?: ReviewSheet, parent?: ResolutionSheet): Problems {
  yield* hasColumns('D13', report.rows.lineage, COLUMNS.lineage);
  yield* noRepeatedId('D13', report.rows.lineage);
  if (source) yield* keepsSourceIdentities(report, source);
  const generation = report.source('Source review generation').value;
  const settled = parent && settledRows(parent);
  for (const row of report.lineage.values()) {
    const [key, fingerprint, state, evidence] = [cell(row, 2), cell(row, 3), cell(row, 6), cell(row, 7)];
    const fault = issueKeyFault(row.id.startsWith('F') ? 'behavior' : 'test-gap', key);
    if (fault) yield wrongCell('D14', row, 'issue key', key, fault);
    yield* isHashOfKey('D15', row, key, fingerprint);
    yield* cellIsAmong('D16', row, 'lineage state', state, LINEAGE_STATES);
    if (isBlank(evidence)) yield wrongCell('D16', row, 'evidence', evidence, 'must be given');
    if (generation === '0') yield* cellIsAmong('D18', row, 'lineage state in generation 0', state, ['New']);
    if (generation !== '1' || !settled) continue;
    const verdict = settled.get(fingerprint)?.verdict;
    if (verdict) yield* isInheritedOrReopened(row, verdict, report.ledger.get(row.id));
    else if (state === 'Inherited')
      yield problem('D21', row, `${row.id} is Inherited, but the parent did not settle it.`);
  }
}

function* keepsSourceIdentities({ sheet, lineage }: ResolutionSheet, { claims }: ReviewSheet): Problems {
  const table = { name: 'Disposition Lineage', line: findSection(sheet, 'Disposition Lineage').line };
  const ids = { found: lineage.keys(), wanted: claims.keys() };
  yield* hasExactly('D17', table, ids, "the source's findings and test gaps");
  for (const row of lineage.values()) {
    const claim = claims.get(row.id);
    if (claim && (claim.key !== cell(row, 2) || claim.fingerprint !== cell(row, 3))) {
      yield problem(
        'D17',
        row,
        `${row.id} must keep the issue key and fingerprint on line ${claim.line} of the source.`,
      );
    }
  }
}

function* isInheritedOrReopened(row: Row, verdict: string, answer?: LedgerRow): Problems {
  const [delta, state] = [cell(row, 5), cell(row, 6)];
  yield* cellIsAmong('D19', row, `lineage state of an issue settled as ${verdict}`, state, ['Inherited', 'Reopened']);
  if (state !== 'Inherited' && !isReopenDelta(delta)) {
    const wanted = 'must read "kind:code|contract|evidence; ref:TEXT; change:TEXT", with no placeholder';
    yield wrongCell('D20', row, 'delta that reopens it', delta, wanted);
  }
  if (state === 'Inherited' && answer) {
    yield* cellIsAmong('D20', answer, 'inherited verdict', answer.verdict, [verdict]);
    yield* cellIsAmong('D20', answer, 'inherited action', answer.action, ['No change needed']);
  }
}
