import type { Case } from '../../core/case.js';
import { memoize } from '../../core/memoize.js';
import { sha256 } from '../../core/text.js';
import { listRunningRounds } from '../../ledger/running-rounds.js';
import { type LedgerView, listTips, viewLedger } from '../../ledger/view.js';
import type { Workspace } from '../../workspace/workspace.js';

/** A workspace and its ledger, as read at one time. */
export interface OpenLedger {
  workspace: Workspace;
  view: LedgerView;
}

export interface CachedLedger extends OpenLedger {
  /** Changes whenever the ledger does, or a round starts or stops running. */
  version: string;
  cases(): Case[];
}

/** For the server, which reads the ledger on every request. What it has read is reused until the ledger changes. */
export function ledgerReader(workspace: Workspace): () => CachedLedger {
  let latest: CachedLedger | undefined;
  return () => {
    const tips = listTips(workspace.store);
    const version = sha256(JSON.stringify([tips, listRunningRounds(workspace.store)])).slice(0, 16);
    if (latest?.version === version) return latest;
    const view = viewLedger(workspace.store, tips);
    latest = { workspace, view, version, cases: memoize(() => view.all()) };
    return latest;
  };
}
