import { setTimeout } from 'node:timers/promises';
import { GainsayError } from '../core/errors.js';
import { resolveCommit, type Store } from '../git/repository.js';
import { changedPaths, resolveTree } from '../git/trees.js';
import { findNewDamage, markVerified } from '../ledger/audit-new.js';
import { isEventPath, LEDGER_REF } from '../ledger/layout.js';
import { chooseRemote, fetchAndMerge, push } from '../ledger/remote.js';
import { listTips } from '../ledger/view.js';
import { type Context, openWorkspace, refuseIfNested, requireRepository } from '../workspace/workspace.js';
import { type Damage, describeDamage } from './fsck.js';

export interface SyncOptions extends Context {
  /** By default `origin`, or the only remote. */
  remote?: string | undefined;
  /** False only fetches and merges. */
  push?: boolean | undefined;
}

export interface SyncResult {
  /** Whether no damage was found. */
  ok: boolean;
  remote: string;
  /** False if the remote answered and had no ledger. One that does not answer is the error `fetch-failed`. */
  remote_had_ledger: boolean;
  /** Counts of events. `unsent` are here and not on the remote. */
  received: number;
  sent: number;
  unsent: number;
  damage: Damage[];
}

const PUSH_ATTEMPTS = 20;

/** Fetches, merges, verifies and pushes. Nothing is pushed while damage waits for a repair. */
export async function sync(options: SyncOptions = {}): Promise<SyncResult> {
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  const repo = requireRepository(workspace, 'sync');
  const remote = chooseRemote(repo, options.remote);
  const start = resolveCommit(repo, LEDGER_REF);
  let fetched = await fetchAndMerge(repo, remote);
  const hadLedger = fetched.tip !== null;
  const dropped: Damage[] = [];

  for (let attempt = 1; ; attempt++) {
    for (const path of fetched.dropped)
      dropped.push({ path, kind: 'removed', commits: [], case: null, remedy: 'restored' });
    const tips = listTips(repo);
    const local = tips.find(({ ref }) => ref === LEDGER_REF)?.commit ?? null;
    const faults = findNewDamage(repo, tips);
    if (local && faults.length === 0) markVerified(repo, local);
    const isDue = options.push !== false && faults.length === 0 && local !== null && local !== fetched.tip;
    const refusal = isDue ? push(repo, remote, local) : null;
    if (refusal === null) {
      const damage = [...dropped, ...faults.map((fault) => describeDamage(fault, null))];
      const ahead = eventsAdded(repo, fetched.tip, local);
      return {
        ok: damage.length === 0,
        remote,
        remote_had_ledger: hadLedger,
        received: eventsAdded(repo, start, fetched.tip),
        sent: isDue ? ahead : 0,
        unsent: isDue ? 0 : ahead,
        damage,
      };
    }
    await setTimeout(Math.random() * 100 * attempt, undefined, { signal: workspace.signal });
    // Servers word a lost race in many ways. It was one if the remote has moved.
    const { tip } = fetched;
    fetched = await fetchAndMerge(repo, remote);
    if (fetched.tip === tip || attempt === PUSH_ATTEMPTS) {
      throw new GainsayError('push-failed', `The ledger is merged here, but ${remote} refused the push: ${refusal}`);
    }
  }
}

function eventsAdded(store: Store, from: string | null, to: string | null): number {
  if (!to) return 0;
  return changedPaths(store, resolveTree(store, from), to).filter(({ path, old }) => !old && isEventPath(path)).length;
}
