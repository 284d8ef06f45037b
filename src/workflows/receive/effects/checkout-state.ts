import { readHead } from '../../../git/branches.js';
import { gitFields } from '../../../git/git.js';
import { readObjects } from '../../../git/objects.js';
import { changedPaths, editTree, listTree, pinTrees, resolveTree, SUBMODULE_MODE } from '../../../git/trees.js';
import { type Checkout, stagedTree } from '../../../git/work-tree.js';
import { grounderFor } from '../../../review/ground/grounding.js';
import { safeWorkTree } from '../../../subjects/secrets.js';
import { openCheckout } from '../../../subjects/select.js';
import { decodeText } from '../../../workspace/files.js';
import type { RunContext } from '../../runner/driver.js';
import type { GitState, Intake } from '../flow/contract.js';
import type { Resolution } from '../flow/model.js';
import { readIntake, reportPaths } from './stored-intake.js';

/** The checkout as it is now, less the files in `reports`. Its trees are pinned, so any state can be got back. */
export function readGitState(checkout: Checkout, reports: string[]): GitState {
  const { tree: whole } = safeWorkTree(checkout);
  // Git usually ignores the reports, and the tree then needs no edit.
  const files = listTree(checkout, whole);
  const tree = editTree(
    checkout,
    whole,
    new Map(reports.filter((path) => files.has(path)).map((path) => [path, null])),
  );
  const index = stagedTree(checkout);
  pinTrees(checkout, [tree, index]);
  const listIntended = ['diff-files', '--ita-invisible-in-index', '--diff-filter=A', '--name-only', '-z'];
  const intended = gitFields(checkout, listIntended);
  return { tree, index, intended, ...readHead(checkout) };
}

/** A run's checkout as it is now. */
export function lookAtCheckout({ workspace, scratch, run }: RunContext): {
  checkout: Checkout;
  intake: Intake;
  state: GitState;
} {
  const checkout = openCheckout(workspace, scratch, true);
  const intake = readIntake(run);
  return { checkout, intake, state: readGitState(checkout, reportPaths(intake)) };
}

export function pathsBetween(checkout: Checkout, oldTree: string, newTree: string): string[] {
  return oldTree === newTree ? [] : changedPaths(checkout, oldTree, newTree).map(({ path }) => path);
}

export function isSameIndex(before: GitState, now: GitState): boolean {
  return before.index === now.index && before.intended.join('\0') === now.intended.join('\0');
}

/** What differs between two states, in words. */
export function differences(checkout: Checkout, before: GitState, now: GitState): string[] {
  return [
    ...pathsBetween(checkout, before.tree, now.tree),
    ...(isSameIndex(before, now) ? [] : ['what is staged']),
    ...(before.head === now.head ? [] : ['HEAD']),
  ];
}

export function compareGitStates(checkout: Checkout, start: GitState, now: GitState): Resolution['git'] {
  const staged = pathsBetween(checkout, resolveTree(checkout, start.head), start.index);
  const restaged = new Set(pathsBetween(checkout, start.index, now.index));
  const loose = changedPaths(checkout, now.index, now.tree);
  return {
    staged,
    disturbed: staged.filter((path) => restaged.has(path)),
    leaked: pathsBetween(checkout, start.tree, now.tree).filter((path) => restaged.has(path)),
    unstaged: loose.filter((entry) => entry.old).map(({ path }) => path),
    untracked: loose.filter((entry) => !entry.old).map(({ path }) => path),
  };
}

/** Looks citations up in a tree. */
export function grounderOn(checkout: Checkout, tree: string): ReturnType<typeof grounderFor> {
  const files = listTree(checkout, tree);
  const paths = [...files.keys()];
  return grounderFor({
    subjectPaths: [],
    paths: () => paths,
    read(path) {
      const file = files.get(path);
      const [blob] = file && file.mode !== SUBMODULE_MODE ? readObjects(checkout, [file.id]) : [];
      return blob ? decodeText(blob.content) : null;
    },
  });
}
