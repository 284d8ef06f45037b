import { GainsayError } from '../../core/errors.js';
import { type ChangedPath, type ChangeSubject, changeDigest, type Version, versionKey } from '../../core/subject.js';
import { type Base, defaultBranch, mergeBase, parentBase, requireCommit } from '../../git/base.js';
import { gitAnswer, isUtf8Name } from '../../git/git.js';
import { commitOf, currentBranch } from '../../git/repository.js';
import { changedPaths, editTree, treeOf } from '../../git/trees.js';
import { type Checkout, stagedTree, type WorkTree } from '../../git/work-tree.js';
import type { LedgerView } from '../../ledger/view.js';
import { ownOutputEdits } from './own-output.js';
import { safeWorkTree } from './secrets.js';

export interface ChangeSelector {
  /** What is staged, against HEAD unless there is a `base`. */
  staged?: boolean | undefined;
  /** Start from the merge base with this ref. */
  base?: string | undefined;
  /** One commit, against its parent unless there is a `base`. */
  commit?: string | undefined;
}

export interface Change {
  subject: ChangeSubject;
  /** Untracked files that are part of it. */
  untracked: string[];
  /** Untracked repositories, which are not. */
  nested: string[];
}

const MAX_CHANGED_PATHS = 20_000;

/** Takes a change as it is now. Only git's object store is written, and only if `checkout` shares it. */
export function readChange(checkout: Checkout, view: LedgerView, selector: ChangeSelector): Change {
  const { commit, staged } = selector;
  if (commit !== undefined && staged) throw new GainsayError('usage', 'Give --staged or --commit, not both.');
  const form = commit !== undefined ? 'commit' : staged ? 'staged' : 'work';
  const head = commit === undefined ? commitOf(checkout, 'HEAD') : requireCommit(checkout, commit);
  const base = baseOf(checkout, form, head, selector.base);
  const { tree, withheld, untracked, nested } = newSide(checkout, form, head);

  const baseTree = treeOf(checkout, base.commit);
  const raw = changedPaths(checkout, baseTree, tree);
  if (raw.length > MAX_CHANGED_PATHS) {
    throw new GainsayError(
      'too-large',
      `The change touches ${raw.length} files, and the limit is ${MAX_CHANGED_PATHS}. Check the base (${base.name}) and .gitignore.`,
    );
  }
  const mangled = raw.find(({ path }) => !isUtf8Name(path));
  if (mangled) {
    throw new GainsayError(
      'not-text',
      `The name of ${mangled.path} is not UTF-8, so no verdict can be bound to it. Rename the file.`,
    );
  }
  const edits = ownOutputEdits(checkout, view, raw);
  const [oldTree, newTree] = [editTree(checkout, baseTree, edits.old), editTree(checkout, tree, edits.new)];
  const untouched = oldTree === baseTree && newTree === tree;
  const paths = withSecrets(untouched ? raw : changedPaths(checkout, oldTree, newTree), withheld);
  if (paths.length === 0) throw emptyChange(form, base);

  const included = new Set(paths.map(({ path }) => path));
  const subject: ChangeSubject = {
    kind: 'change',
    digest: changeDigest(paths),
    form,
    branch: branchOf(checkout, commit),
    base_name: base.name,
    base_named: selector.base !== undefined,
    base: base.commit,
    head,
    old_tree: oldTree,
    new_tree: newTree,
    paths,
  };
  return { subject, untracked: untracked.filter((path) => included.has(path)), nested };
}

function baseOf(checkout: Checkout, form: ChangeSubject['form'], head: string | null, named: string | undefined): Base {
  if (named !== undefined) return mergeBase(checkout, named, head);
  if (head === null) return { commit: null, name: 'the empty repository' };
  if (form === 'commit') return parentBase(checkout, head);
  const { GITHUB_BASE_REF, CI_MERGE_REQUEST_TARGET_BRANCH_NAME } = checkout.env;
  const branch = form === 'work' && defaultBranch(checkout, GITHUB_BASE_REF || CI_MERGE_REQUEST_TARGET_BRANCH_NAME);
  return branch ? mergeBase(checkout, branch, head) : { commit: head, name: 'HEAD' };
}

function newSide(checkout: Checkout, form: ChangeSubject['form'], head: string | null): WorkTree {
  if (form === 'work') return safeWorkTree(checkout);
  const tree = form === 'staged' ? stagedTree(checkout) : treeOf(checkout, head);
  return { tree, withheld: new Map(), untracked: [], nested: [] };
}

/** An uncommitted secret is in no tree, yet is part of the change. */
function withSecrets(paths: ChangedPath[], withheld: Map<string, Version>): ChangedPath[] {
  const entries = new Map(paths.map((entry) => [entry.path, entry]));
  for (const [path, version] of withheld)
    entries.set(path, { path, old: entries.get(path)?.old ?? null, new: version });
  return [...entries.values()].filter((entry) => versionKey(entry.old) !== versionKey(entry.new));
}

function branchOf(checkout: Checkout, commit: string | undefined): string {
  const ref =
    commit && gitAnswer(checkout, ['rev-parse', '--symbolic-full-name', '--verify', '--end-of-options', commit]);
  const named = /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(ref ?? '')?.[1];
  const pull = /^refs\/gainsay\/pull\/(\d+)/.exec(ref ?? '')?.[1];
  return named ?? (pull ? `pr-${pull}` : (currentBranch(checkout) ?? (checkout.env.GITHUB_HEAD_REF || 'detached')));
}

function emptyChange(form: ChangeSubject['form'], base: Base): GainsayError {
  const advice = {
    work: `Nothing differs from ${base.name}. Name a file, or choose a change with --base REF or --commit REV.`,
    staged: 'Nothing is staged. Run "git add", or drop --staged.',
    commit: `That commit does not differ from ${base.name}.`,
  };
  return new GainsayError('empty-subject', `The change is empty. ${advice[form]}`);
}
