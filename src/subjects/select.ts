import { GainsayError } from '../core/errors.js';
import type { Subject } from '../core/subject.js';
import { counted, shellWord } from '../core/text.js';
import { gitText } from '../git/git.js';
import { withPrivateObjects } from '../git/trees.js';
import type { Checkout } from '../git/work-tree.js';
import type { LedgerView } from '../ledger/view.js';
import { typedPath } from '../workspace/files.js';
import { withScratch } from '../workspace/scratch.js';
import type { Workspace } from '../workspace/workspace.js';
import { type Change, type ChangeSelector, readChange } from './change.js';
import { type Document, readDocument } from './document.js';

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

export function selectedFile({ file, ...change }: Selector): string | null {
  if (file !== undefined && isSelected(change)) {
    throw new GainsayError('usage', 'Name a file, or choose a change with --staged, --base or --commit, not both.');
  }
  return file ?? null;
}

/** The subject as it is now. Nothing is written, unless `lasting` asks that a change's trees stay in the repository. */
export async function lookAt(
  workspace: Workspace,
  view: LedgerView,
  selector: Selector,
  lasting = false,
): Promise<Document | Change> {
  const file = selectedFile(selector);
  if (file !== null) return readDocument(workspace, view, file);
  return withScratch(workspace, (scratch) => readChange(openCheckout(workspace, scratch, lasting), view, selector));
}

/** What chooses this subject again. */
export function selectorFor(workspace: Workspace, subject: Subject): Selector {
  if (subject.kind !== 'change') return { file: typedPath(workspace, subject.path) };
  return {
    staged: subject.form === 'staged' || undefined,
    base: subject.base_named ? subject.base_name : undefined,
    commit: subject.form === 'commit' ? (subject.head ?? undefined) : undefined,
  };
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

/** What a subject covers, in a line. */
export function describe(workspace: Workspace, subject: Subject): string {
  if (subject.kind !== 'change') return typedPath(workspace, subject.path);
  const { base, head, form, base_name: name, paths } = subject;
  const range = head && head !== base ? (base ? `${base}..${head}` : head) : null;
  const commits = range ? Number(gitText(workspace.store, ['rev-list', '--count', range])) : 0;
  const held = [
    commits > 0 && (form === 'commit' && commits === 1 ? `commit ${head?.slice(0, 7)}` : counted(commits, 'commit')),
    { work: 'the work tree', staged: 'what is staged', commit: '' }[form],
  ];
  return `${counted(paths.length, 'file')} in ${held.filter(Boolean).join(' and ')}, against base ${name}${base ? ` (${base.slice(0, 7)})` : ''}`;
}
