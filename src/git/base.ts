import { GainsayError } from '../core/errors.js';
import { type Git, gitAnswer, gitText } from './git.js';
import { resolveCommit } from './repository.js';

export interface Base {
  /** Null where there is no earlier commit. */
  commit: string | null;
  name: string;
}

export function requireCommit(git: Git, revision: string): string {
  const commit = resolveCommit(git, revision);
  if (commit) return commit;
  throw new GainsayError('unknown-ref', `"${revision}" is no commit in this repository. Check the name, or fetch it.`);
}

/** Where `head` left `name`. */
export function mergeBase(git: Git, name: string, head: string | null): Base {
  const commit = head && gitAnswer(git, ['merge-base', '--end-of-options', `${name}^{commit}`, head]);
  if (commit) return { commit, name };
  requireCommit(git, name);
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

function isShallow(git: Git): boolean {
  return gitAnswer(git, ['rev-parse', '--is-shallow-repository']) === 'true';
}
