import { DISMISSED, type RulingVerdict } from '../../../core/ruling.js';
import { isAmong, RESOLUTION_SECTIONS } from '../vocabulary.js';
import { reportKind } from './kind.js';
import { fieldsUnder, findCards, givenValue, readOutline, readTable } from './syntax.js';

export const ITEM_KINDS = 'F|T|A|I';
const CARD_HEADING = /^###\s+(?<id>C\p{Nd}+)\s+-\s+Challenge to\s+(?<target>[FTAI]\p{Nd}+)\s*$/u;

export const CHAIN_STAGES = ['trigger', 'guards', 'propagation', 'terminal effect', 'failure semantics'] as const;
const CHAIN_COLUMNS = ['items', ...CHAIN_STAGES, 'basis', 'evidence', 'status'] as const;
const LINEAGE_COLUMNS = ['key', 'fingerprint', 'parent', 'delta', 'state', 'evidence'] as const;
const DECISION_COLUMNS = ['verdict', 'action', 'state', 'challenge', 'evidence'] as const;
const LEDGER_COLUMNS = ['fingerprint', 'chains', 'source', ...DECISION_COLUMNS, 'next'] as const;

export type ParsedResolution = ReturnType<typeof parseResolution>;
export type LedgerRow = ParsedResolution['ledger']['rows'][number];

/** A resolution report as written. Nothing is checked, so any text can be parsed. */
export function parseResolution(text: string) {
  const outline = readOutline(text, RESOLUTION_SECTIONS);
  return {
    outline,
    contract: fieldsUnder(outline, 'Report Contract'),
    source: fieldsUnder(outline, 'Source Review'),
    orchestration: fieldsUnder(outline, 'Re-Review Orchestration'),
    plan: fieldsUnder(outline, 'Implementation Plan and Delegation'),
    verification: fieldsUnder(outline, 'Verification'),
    postReview: fieldsUnder(outline, 'Post-Implementation Review'),
    finalState: fieldsUnder(outline, 'Final State'),
    lineage: readTable(outline, 'Disposition Lineage', 'F|T', LINEAGE_COLUMNS),
    chains: readTable(outline, 'Execution Chain Reconstruction', 'EC', CHAIN_COLUMNS),
    ledger: readTable(outline, 'Disposition Ledger', ITEM_KINDS, LEDGER_COLUMNS),
    challenges: findCards<'target'>(outline, CARD_HEADING, /^###\s+C\p{Nd}+\s+-/u),
  };
}

/** The ledger's settled decisions, by issue fingerprint. A row needs no more than its verdict to settle one. */
export function settledRows({ ledger }: ParsedResolution): Map<string, LedgerRow & { verdict: RulingVerdict }> {
  return new Map(
    ledger.rows.flatMap(({ verdict, ...row }) =>
      isAmong(DISMISSED, verdict) && row.fingerprint.startsWith('ifp-sha256:')
        ? [[row.fingerprint, { ...row, verdict }] as const]
        : [],
    ),
  );
}

export function idsWhere({ ledger }: ParsedResolution, test: (row: LedgerRow) => boolean): string[] {
  return [...ledger.whole.values()].filter(test).map(({ id }) => id);
}

/** Null if `text` is no resolution report. It need not be a valid one: a field that is missing or `None` is null. */
export function readResolutionReport(text: string) {
  if (reportKind(text) !== 'resolution') return null;
  const report = parseResolution(text);
  const settled = [...settledRows(report).values()].map(({ id, fingerprint, verdict, evidence }) => {
    const key = report.lineage.whole.get(id)?.key ?? null;
    return [fingerprint, { id, key, fingerprint, verdict, evidence }] as const;
  });
  return {
    resolutionId: givenValue(report.contract('Resolution ID')),
    chainId: givenValue(report.contract('Review chain ID')),
    sourceReportId: givenValue(report.source('Source report ID')),
    postReviewPath: givenValue(report.postReview('Post-review report path')),
    /** The decisions that a later review inherits, by issue fingerprint. That review may give an issue another `id`. */
    settled: new Map(settled),
  };
}
