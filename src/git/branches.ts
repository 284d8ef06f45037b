import { type Git, gitAnswer, gitText } from './git.js';
import { currentBranch, resolveCommit, type Store } from './repository.js';

/**
 * Every local and remote branch by its full name. `target` is the branch that a remote's `HEAD` points to, and `upstream`
 * the one that a local branch tracks. Each is empty if there is none.
 */
export type Branches = Map<string, { commit: string; isCheckedOut: boolean; target: string; upstream: string }>;

const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];

export function listBranches(git: Git): Branches {
  const format = '--format=%(HEAD)%(refname) %(objectname) %(symref) %(upstream)';
  const listed = gitText(git, ['for-each-ref', format, 'refs/remotes', 'refs/heads']);
  return new Map(
    [...listed.matchAll(/^(.)(\S+) (\S+) (\S*) (.*)$/gm)].map(
      ([, mark, ref = '', commit = '', target = '', upstream = '']) => [
        ref,
        { commit, isCheckedOut: mark === '*', target, upstream },
      ],
    ),
  );
}

/** `head` is null before the first commit, and `branch` on a detached HEAD. Only those two need more calls to git. */
export function readHead(git: Git, branches = listBranches(git)): { head: string | null; branch: string | null } {
  for (const [ref, { commit, isCheckedOut }] of branches) {
    if (isCheckedOut) return { head: commit, branch: ref.replace(/^refs\/heads\//, '') };
  }
  return { head: resolveCommit(git, 'HEAD'), branch: currentBranch(git) };
}

/** `main`, for `refs/heads/main` or `refs/remotes/origin/main`. */
export function branchName(ref: string): string {
  return ref.replace(/^refs\/(?:heads|remotes\/[^/]+)\//, '');
}

export function hasUsualName(name: string): boolean {
  return USUAL_NAMES.includes(name);
}

/** Whether work is merged into a branch of this name, as opposed to its being work that awaits a review. */
export function isLongLived(name: string): boolean {
  return hasUsualName(name) || /^releases?(?:$|[/-])/.test(name);
}

/** The full name of a branch. A remote's copy comes first, since the local one may hold commits that nobody has seen. */
export function findBranch(branches: Branches, name: string): string | null {
  const candidates = [...onRemotes(branches, name), `refs/remotes/${name}`, `refs/heads/${name}`];
  return candidates.find((ref) => branches.has(ref)) ?? null;
}

/** The full name of the remote's default branch, else of the local one. */
export function findDefaultBranch(git: Git, branches: Branches): string | null {
  const findAny = (refs: string[]): string | undefined => refs.find((ref) => branches.has(ref));
  const stated = findAny(onRemotes(branches, 'HEAD').map((ref) => branches.get(ref)?.target ?? ''));
  if (stated) return stated;
  const findOnRemotes = (names: string[]): string | undefined =>
    findAny(names.flatMap((name) => onRemotes(branches, name)));
  const findLocal = (names: string[]): string | undefined => findAny(names.map((name) => `refs/heads/${name}`));
  const hasRemotes = [...branches.keys()].some((ref) => ref.startsWith('refs/remotes/'));
  const usual = hasRemotes ? findOnRemotes(USUAL_NAMES) : findLocal(USUAL_NAMES);
  if (usual) return usual;
  const configured = gitAnswer(git, ['config', 'init.defaultBranch']) ?? 'main';
  return findOnRemotes([configured]) ?? findLocal([...USUAL_NAMES, configured]) ?? null;
}

/** The configured `base`, else the default branch. */
export function findTeamBranch(store: Store, branches = listBranches(store)): string | null {
  return (store.team?.base && findBranch(branches, store.team.base)) || findDefaultBranch(store, branches);
}

/** The branch that a pull request is to be merged into, as CI gives it. */
export function readPullTarget({ env }: Git): string | undefined {
  return env.GITHUB_BASE_REF || env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || undefined;
}

/** Git shortens the name only as far as no tag or other branch shadows it. */
export function shortenRef(git: Git, ref: string): string {
  return gitText(git, ['rev-parse', '--abbrev-ref=strict', ref]);
}

/** The full name of the ref that `name` means. Null if it is no ref. */
export function resolveRefName(git: Git, name: string): string | null {
  const output = gitAnswer(git, ['rev-parse', '--symbolic-full-name', '--verify', '--quiet', '--end-of-options', name]);
  return output || null;
}

/** The repository's branch, if it has just one and knows of none on a remote. That is its trunk, whatever its name. */
export function onlyBranch(git: Git): string | null {
  const [ref, ...others] = listBranches(git).keys();
  return ref?.startsWith('refs/heads/') && others.length === 0 ? shortenRef(git, ref) : null;
}

function onRemotes(branches: Branches, name: string): string[] {
  const remotes = [...branches.keys()].flatMap((ref) => /^refs\/remotes\/([^/]+)/.exec(ref)?.[1] ?? []);
  return [...new Set(['origin', ...remotes])].map((remote) => `refs/remotes/${remote}/${name}`);
}
