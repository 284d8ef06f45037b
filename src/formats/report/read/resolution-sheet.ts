import { isAmong, PROTECTED_VERDICTS, type ProtectedVerdict, RESOLUTION_SECTIONS, readBasis } from '../vocabulary.js';
import {
  type Block,
  byId,
  cardsIn,
  cell,
  fieldsUnder,
  findSection,
  idsIn,
  type Row,
  readSheet,
  rowsIn,
} from './sheet.js';

export const ITEM_KINDS = 'F|T|A|I';
export const COLUMNS = { lineage: 7, chains: 10, ledger: 10, assignments: 6, changes: 5 };
const CARD_HEADING = /^###\s+(C\p{Nd}+)\s+-\s+Challenge to\s+([FTAI]\p{Nd}+)\s*$/u;

export interface LedgerRow extends Row {
  fingerprint: string;
  chainIds: Set<string>;
  verdict: string;
  action: string;
  state: string;
  challenge: string;
  evidence: string;
}

export interface ChainRow extends Row {
  itemIds: Set<string>;
  authoritative: boolean;
  status: string;
}

export interface ChallengeCard extends Block {
  id: string;
  target: string;
}

export type ResolutionSheet = ReturnType<typeof resolutionSheet>;

/** A resolution report as written. Nothing is checked: any text gives a sheet. */
export function resolutionSheet(text: string) {
  const sheet = readSheet(text, RESOLUTION_SECTIONS);
  const rows = {
    lineage: rowsIn(findSection(sheet, 'Disposition Lineage'), 'F|T'),
    chains: rowsIn(findSection(sheet, 'Execution Chain Reconstruction'), 'EC').map(chainRow),
    ledger: rowsIn(findSection(sheet, 'Disposition Ledger'), ITEM_KINDS).map(ledgerRow),
  };
  const challenges = cardsIn(sheet, CARD_HEADING, /^###\s+C\p{Nd}+\s+-/u).map(
    ({ heading: [id = '', target = ''], ...block }): ChallengeCard => ({ id, target, ...block }),
  );
  return {
    sheet,
    contract: fieldsUnder(sheet, 'Report Contract'),
    source: fieldsUnder(sheet, 'Source Review'),
    orchestration: fieldsUnder(sheet, 'Re-Review Orchestration'),
    plan: fieldsUnder(sheet, 'Implementation Plan and Delegation'),
    verification: fieldsUnder(sheet, 'Verification'),
    postReview: fieldsUnder(sheet, 'Post-Implementation Review'),
    finalState: fieldsUnder(sheet, 'Final State'),
    /** Every row, however damaged. The three maps below hold only the first whole row of each ID. */
    rows,
    lineage: wholeRows(rows.lineage, COLUMNS.lineage),
    chains: wholeRows(rows.chains, COLUMNS.chains),
    ledger: wholeRows(rows.ledger, COLUMNS.ledger),
    challenges,
  };
}

export function wholeRows<Each extends Row>(rows: Each[], columns: number): Map<string, Each> {
  return byId(rows.filter((row) => row.cells.length >= columns));
}

function chainRow(row: Row): ChainRow {
  const authoritative = readBasis(cell(row, 8))?.strength === 'authoritative';
  return { ...row, itemIds: idsIn(cell(row, 2), ITEM_KINDS), authoritative, status: cell(row, 10) };
}

function ledgerRow(row: Row): LedgerRow {
  return {
    ...row,
    fingerprint: cell(row, 2),
    chainIds: idsIn(cell(row, 3), 'EC'),
    verdict: cell(row, 5),
    action: cell(row, 6),
    state: cell(row, 7),
    challenge: cell(row, 8),
    evidence: cell(row, 9),
  };
}

/** The ledger's settled decisions, by issue fingerprint. A row needs no more than its verdict to settle one. */
export function settledRows({ rows }: ResolutionSheet): Map<string, LedgerRow & { verdict: ProtectedVerdict }> {
  return new Map(
    rows.ledger.flatMap(({ verdict, ...row }) =>
      isAmong(PROTECTED_VERDICTS, verdict) && row.fingerprint.startsWith('ifp-sha256:')
        ? [[row.fingerprint, { ...row, verdict }] as const]
        : [],
    ),
  );
}

export function idsWhere({ ledger }: ResolutionSheet, test: (row: LedgerRow) => boolean): string[] {
  return [...ledger.values()].filter(test).map(({ id }) => id);
}
