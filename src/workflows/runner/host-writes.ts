import { versionKey } from '../../core/subject.js';
import { resolveCommit } from '../../git/repository.js';
import { changedPaths, resolveTree } from '../../git/trees.js';
import { safeWorkTree } from '../../subjects/secrets.js';
import { openCheckout } from '../../subjects/select.js';
import type { RunContext } from './driver.js';

/* A host's writes cannot be prevented, so they are detected. */

/** HEAD, and each file that differs from it. */
export function snapshotFiles({ workspace, scratch }: RunContext): Record<string, string> {
  if (!workspace.repo) return {};
  const checkout = openCheckout(workspace, scratch, false);
  const head = resolveCommit(checkout, 'HEAD');
  const { tree, withheld } = safeWorkTree(checkout);
  const files = changedPaths(checkout, head ?? resolveTree(checkout, null), tree).map(
    (entry) => [entry.path, entry.new] as const,
  );
  return Object.fromEntries([
    ['(HEAD)', head ?? ''],
    ...[...files, ...withheld].map(([path, version]) => [path, versionKey(version)]),
  ]);
}

export function listChangedSince(then: Record<string, string>, context: RunContext): string[] {
  const now = snapshotFiles(context);
  return Object.keys({ ...then, ...now }).filter((path) => then[path] !== now[path]);
}
