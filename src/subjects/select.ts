import { GainsayError } from '../core/errors.js';
import { shellWord } from '../core/text.js';
import { withPrivateObjects } from '../git/trees.js';
import type { Checkout } from '../git/work-tree.js';
import type { Workspace } from '../workspace/workspace.js';
import type { ChangeSelector } from './change/read-change.js';

/** Files or folders, or with none a git change: by default all that differs from the merge base. */
export interface Selector extends ChangeSelector {
  /** One file or folder. */
  file?: string | undefined;
  /** Several, which are then one subject. */
  files?: string[] | undefined;
}

export function listNamedPaths({ file, files = [] }: Selector): string[] {
  return file === undefined ? files : [file, ...files];
}

export function isSelected(selector: Selector): boolean {
  return listNamedPaths(selector).length > 0 || hasChangeFlag(selector);
}

export function hasChangeFlag({ staged, base, commit }: Selector): boolean {
  return Boolean(staged) || base !== undefined || commit !== undefined;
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
export function selectorWords(selector: Selector & { pr?: number | undefined }): string[] {
  const { staged, base, commit, pr } = selector;
  if (pr !== undefined) return ['--pr', `${pr}`];
  return [
    ...listNamedPaths(selector).map((path) => (path.startsWith('-') ? `./${path}` : path)),
    staged && '--staged',
    ...(commit ? ['--commit', commit.replace(/^refs\/heads\//, '')] : []),
    ...(base ? ['--base', base] : []),
  ].flatMap((word) => (word ? shellWord(word) : []));
}
