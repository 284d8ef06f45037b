import { audit, type DamagedFile } from '../ledger/audit.js';
import { type Remedy, remedyFor, repair } from '../ledger/repair.js';
import { listTips } from '../ledger/view.js';
import { type Context, openWorkspace, refuseIfNested } from '../workspace/workspace.js';

export interface Damage extends Omit<DamagedFile, 'original'> {
  /** What was done about it. Null while it waits for `fsck --repair`. */
  remedy: Remedy | null;
}

export interface FsckResult {
  /** Whether no damage is left. */
  ok: boolean;
  events: number;
  damage: Damage[];
  /** The paths of events that were given up, now or earlier. */
  quarantined: string[];
  /** The paths of events that need a later Gainsay. They are not damage. */
  newer: string[];
}

/** Checks the local ledger and every fetched one, history included. Without `repair` it only reads. */
export async function fsck(options: Context & { repair?: boolean | undefined } = {}): Promise<FsckResult> {
  const workspace = openWorkspace(options);
  const { store } = workspace;
  const damage: Damage[] = [];
  let found = audit(store, listTips(store));
  // A restored event may refer to another that is missing, so repeat until nothing new turns up.
  for (const repaired = new Set<string>(); options.repair && found.faults.some(({ path }) => !repaired.has(path)); ) {
    refuseIfNested(workspace);
    await repair(store, found.faults);
    for (const fault of found.faults) {
      repaired.add(fault.path);
      damage.push(describeDamage(fault, remedyFor(fault)));
    }
    found = audit(store, listTips(store));
  }
  const { events, faults, quarantined, newer } = found;
  const left = faults.map((fault) => describeDamage(fault, null));
  return { ok: left.length === 0, events, damage: [...damage, ...left], quarantined, newer };
}

export function describeDamage({ original: _, ...fault }: DamagedFile, remedy: Remedy | null): Damage {
  return { ...fault, remedy };
}
