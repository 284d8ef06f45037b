import { type Item, issueKeys, type Review, treesFingerprint } from '../../../formats/report/model.js';
import { code, ids } from '../../../formats/report/write/syntax.js';
import type { Chain } from '../flow/answers.js';
import type { Intake } from '../flow/contract.js';
import {
  type FixReview,
  type IncomingFinding,
  listChains,
  listLabels,
  type ReceivedFinding,
  type RuledFinding,
  type TracedFinding,
} from '../flow/model.js';

/* Reports have their own words and ids for findings. This folder translates ours into them. */

const LETTERS = { defect: 'F', 'test-gap': 'T', unreviewed: 'A', 'review-fault': 'I' } as const;
const ITEM_KINDS = { defect: 'finding', 'test-gap': 'test-gap', unreviewed: 'area' } as const;

type ReportedFinding = IncomingFinding & Pick<ReceivedFinding, 'report_id' | 'key'>;

/**
 * Gives each finding the id and the issue key that reports know it by, unless it came with them. A defect's id is its
 * label, except where two clones gave out the same label.
 */
export function addReportIds<Given extends IncomingFinding & { label?: string }>(
  findings: Given[],
): (Given & ReportedFinding)[] {
  const makeKey = issueKeys();
  const counts = { F: 0, T: 0, A: 0, I: 0 };
  const usesLabels = findings.every(({ label = '' }) => /^F\d+$/.test(label));
  return findings.map((finding) => {
    const { kind, key, key_words, path, title, report_id, label } = finding;
    const letter = LETTERS[kind];
    const words = { ...key_words, entry: key_words?.entry ?? path, effect: key_words?.effect ?? title };
    return {
      ...finding,
      report_id: report_id ?? (usesLabels && letter === 'F' ? label : null) ?? `${letter}${++counts[letter]}`,
      key: letter === 'F' || letter === 'T' ? makeKey(letter === 'F' ? 'behavior' : 'test-gap', key ?? words) : null,
    };
  });
}

/** A fault of the review is no item of that review, so it is left out. */
export function toItems(findings: ReportedFinding[]): Item[] {
  return findings.flatMap(({ report_id: id, kind, severity, key, title, text, path, line, reviewers: origins }) => {
    if (kind === 'review-fault') return [];
    // The format has no question among test gaps.
    const rated = kind === 'test-gap' && severity === 'question' ? 'minor' : severity;
    return { id, kind: ITEM_KINDS[kind], severity: key ? rated : null, key, title, text, path, line, origins };
  });
}

export function listIds(findings: ReportedFinding[]): string {
  return ids(findings.map(({ report_id }) => ({ id: report_id })));
}

/** Makes the function that names some of these findings' chains, which a report numbers from EC1. */
export function chainNamer(findings: TracedFinding[]): (chains: Chain[]) => string {
  const numbers = new Map(listChains(findings).map((chain, index) => [chain, index + 1]));
  return (chains) => code(chains.map((chain) => `EC${numbers.get(chain)}`).join(', ') || 'None');
}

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
