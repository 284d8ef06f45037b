import { treesFingerprint } from '../../../formats/report/items.js';
import type { Item, Review } from '../../../formats/report/model.js';
import type { Intake } from '../flow/contract.js';
import { type FixReview, listLabels, type ReceivedFinding, type RuledFinding } from '../flow/model.js';
import { toItems } from './items.js';

/** The generation 0 report that stands for a source which is no usable report itself. */
export function toSourceReport(findings: ReceivedFinding[], { draft }: Intake): Review | null {
  return draft && { ...draft, items: toItems(findings) };
}

/** The review of the fixes, as a generation 1 report. */
export function toFixReport(review: FixReview, findings: RuledFinding[], intake: Intake): Review {
  const { source, resolution, start } = intake;
  const changed = findings.filter(({ change }) => change);
  const reconciled = review.repeated.map(({ earlier, reopened }) => ({
    item: toItems([earlier])[0] as Item,
    verdict: earlier.verdict,
    reopened,
  }));
  return {
    ...intake.post_review,
    chain: source.chain,
    at: review.at,
    parents: { report: source, resolution, reconciled },
    scope: {
      kind: 'working tree',
      description: `Case ${intake.case}: the changes made for ${listLabels(changed).join(', ')}`,
      baseline: `tree ${start.tree}`,
      target: `tree ${review.tree}`,
      fingerprint: treesFingerprint(start.tree, review.tree),
    },
    paths: [...new Set(changed.flatMap(({ change }) => change?.files ?? []))],
    reviewers: [{ name: review.reviewer, complete: true }],
    incomplete: null,
    items: toItems(review.findings),
    answers: {},
  };
}
