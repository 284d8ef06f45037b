import { isAmong, type KeyKind, NOT_COVERED, REVIEW_SECTIONS, SEVERITIES, TEST_GAP_SEVERITIES } from '../vocabulary.js';
import { byId, fieldsUnder, findCards, readOutline, readTable } from './syntax.js';

export const ANY_CARD = /^###\s+(?<id>F\p{Nd}+)(?:\s|$)/u;
const CARD_HEADING = /^###\s+(?<id>F\p{Nd}+)\s+(?<severity>Blocker|Major|Minor|Question)\s+-\s(?<title>.+)$/su;

const LAST_COLUMNS = ['origin', 'evidence', 'key', 'fingerprint', 'basis'] as const;
const FINDING_COLUMNS = ['severity', 'surface', 'risk', 'confidence', ...LAST_COLUMNS] as const;
const TEST_GAP_COLUMNS = ['severity', 'surface', 'missing', 'risk', ...LAST_COLUMNS] as const;
const AREA_COLUMNS = ['area', 'files', 'owner', 'depth', 'status', 'result', 'nextStep'] as const;

export type ParsedReview = ReturnType<typeof parseReview>;
/** A row of the findings index or of the test gaps. */
export type ItemRow = ParsedReview['items'][number];

/** A code-review report as written. Nothing is checked, so any text can be parsed. */
export function parseReview(text: string) {
  const outline = readOutline(text, REVIEW_SECTIONS);
  const findings = readTable(outline, 'Complete Findings Index', 'F', FINDING_COLUMNS);
  const testGaps = readTable(outline, 'Test Gaps', 'T', TEST_GAP_COLUMNS);
  const areas = readTable(outline, 'Review Coverage Ledger', 'A', AREA_COLUMNS);
  const rows = [
    ...findings.rows.map((row) => ({ ...row, kind: 'behavior' as const, title: row.risk })),
    ...testGaps.rows.map((row) => ({ ...row, kind: 'test-gap' as const, title: row.missing })),
  ];
  const whole = rows.filter(({ cells }) => cells.length >= findings.width);
  return {
    outline,
    contract: fieldsUnder(outline, 'Report Contract'),
    scope: fieldsUnder(outline, 'Scope'),
    orchestration: fieldsUnder(outline, 'Review Orchestration'),
    snapshot: fieldsUnder(outline, 'Review Snapshot'),
    handoff: fieldsUnder(outline, 'Receiving Handoff'),
    /** Both tables as one. A resolution must answer each whole row, whatever its severity. */
    claims: { ...findings, rows, whole: byId(whole) },
    /** The rows that the review's own rules count: whole, with an allowed severity, and the first of their ID. */
    items: [...byId(whole.filter((row) => isAmong(allowedSeverities(row.kind), row.severity))).values()],
    areas,
    uncovered: [...byId(areas.rows.filter(({ status }) => status === NOT_COVERED)).values()],
    cards: findCards<'severity' | 'title'>(outline, CARD_HEADING, ANY_CARD),
  };
}

export function allowedSeverities(kind: KeyKind): readonly string[] {
  return kind === 'behavior' ? SEVERITIES : TEST_GAP_SEVERITIES;
}

/** The IDs that a resolution of this review must answer. */
export function sourceItemIds({ claims, uncovered }: ParsedReview): string[] {
  return [...claims.whole.keys(), ...uncovered.map(({ id }) => id)];
}
