import { gitBytes, nulTerminated, tryGit } from '../../../git/git.js';
import { changedPaths, resolveTree } from '../../../git/trees.js';
import type { Checkout } from '../../../git/work-tree.js';
import type { GitState, Incident } from '../flow/contract.js';
import { isSameIndex, pathsBetween } from './checkout-state.js';

export interface Stretch {
  before: GitState;
  after: GitState;
  /** The files that the run owns and has written. Any other edit may be the user's. */
  written: Set<string>;
  /** Whether it was one call to an agent, watched by this process from start to end. */
  watched: boolean;
}

/**
 * Undoes what an implementer is known to have done to the index and HEAD, and says what happened. The user may be at
 * work too, so a change counts as the implementer's only if it carries the run's own edits. No file is touched.
 */
export function guardGitState(checkout: Checkout, stretch: Stretch): Incident | null {
  const { before, after } = stretch;
  const moved = before.head !== after.head || before.branch !== after.branch;
  if (!moved && isSameIndex(before, after)) return null;
  const advice = `To get the earlier index back, run "git read-tree ${before.index}". The earlier work tree is tree ${before.tree}.`;
  if (moved && !takeBackCommits(checkout, stretch)) {
    return {
      what: `HEAD moved from ${before.head} to ${after.head} while fixes were being made, and was left there. ${advice}`,
      undone: false,
    };
  }
  const { restored, left } = takeBackStaging(checkout, stretch);
  const told = [
    moved && `The implementer made commit ${after.head}. The branch was moved back, and the work is kept.`,
    restored.length > 0 && `The implementer staged ${restored.join(', ')}. That was undone, and the work is kept.`,
    left.length > 0 &&
      `What is staged also changed for ${left.join(', ')}, by whom is not known, and was left. ${advice}`,
  ];
  return { what: told.filter(Boolean).join(' '), undone: left.length === 0 };
}

function takeBackCommits(checkout: Checkout, { before, after, written, watched }: Stretch): boolean {
  if (!watched || before.branch !== after.branch || !before.head || !after.head) return false;
  const committed = pathsBetween(checkout, before.index, resolveTree(checkout, after.head));
  if (!committed.some((path) => written.has(path))) return false;
  const reason = "gainsay receive: take back the implementer's commit";
  return tryGit(checkout, ['update-ref', '-m', reason, 'HEAD', before.head, after.head]).status === 0;
}

function takeBackStaging(
  checkout: Checkout,
  { before, after, written }: Stretch,
): Record<'restored' | 'left', string[]> {
  const restaged = changedPaths(checkout, before.index, after.index);
  // `git add -A` and `git commit -a` take the user's edits along, and leave no tracked file unstaged.
  const swept =
    restaged.some(({ path }) => written.has(path)) &&
    changedPaths(checkout, after.index, after.tree).every(
      ({ path, old, new: now }) => !old || (!now && written.has(path)),
    );
  const intended = after.intended.filter((path) => !before.intended.includes(path));
  const all = [
    ...restaged,
    ...intended.filter((path) => !restaged.some((one) => one.path === path)).map((path) => ({ path, old: null })),
  ];
  const known = all.filter(({ path }) => swept || written.has(path));
  const absent = { mode: '0', id: '0'.repeat(before.index.length) };
  const entries = known.map(({ path, old }) => `${(old ?? absent).mode} ${(old ?? absent).id}\t${path}`);
  if (known.length > 0) gitBytes(checkout, ['update-index', '-z', '--index-info'], nulTerminated(entries));
  const restored = known.map(({ path }) => path);
  const again = before.intended.filter((path) => restored.includes(path));
  if (again.length > 0) {
    const add = ['add', '--intent-to-add', '--force', '--pathspec-from-file=-', '--pathspec-file-nul'];
    gitBytes(checkout, ['--literal-pathspecs', ...add], nulTerminated(again));
  }
  const forgotten = before.intended.filter((path) => !after.intended.includes(path));
  const changed = new Set([...all.map(({ path }) => path), ...forgotten]);
  return { restored, left: [...changed].filter((path) => !restored.includes(path)) };
}
