import { reportKind } from './kind.js';
import { parseResolution, settledRows } from './parse-resolution.js';
import { givenValue } from './syntax.js';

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
