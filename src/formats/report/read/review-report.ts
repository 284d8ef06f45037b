import { type Disagreement, findDisagreements } from '../validate/disagreements.js';
import { isAmong, type ReportSeverity, SEVERITIES } from '../vocabulary.js';
import { reportKind } from './kind.js';
import { ANY_CARD, type FindingCard, type ItemRow, reviewSheet } from './review-sheet.js';
import { byId, cardsIn, cell, givenValue, type Row } from './sheet.js';

/** A finding (`F#`) or a test gap (`T#`). Its key, fingerprint and basis are as written, right or wrong. */
export interface ReportClaim {
  id: string;
  line: number;
  /** Null if the report uses a word that the format lacks, which is then among the disagreements. */
  severity: ReportSeverity | null;
  /** The card's title, or else the row's own description: a finding's risk, a test gap's missing coverage. */
  title: string;
  surface: string;
  risk: string;
  origin: string;
  /** How a finding was verified, or the evidence for a test gap. */
  evidence: string;
  key: string;
  fingerprint: string;
  basis: string;
  /** The Markdown of a finding's card, without its heading. Empty if there is none. */
  card: string;
}

/** An area (`A#`) that the review did not cover. */
interface UncoveredArea {
  id: string;
  line: number;
  area: string;
  files: string;
  result: string;
  nextStep: string;
}

/** A field that is missing or `None` is null. */
export interface ReviewReport {
  reportId: string | null;
  chainId: string | null;
  generation: 0 | 1 | null;
  trigger: string | null;
  parent: Record<'reportId' | 'reportPath' | 'resolutionId' | 'resolutionPath', string | null>;
  /** The fingerprint is opaque: the format gives no way to compute it. */
  scope: Record<'kind' | 'description' | 'baseline' | 'target' | 'fingerprint', string | null>;
  recommendation: string | null;
  completion: string | null;
  handoff: string | null;
  automaticReceiving: boolean;
  findings: ReportClaim[];
  testGaps: ReportClaim[];
  uncovered: UncoveredArea[];
  /** The ways in which the report disagrees with itself. Intake makes an `I#` item of each. */
  disagreements: Disagreement[];
}

/** Null if `text` is no code-review report. It need not be a valid one: a damaged row becomes a disagreement. */
export function readReviewReport(text: string): ReviewReport | null {
  if (reportKind(text) !== 'review') return null;
  const report = reviewSheet(text);
  const { contract, scope, snapshot, handoff } = report;
  // A mistyped heading is a disagreement, but the words under it are still the claim.
  const loose = cardsIn(report.sheet, ANY_CARD, ANY_CARD).map(({ heading: [id = ''], ...block }) => ({
    id,
    severity: '',
    title: '',
    ...block,
  }));
  const cards = byId([...report.cards, ...loose]);
  const rows = [...report.claims.values()];
  return {
    reportId: givenValue(contract('Report ID')),
    chainId: givenValue(contract('Review chain ID')),
    generation: ([0, 1] as const).find((number) => contract('Review generation').value === `${number}`) ?? null,
    trigger: givenValue(contract('Review trigger')),
    parent: {
      reportId: givenValue(contract('Parent review report ID')),
      reportPath: givenValue(contract('Parent review report path')),
      resolutionId: givenValue(contract('Parent resolution ID')),
      resolutionPath: givenValue(contract('Parent resolution path')),
    },
    scope: {
      kind: givenValue(scope('Scope kind')),
      description: givenValue(scope('Scope description')),
      baseline: givenValue(scope('Baseline')),
      target: givenValue(scope('Target')),
      fingerprint: givenValue(contract('Scope fingerprint')),
    },
    recommendation: givenValue(snapshot('Recommendation')),
    completion: givenValue(scope('Completion')),
    handoff: givenValue(handoff('Handoff status')),
    automaticReceiving: handoff('Automatic receiving permitted').value === 'Yes',
    findings: rows.filter(({ kind }) => kind === 'behavior').map((row) => readClaim(row, cards.get(row.id))),
    testGaps: rows.filter(({ kind }) => kind === 'test-gap').map((row) => readClaim(row)),
    uncovered: report.uncovered.map(uncoveredArea),
    disagreements: findDisagreements(report),
  };
}

function readClaim(row: ItemRow, card?: FindingCard): ReportClaim {
  const { id, line, severity, key, fingerprint, basis } = row;
  return {
    id,
    line,
    severity: isAmong(SEVERITIES, severity) ? severity : null,
    title: card?.title.trim() || cell(row, 4),
    surface: cell(row, 3),
    risk: cell(row, row.kind === 'behavior' ? 4 : 5),
    origin: cell(row, 6),
    evidence: cell(row, 7),
    key,
    fingerprint,
    basis,
    card: (card?.lines ?? [])
      .map(({ text }) => text)
      .join('\n')
      .trim(),
  };
}

function uncoveredArea(row: Row): UncoveredArea {
  const { id, line } = row;
  return { id, line, area: cell(row, 2), files: cell(row, 3), result: cell(row, 7), nextStep: cell(row, 8) };
}
