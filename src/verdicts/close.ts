import { requireCase } from '../cases/find-case.js';
import { record } from '../cases/record.js';
import { isClosed } from '../core/case.js';
import { viewLedger } from '../ledger/view.js';
import { type Context, openWorkspace } from '../workspace/workspace.js';

export interface CloseResult {
  case: string;
  /** False if it was closed already. */
  changed: boolean;
  /** The labels of its open findings, which still count against the same work. */
  open: string[];
}

/** Takes a case off the list of live ones. The gate pays no attention to this, and new work on the case reopens it. */
export async function closeCase(options: Context & { case: string }): Promise<CloseResult> {
  const workspace = openWorkspace(options);
  const known = requireCase(viewLedger(workspace.store), options.case);
  return record(workspace, (transaction) => {
    const draft = transaction.draft(known);
    const changed = !isClosed(draft.kase);
    if (changed) draft.add({ type: 'case.closed' });
    const { label, findings } = draft.kase;
    return { case: label, changed, open: findings.filter(({ state }) => state === 'open').map((one) => one.label) };
  });
}
