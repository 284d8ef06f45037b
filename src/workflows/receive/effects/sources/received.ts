import type { Review, Source } from '../../../../formats/report/model.js';
import type { LedgerView } from '../../../../ledger/view.js';
import type { Workspace } from '../../../../workspace/workspace.js';
import type { Intake } from '../../flow/contract.js';
import type { IncomingFinding } from '../../flow/model.js';

/** A review as any source hands it over. Only the first four fields are needed. */
export interface Received extends Partial<Pick<Intake, 'notes' | 'references'>> {
  /** The same for the same review. */
  identity: string;
  type: Source['type'];
  /** What the review is called, which names its case unless `kase` does. */
  name: string;
  /** Their paths may be as loose as a reviewer's. */
  findings: IncomingFinding[];
  /** The label of the case that it belongs to. */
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

export function unreviewedArea(title: string, text: string): IncomingFinding {
  return { kind: 'unreviewed', severity: 'question', title, text, path: null, line: null, reviewers: [] };
}

export function reviewFault(aspect: IncomingFinding['aspect'], title: string, text: string): IncomingFinding {
  return { ...unreviewedArea(title, text), kind: 'review-fault', reviewers: ['intake'], aspect };
}
