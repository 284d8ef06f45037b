import { GainsayError } from '../core/errors.js';
import { shellWord } from '../core/text.js';
import { withPrivateObjects } from '../git/trees.js';
import type { Checkout } from '../git/work-tree.js';
import type { Workspace } from '../workspace/workspace.js';
import type { ChangeSelector } from './change/read-change.js';

/** A file, or with none a git change: by default all that differs from the merge base. */
export interface Selector extends ChangeSelector {
  file?: string | undefined;
}

export function isSelected({ file, staged, base, commit }: Selector): boolean {
  return Boolean(staged) || [file, base, commit].some((given) => given !== undefined);
}

/** The repository with a temporary folder. Unless `lasting`, nothing is written to it. */
export function openCheckout({ repo, cwd }: Workspace, scratch: string, lasting: boolean): Checkout {
  if (!repo) {
    throw new GainsayError(
      'not-a-repository',
      `${cwd} is not in a git repository, so there is no change. Name a file.`,
    );
  }
  return lasting ? { ...repo, scratch } : withPrivateObjects({ ...repo, scratch });
}

/** A selector as words of a command line. */
export function selectorWords({ file, staged, base, commit, pr }: Selector & { pr?: number | undefined }): string[] {
  if (pr !== undefined) return ['--pr', `${pr}`];
  const path = file?.startsWith('-') ? `./${file}` : file;
  return [
    path,
    staged && '--staged',
    ...(commit ? ['--commit', commit.replace(/^refs\/heads\//, '')] : []),
    ...(base ? ['--base', base] : []),
  ].flatMap((word) => (word ? shellWord(word) : []));
}
