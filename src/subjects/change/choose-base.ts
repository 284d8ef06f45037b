import { isClosed } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import type { ChangeSubject } from '../../core/subject.js';
import { type Base, mergeBase } from '../../git/base.js';
import {
  type Branches,
  branchName,
  findBranch,
  findDefaultBranch,
  isLongLived,
  listBranches,
  onlyBranch,
  readPullTarget,
  resolveRefName,
  shortenRef,
} from '../../git/branches.js';
import { type Git, gitAnswer } from '../../git/git.js';
import { listFormerNames } from '../../git/reflog.js';
import { isAncestor, resolveCommit, type Store } from '../../git/repository.js';
import type { LedgerView } from '../../ledger/view.js';

/** A branch at one of its commits. `branch` is null for a commit that no branch names. */
export interface Work {
  branch: string | null;
  head: string;
}

/*
 * A branch is measured from its trunk, the branch that it will be merged into. In a stack it is reviewed from the layer
 * below it instead, and the gate then asks for the lower layers too. So only the trunk decides what may go unreviewed.
 */

/** The base of a change for which none is named. `isRemembered` says that its next review must start there too. */
export function chooseBase(
  store: Store,
  view: LedgerView,
  work: Work,
  branches: Branches,
): Base & { isRemembered: boolean } {
  const trunk = findTrunk(store, view, work, branches);
  // A pull request is reviewed against its target, whatever its author's cases say.
  const mayRecall = !readPullTarget(store);
  const layer = mayRecall ? findLowerLayer(store, view, work, trunk, branches) : null;
  const isRemembered = mayRecall && (layer ?? findRememberedTrunk(store, view, branches, work.branch)) !== null;
  const name = layer ?? trunk ?? onlyBranch(store);
  if (name) return { ...mergeBase(store, name, work.head), isRemembered };
  throw new GainsayError(
    'no-base',
    'No default branch was found, so there is no telling which commits belong to the change. Give --base BRANCH, or name ' +
      'the default branch once with "git remote set-head origin --auto" or "git config init.defaultBranch BRANCH".',
  );
}

/** The name of the branch that the work will be merged into. Null if nothing says. */
export function findTrunk(store: Store, view: LedgerView, work: Work, branches = listBranches(store)): string | null {
  const target = readPullTarget(store);
  if (target) return shortenRef(store, requireBranch(branches, target, `The pull request's target, ${target},`));
  const configured = store.team?.base;
  const ref =
    findRememberedTrunk(store, view, branches, work.branch) ??
    (configured ? requireBranch(branches, configured, `The configured base, ${configured},`) : null) ??
    findTrackedTrunk(store, branches, work.branch) ??
    findDefaultBranch(store, branches);
  return ref && shortenRef(store, preferUpstream(store, branches, ref, work.head));
}

/** The ref from which the branch was last reviewed, or the local branch that it tracks, if that is above its trunk. */
export function findLowerLayer(
  store: Store,
  view: LedgerView,
  { branch, head }: Work,
  trunk: string | null,
  branches = listBranches(store),
): string | null {
  if (branch === null) return null;
  const named = findNamedBase(view, branch);
  // With no trunk, the gate has only this base to go by.
  const reviewed = named?.unsigned && !trunk ? undefined : named?.subject;
  const name = reviewed
    ? resolveNamedBase(store, reviewed)
    : /^refs\/heads\/(.+)/.exec(findTracked(branches, branch))?.[1];
  const start = name && gitAnswer(store, ['merge-base', '--end-of-options', name, head]);
  if (!name || !start || name === branch) return null;
  // A layer that has been merged is part of the trunk.
  return trunk && isAncestor(store, start, trunk) ? null : name;
}

/** The branch's latest review or verdict, if it was given a base. A single commit or the index says nothing of that. */
function findNamedBase(view: LedgerView, branch: string): { subject: ChangeSubject; unsigned: boolean } | null {
  const kase = view.latest(`place:branch:${branch}`);
  const uses = (kase && !isClosed(kase) ? kase.events : []).flatMap((event) => {
    const subject = 'subject' in event && event.subject?.kind === 'change' ? event.subject : null;
    const tells =
      subject?.branch === branch && (subject.form === 'work' || (subject.form === 'commit' && subject.base_named));
    return tells ? { subject, unsigned: Boolean(event.unsigned) } : [];
  });
  const last = uses.at(-1);
  return last?.subject.base_named ? last : null;
}

/** A branch's name follows the branch. Anything else, such as `HEAD~2`, means the commit that it named then. */
function resolveNamedBase(git: Git, { base_name, base }: ChangeSubject): string | null {
  if (isBranchRef(git, base_name)) return base_name;
  return base && resolveCommit(git, base);
}

function isBranchRef(git: Git, name: string): boolean {
  return !/^(?:HEAD|@)/.test(name) && /^refs\/(?:heads|remotes)\//.test(resolveRefName(git, name) ?? '');
}

/** A remembered base such as `develop` or `release/2` is where the work is going, and no layer to be approved. */
function findRememberedTrunk(git: Git, view: LedgerView, branches: Branches, branch: string | null): string | null {
  const named = branch === null ? null : findNamedBase(view, branch);
  if (!named || named.unsigned || !isBranchRef(git, named.subject.base_name)) return null;
  const ref = resolveRefName(git, named.subject.base_name) ?? '';
  const name = branchName(ref);
  if (!isLongLived(name) || name === branch) return null;
  return ref.startsWith('refs/remotes/') ? ref : findBranch(branches, name);
}

/** A branch also comes to track its own pushed copy, which is no base. So it must have been cut from what it tracks. */
function findTrackedTrunk(git: Store, branches: Branches, branch: string | null): string | null {
  const tracked = branch === null ? '' : findTracked(branches, branch);
  const name = branchName(tracked);
  if (!branches.has(tracked) || name === branch) return null;
  if (isLongLived(name)) return tracked.startsWith('refs/remotes/') ? tracked : findBranch(branches, name);
  if (!tracked.startsWith('refs/remotes/') || listFormerNames(git, branch ?? '').includes(name)) return null;
  const log = gitAnswer(git, ['reflog', 'show', '--format=%gs', `refs/heads/${branch}`, '--']) ?? '';
  const source = /^branch: Created from (.+)$/m.exec(log)?.[1];
  return source && resolveRefName(git, source) === tracked ? tracked : null;
}

function findTracked(branches: Branches, branch: string): string {
  return branches.get(`refs/heads/${branch}`)?.upstream ?? '';
}

/** On a fork that has fallen behind, the commits that the work took from `upstream` are other people's. */
function preferUpstream(git: Git, branches: Branches, ref: string, head: string): string {
  const upstream = `refs/remotes/upstream/${branchName(ref)}`;
  if (upstream === ref || !branches.has(upstream)) return ref;
  const [ours, theirs] = [ref, upstream].map((one) => gitAnswer(git, ['merge-base', one, head]));
  return theirs && ours !== theirs && (!ours || isAncestor(git, ours, theirs)) ? upstream : ref;
}

function requireBranch(branches: Branches, name: string, what: string): string {
  const ref = findBranch(branches, name);
  if (ref) return ref;
  throw new GainsayError('unknown-ref', `${what} is not here. Fetch it, or give --base.`);
}
