import { isAmong, type KeyKind, NOT_COVERED, REVIEW_SECTIONS, SEVERITIES, TEST_GAP_SEVERITIES } from '../vocabulary.js';
import { type Block, byId, cardsIn, cell, fieldsUnder, findSection, type Row, readSheet, rowsIn } from './sheet.js';

export const ITEM_COLUMNS = 10;
export const ANY_CARD = /^###\s+(F\p{Nd}+)(?:\s|$)/u;
const CARD_HEADING = /^###\s+(F\p{Nd}+)\s+(Blocker|Major|Minor|Question)\s+-\s(.+)$/su;

/** A row of the findings index or of the test gaps. The two tables agree on these columns. */
export interface ItemRow extends Row {
  kind: KeyKind;
  severity: string;
  key: string;
  fingerprint: string;
  basis: string;
}

export interface FindingCard extends Block {
  id: string;
  severity: string;
  title: string;
}

export type ReviewSheet = ReturnType<typeof reviewSheet>;

/** A code-review report as written. Nothing is checked: any text gives a sheet. */
export function reviewSheet(text: string) {
  const sheet = readSheet(text, REVIEW_SECTIONS);
  const itemRows = [
    ...rowsIn(findSection(sheet, 'Complete Findings Index'), 'F').map((row) => itemRow('behavior', row)),
    ...rowsIn(findSection(sheet, 'Test Gaps'), 'T').map((row) => itemRow('test-gap', row)),
  ];
  const wholeRows = itemRows.filter((row) => row.cells.length >= ITEM_COLUMNS);
  const items = [...byId(wholeRows.filter((row) => isAmong(allowedSeverities(row.kind), row.severity))).values()];
  const areas = rowsIn(findSection(sheet, 'Review Coverage Ledger'), 'A');
  const uncovered = [...byId(areas.filter((row) => cell(row, 6) === NOT_COVERED)).values()];
  const cards = cardsIn(sheet, CARD_HEADING, ANY_CARD).map(
    ({ heading: [id = '', severity = '', title = ''], ...block }): FindingCard => ({ id, severity, title, ...block }),
  );
  return {
    sheet,
    contract: fieldsUnder(sheet, 'Report Contract'),
    scope: fieldsUnder(sheet, 'Scope'),
    orchestration: fieldsUnder(sheet, 'Review Orchestration'),
    snapshot: fieldsUnder(sheet, 'Review Snapshot'),
    handoff: fieldsUnder(sheet, 'Receiving Handoff'),
    /** Every `F#` and `T#` row, however damaged. */
    itemRows,
    /** The rows that the review's own rules count: whole, with an allowed severity, and the first of their ID. */
    items,
    /** The rows that a resolution must answer, whatever their severity. */
    claims: byId(wholeRows),
    areas,
    uncovered,
    cards,
  };
}

function itemRow(kind: KeyKind, row: Row): ItemRow {
  return { ...row, kind, severity: cell(row, 2), key: cell(row, 8), fingerprint: cell(row, 9), basis: cell(row, 10) };
}

export function allowedSeverities(kind: KeyKind): readonly string[] {
  return kind === 'behavior' ? SEVERITIES : TEST_GAP_SEVERITIES;
}

/** The IDs that a resolution of this review must answer. */
export function sourceItemIds({ claims, uncovered }: ReviewSheet): string[] {
  return [...claims.keys(), ...uncovered.map(({ id }) => id)];
}
