import type { Case } from '../../core/case.js';
import { sha256 } from '../../core/text.js';
import { type LedgerView, listTips, viewLedger } from '../../ledger/view.js';
import type { Workspace } from '../../workspace/workspace.js';

/** The ledger at one moment. */
export interface Moment {
  workspace: Workspace;
  view: LedgerView;
  /** Changes whenever the ledger does. */
  version: string;
  cases(): Case[];
}

/** For a process that reads the ledger again and again. What it has read is kept until the ledger moves. */
export function ledgerReader(workspace: Workspace): () => Moment {
  let latest: Moment | undefined;
  return () => {
    const tips = listTips(workspace.store);
    const version = sha256(JSON.stringify(tips)).slice(0, 16);
    if (latest?.version === version) return latest;
    const view = viewLedger(workspace.store, tips);
    let cases: Case[] | undefined;
    latest = { workspace, view, version, cases: () => (cases ??= view.all()) };
    return latest;
  };
}
