import type { Finding } from '../../../../core/case.js';
import { findDecisionToFollow } from '../../../../core/finding.js';
import { proofView } from '../../../../core/proof-view.js';
import { stillFails } from '../../../../core/reproduction.js';
import type { Review, Source } from '../../../../formats/report/model.js';
import type { LedgerView } from '../../../../ledger/view.js';
import type { Workspace } from '../../../../workspace/workspace.js';
import type { Intake } from '../../flow/contract.js';
import type { IncomingFinding } from '../../flow/model.js';

/** A review as any source hands it over. Only the first four fields are needed. */
export interface Received extends Partial<Pick<Intake, 'notes' | 'unclaimed' | 'references'>> {
  /** The same for the same review. */
  identity: string;
  type: Source['type'];
  /** What the review is called, in messages. */
  name: string;
  /** Their paths may be as loose as a reviewer's. */
  findings: IncomingFinding[];
  /** The label of the case that it belongs to. By default it joins the branch's own. */
  kase?: string | undefined;
  /** What it says that it covered. A target that names a commit or a tree is compared with the checkout. */
  coverage?: Partial<Pick<Review, 'paths' | 'reviewers' | 'incomplete'> & { scope: Partial<Review['scope']> }>;
  /** The code is a stranger's, so only a check that is named for this run may run it. */
  untrusted?: boolean;
  /** For a canonical report. Without a `report`, a generation 0 report is saved to stand for the source. */
  valid?: boolean;
  report?: Source | null;
}

/** A file that may be a review. `name` and `parentResolution` are as the user typed them. */
export interface ReviewFile {
  workspace: Workspace;
  view: LedgerView;
  name: string;
  text: string;
  identity: string;
  parentResolution: string | undefined;
}

/** What the case already knows of a finding that is received. */
export function knownAbout(finding: Finding): Partial<IncomingFinding> {
  const decided = finding.answers.map(({ disposition }) => disposition).findLast((one) => one.workflow === 'decide');
  const shown = stillFails(finding) ? proofView(finding).reproduction : null;
  return {
    id: finding.id,
    needs_person: finding.awaitsPerson,
    decision: decided && !decided.override && !finding.awaitsPerson ? decided.text : undefined,
    reproduction: shown ? { command: shown.command, failing_lines: shown.failing_lines } : undefined,
  };
}

/** Whether the finding is open, or a person has decided it and no reviewer has yet seen that done. */
export function needsWork(finding: Finding): boolean {
  return finding.state === 'open' || findDecisionToFollow(finding) !== null;
}

export function unreviewedArea(title: string, text: string): IncomingFinding {
  return { kind: 'unreviewed', severity: 'question', title, text, path: null, line: null, reviewers: [] };
}

export function reviewFault(aspect: IncomingFinding['aspect'], title: string, text: string): IncomingFinding {
  return { ...unreviewedArea(title, text), kind: 'review-fault', reviewers: ['intake'], aspect };
}
