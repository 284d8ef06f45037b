import type { ProtectedVerdict } from '../vocabulary.js';
import { reportKind } from './kind.js';
import { resolutionSheet, settledRows } from './resolution-sheet.js';
import { cell, givenValue } from './sheet.js';

interface SettledDecision {
  /** The item's ID in that resolution. A later review may give the same issue another. */
  id: string;
  key: string | null;
  fingerprint: string;
  verdict: ProtectedVerdict;
  evidence: string;
}

/** A field that is missing or `None` is null. */
export interface ResolutionReport {
  resolutionId: string | null;
  chainId: string | null;
  sourceReportId: string | null;
  postReviewPath: string | null;
  /** The decisions that a later generation inherits, by issue fingerprint. */
  settled: Map<string, SettledDecision>;
}

/** Null if `text` is no resolution report. It need not be a valid one. */
export function readResolutionReport(text: string): ResolutionReport | null {
  if (reportKind(text) !== 'resolution') return null;
  const report = resolutionSheet(text);
  const settled = new Map<string, SettledDecision>();
  for (const [fingerprint, { id, verdict, evidence }] of settledRows(report)) {
    const lineage = report.lineage.get(id);
    settled.set(fingerprint, { id, key: lineage ? cell(lineage, 2) : null, fingerprint, verdict, evidence });
  }
  return {
    resolutionId: givenValue(report.contract('Resolution ID')),
    chainId: givenValue(report.contract('Review chain ID')),
    sourceReportId: givenValue(report.source('Source report ID')),
    postReviewPath: givenValue(report.postReview('Post-review report path')),
    settled,
  };
}
