import {
  actionSchema,
  changesCode,
  INQUIRY_ACTIONS,
  implementationSchema,
  isDismissed,
  isUndecided,
  rulingVerdictSchema,
  UNDECIDED,
  UPHELD,
} from '../../../core/ruling.js';
import { CHAIN_STAGES, ITEM_KINDS, idsWhere, type LedgerRow, type ParsedResolution } from '../read/parse-resolution.js';
import { type ParsedReview, sourceItemIds } from '../read/parse-review.js';
import { findIds, readTable } from '../read/syntax.js';
import { basisFault, isAmong, isBlank, isPlaceholder, readBasis, WAITING_ACTIONS } from '../vocabulary.js';
import * as must from './must.js';
import { listed, type Problems, problem, wrongCell } from './problem.js';

/** What the rules for a ledger row need to know about one of its chains. */
interface ChainFacts {
  itemIds: Set<string>;
  authoritative: boolean;
  status: string;
}

export function* chainProblems({ chains }: ParsedResolution): Problems {
  yield* must.beWholeTable('D22', chains);
  for (const chain of chains.whole.values()) {
    const fault = basisFault(chain.basis);
    if (fault) yield wrongCell('D23', chain, 'expected basis', chain.basis, fault);
    yield* must.haveCell('D24', chain, 'status', chain.status, ['Complete', 'Blocked']);
    if (isBlank(chain.evidence)) yield wrongCell('D24', chain, 'evidence or gap', chain.evidence, 'must be given');
    if (chain.status !== 'Complete') continue;
    for (const stage of [...CHAIN_STAGES, 'evidence'] as const) {
      const wanted = 'of a Complete chain must be concrete, with no < or [, or read "Checked: none - REASON"';
      if (isPlaceholder(chain[stage])) yield wrongCell('D25', chain, stage, chain[stage], wanted);
    }
  }
}

export function* ledgerProblems(report: ParsedResolution, source?: ParsedReview): Problems {
  yield* must.beWholeTable('D26', report.ledger);
  yield* everyItemIsAnswered(report, source);
  const known = new Map<string, ChainFacts>();
  for (const { id, items, basis, status } of report.chains.whole.values()) {
    const authoritative = readBasis(basis)?.strength === 'authoritative';
    known.set(id, { itemIds: findIds(items, ITEM_KINDS), authoritative, status });
  }
  for (const row of report.ledger.whole.values()) {
    const chains = [...findIds(row.chains, 'EC')].flatMap((id) => known.get(id) ?? []);
    yield* must.haveCell('D27', row, 'verdict', row.verdict, rulingVerdictSchema.options);
    yield* must.haveCell('D27', row, 'action', row.action, actionSchema.options);
    yield* must.haveCell('D27', row, 'implementation state', row.state, implementationSchema.options);
    if (isBlank(row.evidence)) yield wrongCell('D27', row, 'evidence', row.evidence, 'must be given');
    yield* fingerprintIsInLineage(row, report);
    yield* chainsListItem(row, known);
    yield* chainsSupportVerdict(row, chains);
    yield* actionFitsVerdict(row);
    yield* stateFitsAction(row);
    if (changesCode(row.action)) yield* mayBeFixed(row, chains);
  }
}

function* everyItemIsAnswered(report: ParsedResolution, source?: ParsedReview): Problems {
  const { outline, ledger } = report;
  if (source) {
    const found = idsWhere(report, ({ id }) => !id.startsWith('I'));
    yield* must.listExactly('D30', ledger, { found, wanted: sourceItemIds(source) }, "the source's items");
  }
  const found = idsWhere(report, ({ id }) => id.startsWith('I'));
  const wanted = readTable(outline, 'Intake Integrity', 'I').rows.map(({ id }) => id);
  yield* must.listExactly('D31', ledger, { found, wanted }, 'the I# items under Intake Integrity');
}

function* fingerprintIsInLineage(row: LedgerRow, { lineage }: ParsedResolution): Problems {
  const origin = lineage.whole.get(row.id);
  if (/^[AI]/.test(row.id)) yield* must.haveCell('D28', row, 'issue fingerprint', row.fingerprint, ['N/A']);
  else if (origin) yield* must.haveCell('D28', row, 'issue fingerprint', row.fingerprint, [origin.fingerprint]);
  else yield problem('D28', row, `${row.id} has no row under Disposition Lineage.`);
}

function* chainsListItem(row: LedgerRow, chains: Map<string, ChainFacts>): Problems {
  if (row.id.startsWith('I')) {
    yield* must.haveCell('D29', row, 'execution chain', row.chains, ['N/A']);
    return;
  }
  const ids = [...findIds(row.chains, 'EC')];
  if (ids.length === 0) yield wrongCell('D29', row, 'execution chains', row.chains, 'must name an EC#');
  const strangers = ids.filter((id) => !chains.get(id)?.itemIds.has(row.id));
  if (strangers.length > 0) {
    yield problem('D29', row, `Each chain of ${row.id} needs a row that lists it. Missing: ${listed(strangers)}.`);
  }
}

function* chainsSupportVerdict(row: LedgerRow, chains: ChainFacts[]): Problems {
  const authoritative = chains.every((chain) => chain.authoritative);
  if (chains.some(({ status }) => status === 'Blocked')) {
    yield* must.haveCell('D32', row, 'verdict on a Blocked chain', row.verdict, UNDECIDED);
  }
  if (!authoritative) {
    yield* must.haveCell('D33', row, 'verdict on a chain with no authoritative basis', row.verdict, UNDECIDED);
  }
  if (row.verdict === 'Intentional' && !(chains.length > 0 && authoritative)) {
    yield problem('D34', row, `${row.id} is Intentional, which takes one or more chains, all authoritative.`);
  }
}

function* actionFitsVerdict(row: LedgerRow): Problems {
  const { verdict, action, state } = row;
  if (isDismissed(verdict)) {
    yield* must.haveCell('D35', row, `action for ${verdict}`, action, ['No change needed']);
    yield* must.haveCell('D35', row, `implementation state for ${verdict}`, state, ['Not needed']);
  }
  if (isUndecided(verdict)) yield* must.haveCell('D36', row, `action for ${verdict}`, action, WAITING_ACTIONS);
  if (isAmong(UPHELD, verdict) && action === 'No change needed') {
    yield problem('D37', row, `${row.id} is ${verdict}, so it needs an action. An accepted risk is "Carried forward".`);
  }
}

function* stateFitsAction(row: LedgerRow): Problems {
  const allow = (rule: string, ...states: string[]) =>
    must.haveCell(rule, row, `implementation state for "${row.action}"`, row.state, states);
  if (row.action === 'No change needed') yield* allow('D38', 'Not needed');
  if (row.action === 'Carried forward') yield* allow('D38', 'Carried forward');
  if (changesCode(row.action)) yield* allow('D39', 'Not started', 'Implemented', 'Verified', 'Blocked');
  if (isAmong(INQUIRY_ACTIONS, row.action))
    yield* allow('D40', 'Not started', 'Verified', 'Blocked', 'Carried forward');
}

function* mayBeFixed(row: LedgerRow, chains: ChainFacts[]): Problems {
  yield* must.haveCell('D39', row, `verdict for "${row.action}"`, row.verdict, UPHELD);
  if (chains.length === 0 || chains.some(({ status }) => status !== 'Complete')) {
    yield problem('D39', row, `${row.id} has "${row.action}", which takes one or more chains, all Complete.`);
  }
}
