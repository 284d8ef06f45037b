import { findDisagreements } from '../validate/disagreements.js';
import { isAmong, SEVERITIES } from '../vocabulary.js';
import { reportKind } from './kind.js';
import { ANY_CARD, type ItemRow, parseReview } from './parse-review.js';
import { type Block, blockText, byId, findCards, givenValue } from './syntax.js';

export type ReviewReport = NonNullable<ReturnType<typeof readReviewReport>>;
/** A finding (`F#`) or a test gap (`T#`). Its key, fingerprint and basis are as written, right or wrong. */
export type ReportClaim = ReturnType<typeof readClaim>;

/**
 * Null if `text` is no code-review report. It need not be a valid one: a damaged row becomes a disagreement, and a
 * field that is missing or `None` is null.
 */
export function readReviewReport(text: string) {
  if (reportKind(text) !== 'review') return null;
  const report = parseReview(text);
  const { contract, scope, snapshot, handoff } = report;
  // A mistyped heading is a disagreement, but the words under it are still the claim.
  const cards = byId([...report.cards, ...findCards(report.outline, ANY_CARD, ANY_CARD)]);
  const rows = [...report.claims.whole.values()];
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
      /** Opaque: the format gives no way to compute it. */
      fingerprint: givenValue(contract('Scope fingerprint')),
    },
    recommendation: givenValue(snapshot('Recommendation')),
    completion: givenValue(scope('Completion')),
    handoff: givenValue(handoff('Handoff status')),
    automaticReceiving: handoff('Automatic receiving permitted').value === 'Yes',
    findings: rows.filter(({ kind }) => kind === 'behavior').map((row) => readClaim(row, cards.get(row.id))),
    testGaps: rows.filter(({ kind }) => kind === 'test-gap').map((row) => readClaim(row)),
    /** The areas (`A#`) that the review did not cover. */
    uncovered: report.uncovered,
    /** The ways in which the report disagrees with itself. */
    disagreements: findDisagreements(report),
  };
}

function readClaim(row: ItemRow, card?: Block & { title?: string }) {
  return {
    ...row,
    /** Null for a word that the format lacks, which is then among the disagreements. */
    severity: isAmong(SEVERITIES, row.severity) ? row.severity : null,
    title: card?.title?.trim() || row.title,
    /** The Markdown of a finding's card, without its heading. */
    card: card ? blockText(card) : '',
  };
}
