import { GainsayError } from '../core/errors.js';
import { type Git, gitAnswer, gitText } from './git.js';
import { resolveCommit } from './repository.js';

export interface Base {
  /** Null where there is no earlier commit. */
  commit: string | null;
  name: string;
}

const USUAL_NAMES = ['main', 'master', 'trunk', 'develop'];

export function requireCommit(git: Git, revision: string): string {
  const commit = resolveCommit(git, revision);
  if (commit) return commit;
  throw new GainsayError('unknown-ref', `"${revision}" is no commit in this repository. Check the name, or fetch it.`);
}

/** Where `head` left `name`. */
export function mergeBase(git: Git, name: string, head: string | null): Base {
  const other = requireCommit(git, name);
  const commit = head && gitAnswer(git, ['merge-base', other, head]);
  if (commit) return { commit, name };
  const cure = isShallow(git) ? 'This clone is shallow: run "git fetch --unshallow".' : 'Name another with --base.';
  throw new GainsayError('no-merge-base', `The change shares no history with ${name}. ${cure}`);
}

export function parentBase(git: Git, commit: string): Base {
  const parent = resolveCommit(git, `${commit}^`);
  // A shallow clone hides the parents that the commit itself still names.
  if (!parent && /^tree \w+\nparent /.test(gitText(git, ['cat-file', 'commit', commit]))) {
    throw new GainsayError(
      'no-merge-base',
      `This shallow clone lacks the commit's parent. Run "git fetch --deepen 1".`,
    );
  }
  return { commit: parent, name: 'its parent' };
}

/** The pull request's target, else the remote's default branch, else the local one. Null if there is none. */
export function defaultBranch(git: Git, target: string | undefined): string | null {
  const listed = gitText(git, ['for-each-ref', '--format=%(refname) %(symref)', 'refs/remotes', 'refs/heads']);
  const refs = new Map(listed.split('\n').map((line) => line.split(' ') as [string, string]));
  const remotes = new Set([
    'origin',
    ...[...refs.keys()].flatMap((ref) => /^refs\/remotes\/([^/]+)/.exec(ref)?.[1] ?? []),
  ]);
  const onRemotes = (name: string): string[] => [...remotes].map((remote) => `refs/remotes/${remote}/${name}`);
  const names = [...USUAL_NAMES, gitAnswer(git, ['config', 'init.defaultBranch']) ?? 'main'];
  const candidates = target
    ? [...onRemotes(target), `refs/heads/${target}`]
    : [
        ...onRemotes('HEAD').map((ref) => refs.get(ref) ?? ''),
        ...names.flatMap(onRemotes),
        ...names.map((name) => `refs/heads/${name}`),
      ];
  const found = candidates.find((ref) => ref !== '' && refs.has(ref));
  if (target && !found) {
    throw new GainsayError(
      'unknown-ref',
      `The pull request's target, ${target}, is not here. Fetch it, or give --base.`,
    );
  }
  // Git shortens the name only as far as no tag or other branch shadows it.
  return found ? gitText(git, ['rev-parse', '--abbrev-ref=strict', found]) : null;
}

/** The repository's branch, if it has just one and knows of none on a remote. That is its trunk, whatever its name. */
export function onlyBranch(git: Git): string | null {
  const refs = gitText(git, ['for-each-ref', '--count=2', '--format=%(refname)', 'refs/heads', 'refs/remotes']);
  return /^refs\/heads\/[^\n]+$/.test(refs) ? gitText(git, ['rev-parse', '--abbrev-ref=strict', refs]) : null;
}

function isShallow(git: Git): boolean {
  return gitAnswer(git, ['rev-parse', '--is-shallow-repository']) === 'true';
}
