import { type ChainRow, COLUMNS, idsWhere, type LedgerRow, type ResolutionSheet } from '../read/resolution-sheet.js';
import { type ReviewSheet, sourceItemIds } from '../read/review-sheet.js';
import { cell, findSection, rowsIn } from '../read/sheet.js';
import {
  ACTIONS,
  basisFault,
  FIXABLE_VERDICTS,
  IMPLEMENTATION_STATES,
  INQUIRY_ACTIONS,
  isActionable,
  isAmong,
  isBlank,
  isPlaceholder,
  isProtected,
  isUnresolved,
  UNRESOLVED_VERDICTS,
  VERDICTS,
  WAITING_ACTIONS,
} from '../vocabulary.js';
import {
  cellIsAmong,
  hasColumns,
  hasExactly,
  listed,
  noRepeatedId,
  type Problems,
  problem,
  wrongCell,
} from './problem.js';

const STAGE_COLUMNS = {
  trigger: 3,
  guards: 4,
  propagation: 5,
  'terminal effect': 6,
  'failure semantics': 7,
  evidence: 9,
};

export function* chainProblems({ rows, chains }: ResolutionSheet): Problems {
  yield* hasColumns('D22', rows.chains, COLUMNS.chains);
  yield* noRepeatedId('D22', rows.chains);
  for (const chain of chains.values()) {
    const fault = basisFault(cell(chain, 8));
    if (fault) yield wrongCell('D23', chain, 'expected basis', cell(chain, 8), fault);
    yield* cellIsAmong('D24', chain, 'status', chain.status, ['Complete', 'Blocked']);
    if (isBlank(cell(chain, 9))) yield wrongCell('D24', chain, 'evidence or gap', cell(chain, 9), 'must be given');
    if (chain.status === 'Complete') yield* everyStageIsConcrete(chain);
  }
}

function* everyStageIsConcrete(chain: ChainRow): Problems {
  for (const [stage, column] of Object.entries(STAGE_COLUMNS)) {
    if (isPlaceholder(cell(chain, column))) {
      const wanted = 'of a Complete chain must be concrete, with no < or [, or read "Checked: none - REASON"';
      yield wrongCell('D25', chain, stage, cell(chain, column), wanted);
    }
  }
}

export function* ledgerProblems(report: ResolutionSheet, source?: ReviewSheet): Problems {
  yield* hasColumns('D26', report.rows.ledger, COLUMNS.ledger);
  yield* noRepeatedId('D26', report.rows.ledger);
  yield* everyItemIsAnswered(report, source);
  for (const row of report.ledger.values()) {
    const chains = [...row.chainIds].flatMap((id) => report.chains.get(id) ?? []);
    yield* cellIsAmong('D27', row, 'verdict', row.verdict, VERDICTS);
    yield* cellIsAmong('D27', row, 'action', row.action, ACTIONS);
    yield* cellIsAmong('D27', row, 'implementation state', row.state, IMPLEMENTATION_STATES);
    if (isBlank(row.evidence)) yield wrongCell('D27', row, 'evidence', row.evidence, 'must be given');
    yield* fingerprintIsInLineage(row, report);
    yield* chainsListItem(row, report);
    yield* chainsSupportVerdict(row, chains);
    yield* actionFitsVerdict(row);
    yield* stateFitsAction(row);
    if (isActionable(row.action)) yield* mayBeFixed(row, chains);
  }
}

function* everyItemIsAnswered(report: ResolutionSheet, source?: ReviewSheet): Problems {
  const ledger = { name: 'Disposition Ledger', line: findSection(report.sheet, 'Disposition Ledger').line };
  if (source) {
    const found = idsWhere(report, ({ id }) => !id.startsWith('I'));
    yield* hasExactly('D30', ledger, { found, wanted: sourceItemIds(source) }, "the source's items");
  }
  const found = idsWhere(report, ({ id }) => id.startsWith('I'));
  const wanted = rowsIn(findSection(report.sheet, 'Intake Integrity'), 'I').map(({ id }) => id);
  yield* hasExactly('D31', ledger, { found, wanted }, 'the I# items under Intake Integrity');
}

function* fingerprintIsInLineage(row: LedgerRow, { lineage }: ResolutionSheet): Problems {
  const origin = lineage.get(row.id);
  if (/^[AI]/.test(row.id)) yield* cellIsAmong('D28', row, 'issue fingerprint', row.fingerprint, ['N/A']);
  else if (origin) yield* cellIsAmong('D28', row, 'issue fingerprint', row.fingerprint, [cell(origin, 3)]);
  else yield problem('D28', row, `${row.id} has no row under Disposition Lineage.`);
}

function* chainsListItem(row: LedgerRow, { chains }: ResolutionSheet): Problems {
  if (row.id.startsWith('I')) {
    yield* cellIsAmong('D29', row, 'execution chain', cell(row, 3), ['N/A']);
    return;
  }
  if (row.chainIds.size === 0) yield wrongCell('D29', row, 'execution chains', cell(row, 3), 'must name an EC#');
  const strangers = [...row.chainIds].filter((id) => !chains.get(id)?.itemIds.has(row.id));
  if (strangers.length > 0) {
    yield problem('D29', row, `Each chain of ${row.id} needs a row that lists it. Missing: ${listed(strangers)}.`);
  }
}

function* chainsSupportVerdict(row: LedgerRow, chains: ChainRow[]): Problems {
  const authoritative = chains.every((chain) => chain.authoritative);
  if (chains.some(({ status }) => status === 'Blocked')) {
    yield* cellIsAmong('D32', row, 'verdict on a Blocked chain', row.verdict, UNRESOLVED_VERDICTS);
  }
  if (!authoritative) {
    yield* cellIsAmong('D33', row, 'verdict on a chain with no authoritative basis', row.verdict, UNRESOLVED_VERDICTS);
  }
  if (row.verdict === 'Intentional' && !(chains.length > 0 && authoritative)) {
    yield problem('D34', row, `${row.id} is Intentional, which takes one or more chains, all authoritative.`);
  }
}

function* actionFitsVerdict(row: LedgerRow): Problems {
  const { verdict, action, state } = row;
  if (isProtected(verdict)) {
    yield* cellIsAmong('D35', row, `action for ${verdict}`, action, ['No change needed']);
    yield* cellIsAmong('D35', row, `implementation state for ${verdict}`, state, ['Not needed']);
  }
  if (isUnresolved(verdict)) yield* cellIsAmong('D36', row, `action for ${verdict}`, action, WAITING_ACTIONS);
  if (isAmong(FIXABLE_VERDICTS, verdict) && action === 'No change needed') {
    yield problem('D37', row, `${row.id} is ${verdict}, so it needs an action. An accepted risk is "Carried forward".`);
  }
}

function* stateFitsAction(row: LedgerRow): Problems {
  const allow = (rule: string, ...states: string[]) =>
    cellIsAmong(rule, row, `implementation state for "${row.action}"`, row.state, states);
  if (row.action === 'No change needed') yield* allow('D38', 'Not needed');
  if (row.action === 'Carried forward') yield* allow('D38', 'Carried forward');
  if (isActionable(row.action)) yield* allow('D39', 'Not started', 'Implemented', 'Verified', 'Blocked');
  if (isAmong(INQUIRY_ACTIONS, row.action))
    yield* allow('D40', 'Not started', 'Verified', 'Blocked', 'Carried forward');
}

function* mayBeFixed(row: LedgerRow, chains: ChainRow[]): Problems {
  yield* cellIsAmong('D39', row, `verdict for "${row.action}"`, row.verdict, FIXABLE_VERDICTS);
  if (chains.length === 0 || chains.some(({ status }) => status !== 'Complete')) {
    yield problem('D39', row, `${row.id} has "${row.action}", which takes one or more chains, all Complete.`);
  }
}
