import { type LedgerRow, type ParsedResolution, settledRows } from '../read/parse-resolution.js';
import type { ParsedReview } from '../read/parse-review.js';
import type { Row } from '../read/syntax.js';
import { isBlank, isReopenDelta, issueKeyFault, LINEAGE_STATES } from '../vocabulary.js';
import * as must from './must.js';
import { type Problems, problem, wrongCell } from './problem.js';

export function* lineageProblems(report: ParsedResolution, source?: ParsedReview, parent?: ParsedResolution): Problems {
  yield* must.beWholeTable('D13', report.lineage);
  if (source) yield* keepsSourceIdentities(report, source);
  const generation = report.source('Source review generation').value;
  const settled = parent && settledRows(parent);
  for (const row of report.lineage.whole.values()) {
    const { key, fingerprint, state, evidence } = row;
    const fault = issueKeyFault(row.id.startsWith('F') ? 'behavior' : 'test-gap', key);
    if (fault) yield wrongCell('D14', row, 'issue key', key, fault);
    yield* must.haveHashOfKey('D15', row);
    yield* must.haveCell('D16', row, 'lineage state', state, LINEAGE_STATES);
    if (isBlank(evidence)) yield wrongCell('D16', row, 'evidence', evidence, 'must be given');
    if (generation === '0') yield* must.haveCell('D18', row, 'lineage state in generation 0', state, ['New']);
    if (generation !== '1' || !settled) continue;
    const verdict = settled.get(fingerprint)?.verdict;
    if (verdict) yield* isInheritedOrReopened(row, verdict, report.ledger.whole.get(row.id));
    else if (state === 'Inherited')
      yield problem('D21', row, `${row.id} is Inherited, but the parent did not settle it.`);
  }
}

function* keepsSourceIdentities({ lineage }: ParsedResolution, { claims }: ParsedReview): Problems {
  const ids = { found: lineage.whole.keys(), wanted: claims.whole.keys() };
  yield* must.listExactly('D17', lineage, ids, "the source's findings and test gaps");
  for (const row of lineage.whole.values()) {
    const claim = claims.whole.get(row.id);
    if (claim && (claim.key !== row.key || claim.fingerprint !== row.fingerprint)) {
      const message = `${row.id} must keep the issue key and fingerprint on line ${claim.line} of the source.`;
      yield problem('D17', row, message);
    }
  }
}

function* isInheritedOrReopened(row: Row<'delta' | 'state'>, verdict: string, answer?: LedgerRow): Problems {
  const { delta, state } = row;
  yield* must.haveCell('D19', row, `lineage state of an issue settled as ${verdict}`, state, ['Inherited', 'Reopened']);
  if (state !== 'Inherited' && !isReopenDelta(delta)) {
    const wanted = 'must read "kind:code|contract|evidence; ref:TEXT; change:TEXT", with no placeholder';
    yield wrongCell('D20', row, 'delta that reopens it', delta, wanted);
  }
  if (state === 'Inherited' && answer) {
    yield* must.haveCell('D20', answer, 'inherited verdict', answer.verdict, [verdict]);
    yield* must.haveCell('D20', answer, 'inherited action', answer.action, ['No change needed']);
  }
}
