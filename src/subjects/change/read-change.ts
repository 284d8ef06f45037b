import { GainsayError } from '../../core/errors.js';
import { type ChangedPath, type ChangeSubject, changeDigest, type Version, versionKey } from '../../core/subject.js';
import { counted, shellWord } from '../../core/text.js';
import { type Base, mergeBase, parentBase, requireCommit } from '../../git/base.js';
import { type Branches, listBranches, readHead, resolveRefName } from '../../git/branches.js';
import { type ConcealedEdit, findConcealedEdits } from '../../git/concealed-edits.js';
import { isUtf8Name } from '../../git/git.js';
import { changedPaths, editTree, resolveTree } from '../../git/trees.js';
import { type Checkout, stagedTree, type WorkTree } from '../../git/work-tree.js';
import type { LedgerView } from '../../ledger/view.js';
import { ownOutputEdits } from '../own-output.js';
import { safeWorkTree } from '../secrets.js';
import { chooseBase } from './choose-base.js';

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
  /** Worktrees and empty repositories inside this one, which are not. */
  nested: string[];
}

const MAX_CHANGED_PATHS = 20_000;

/** Reads a change as it is now. Only git's object store is written, and only if `checkout` shares it. */
export function readChange(checkout: Checkout, view: LedgerView, selector: ChangeSelector): Change {
  const { commit, staged } = selector;
  if (commit !== undefined && staged) throw new GainsayError('usage', 'Give --staged or --commit, not both.');
  const form = commit !== undefined ? 'commit' : staged ? 'staged' : 'work';
  const branches = listBranches(checkout);
  const checkedOut = readHead(checkout, branches);
  const head = commit === undefined ? checkedOut.head : requireCommit(checkout, commit);
  const branch = nameBranch(checkout, commit) ?? checkedOut.branch ?? (checkout.env.GITHUB_HEAD_REF || 'detached');
  const base = findBase(checkout, view, { form, head, branch }, selector.base, branches);
  const { tree, withheld, untracked, nested } = newSide(checkout, form, head);

  const baseTree = resolveTree(checkout, base.commit);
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
    branch,
    base_name: base.name,
    base_named: selector.base !== undefined || base.isRemembered === true,
    base: base.commit,
    head,
    old_tree: oldTree,
    new_tree: newTree,
    paths,
  };
  return { subject, untracked: untracked.filter((path) => included.has(path)), nested };
}

function findBase(
  checkout: Checkout,
  view: LedgerView,
  { form, head, branch }: Pick<ChangeSubject, 'form' | 'head' | 'branch'>,
  named: string | undefined,
  branches: Branches,
): Base & { isRemembered?: boolean } {
  if (named !== undefined) return mergeBase(checkout, named, head);
  if (head === null) return { commit: null, name: 'the empty repository' };
  if (form === 'commit') return parentBase(checkout, head);
  if (form === 'staged') return { commit: head, name: 'HEAD' };
  return chooseBase(checkout, view, { branch, head }, branches);
}

function newSide(checkout: Checkout, form: ChangeSubject['form'], head: string | null): WorkTree {
  if (form === 'work') {
    const work = safeWorkTree(checkout, MAX_CHANGED_PATHS);
    refuseConcealed(findConcealedEdits(checkout, work));
    return work;
  }
  const tree = form === 'staged' ? stagedTree(checkout) : resolveTree(checkout, head);
  return { tree, withheld: new Map(), untracked: [], modified: [], nested: [] };
}

/** An approval of the work tree would seem to cover these edits, and no reviewer could be shown them. */
function refuseConcealed([first, ...rest]: ConcealedEdit[]): void {
  if (!first) return;
  const path = shellWord(first.path);
  const problem = {
    submodule: `The submodule ${path} has uncommitted work. Commit or stash it there.`,
    repository: `${path} is a git repository of its own, so its files are no part of this change. Remove its .git folder, add it as a submodule, or ignore it in .gitignore.`,
    'assume-unchanged': `${path} has edits that git is told to overlook. Run "git update-index --no-assume-unchanged ${path}".`,
    'skip-worktree': `${path} has edits that git is told to overlook. Run "git update-index --no-skip-worktree ${path}".`,
    filter: `${path} has edits that its clean filter keeps out of git. If they should stay out, run "git add ${path}".`,
  }[first.by];
  const others = rest.length > 0 ? ` Git also hides edits in ${counted(rest.length, 'other place')}.` : '';
  throw new GainsayError(
    'concealed-edits',
    `${problem}${others} To take only what git holds, give --staged or --commit REV.`,
  );
}

/** Adds the uncommitted secrets. They are kept out of every tree, but a verdict must still be bound to them. */
function withSecrets(paths: ChangedPath[], withheld: Map<string, Version>): ChangedPath[] {
  const entries = new Map(paths.map((entry) => [entry.path, entry]));
  for (const [path, version] of withheld)
    entries.set(path, { path, old: entries.get(path)?.old ?? null, new: version });
  return [...entries.values()].filter((entry) => versionKey(entry.old) !== versionKey(entry.new));
}

/** The branch or pull request that `commit` names, if it names one. */
function nameBranch(checkout: Checkout, commit: string | undefined): string | null {
  const ref = commit && resolveRefName(checkout, commit);
  const named = /^refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(ref ?? '')?.[1];
  const pull = /^refs\/gainsay\/pull\/(\d+)/.exec(ref ?? '')?.[1];
  return named ?? (pull ? `pr-${pull}` : null);
}

function emptyChange(form: ChangeSubject['form'], base: Base): GainsayError {
  const advice = {
    work: `Nothing differs from ${base.name}. Name a file, or choose a change with --base REF or --commit REV.`,
    staged: 'Nothing is staged. Run "git add", or drop --staged.',
    commit: `That commit does not differ from ${base.name}.`,
  };
  return new GainsayError('empty-subject', `The change is empty. ${advice[form]}`);
}
