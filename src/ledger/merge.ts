import type { ChangedPath } from '../core/subject.js';
import { isAncestor, readIdentity, resolveCommit, type Store } from '../git/repository.js';
import { changedPaths, SUBMODULE_MODE } from '../git/trees.js';
import { commitToLedger, type LedgerMove } from './commit.js';
import { type FileBlob, filterIntact } from './history.js';
import { LEDGER_REF } from './layout.js';

/** Takes another ledger into the local one. An intact file of either is kept, even if the other changed or removed it. */
export function mergeIntoLedger(store: Store, theirs: string): Promise<void> {
  return commitToLedger(store, () => ({ commit: unionWith(store, theirs), result: undefined }));
}

function unionWith(store: Store, theirs: string): LedgerMove | null {
  const ours = resolveCommit(store, LEDGER_REF);
  if (!ours) return { forwardTo: theirs };
  if (isAncestor(store, theirs, ours)) return null;
  const differences = changedPaths(store, ours, theirs);
  const kept = filterIntact(store, filesOnSide(differences, 'old'));
  if (kept.length === 0 && isAncestor(store, ours, theirs)) return { forwardTo: theirs };
  // Where a path is listed twice, git takes the later entry: our intact copy.
  const files = [...filesOnSide(differences, 'new'), ...kept];
  return { parents: [ours, theirs], files, message: 'Merge', author: readIdentity(store) };
}

/** The files on one side of a difference. */
export function filesOnSide(differences: ChangedPath[], which: 'old' | 'new'): FileBlob[] {
  return differences.flatMap(({ path, [which]: version }) =>
    version && version.mode !== SUBMODULE_MODE ? { path, blob: version.id } : [],
  );
}
