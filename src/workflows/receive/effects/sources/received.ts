import type { Agreement, Item, Source } from '../../../../formats/report/model.js';
import type { LedgerView } from '../../../../ledger/view.js';
import type { Workspace } from '../../../../workspace/workspace.js';
import type { Intake } from '../../flow/contract.js';
import type { Coverage } from '../round-report.js';

/** A review as any source hands it over. Only the first four fields are needed. */
export interface Received
  extends Partial<Pick<Intake, 'notes' | 'settled' | 'findings' | 'foreign_ids' | 'for_person' | 'references'>> {
  /** The same for the same review. */
  identity: string;
  type: Source['type'];
  /** What the review is called, which names its case unless `kase` does. */
  name: string;
  /** Findings, test gaps and areas: see `numbered`. Their paths may be as loose as a reviewer's. */
  items: Item[];
  /** The label of the case that it belongs to. */
  kase?: string | undefined;
  /** What it says that it covered. A target that names a commit or a tree is compared with the checkout. */
  coverage?: Partial<Omit<Coverage, 'scope'> & { scope: Partial<Coverage['scope']> }>;
  /** The code is a stranger's, so only a check that is named for this run may run it. */
  untrusted?: boolean;
  /** Each becomes an intake item. */
  faults?: Fault[];
  /** For a canonical report. Without a `report`, a generation 0 report is saved to stand for the source. */
  valid?: boolean;
  report?: Source | null;
}

export interface Fault {
  aspect: Agreement;
  title: string;
  text: string;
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
