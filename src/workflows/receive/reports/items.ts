import { issueKeys } from '../../../formats/report/items.js';
import type { Item, Review, Source } from '../../../formats/report/model.js';
import { ids } from '../../../formats/report/write/syntax.js';
import type { IncomingFinding, ReceivedFinding } from '../flow/model.js';

/* Reports have their own words and ids for findings. This folder translates ours into them. */

/** The reports of one run. Their ids and paths are fixed when it starts. */
export interface ReportPlan extends Pick<Review, 'scope'> {
  source: Source;
  /** The report to save at the source's path, unless the source is a usable report already. */
  draft: Omit<Review, 'items'> | null;
  resolution: Pick<Review, 'id' | 'path'>;
  post_review: Pick<Review, 'id' | 'path'>;
  /** Whether the code is still as it was reviewed. */
  match: 'Exact' | 'Drifted' | 'Unknown';
}

const LETTERS = { defect: 'F', 'test-gap': 'T', unreviewed: 'A', 'review-fault': 'I' } as const;
const ITEM_KINDS = { defect: 'finding', 'test-gap': 'test-gap', unreviewed: 'area' } as const;

export type ReportedFinding = IncomingFinding & Pick<ReceivedFinding, 'report_id' | 'key'>;

/** Gives each finding the id and the issue key that reports know it by, unless it came with them. */
export function addReportIds(findings: IncomingFinding[]): ReportedFinding[] {
  const makeKey = issueKeys();
  const counts = { F: 0, T: 0, A: 0, I: 0 };
  return findings.map((finding) => {
    const { kind, key, key_words, path, title, report_id } = finding;
    const letter = LETTERS[kind];
    const words = { ...key_words, entry: key_words?.entry ?? path, effect: key_words?.effect ?? title };
    return {
      ...finding,
      report_id: report_id ?? `${letter}${++counts[letter]}`,
      key: letter === 'F' || letter === 'T' ? makeKey(letter === 'F' ? 'behavior' : 'test-gap', key ?? words) : null,
    };
  });
}

/** A fault of the review is no item of that review, so it is left out. */
export function toItems(findings: ReportedFinding[]): Item[] {
  return findings.flatMap(({ report_id: id, kind, severity, key, title, text, path, line, reviewers }) => {
    if (kind === 'review-fault') return [];
    // The format has no question among test gaps.
    const rated = kind === 'test-gap' && severity === 'question' ? 'minor' : severity;
    return {
      id,
      kind: ITEM_KINDS[kind],
      severity: key ? rated : null,
      key,
      title,
      text,
      path,
      line,
      origins: reviewers,
    };
  });
}

export function listIds(findings: ReportedFinding[]): string {
  return ids(findings.map(({ report_id }) => ({ id: report_id })));
}
