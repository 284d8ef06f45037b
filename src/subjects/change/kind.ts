import { type ChangeSubject, differingPaths, type Subject, versionKey } from '../../core/subject.js';
import { counted, slugify } from '../../core/text.js';
import { gitText, tryGit } from '../../git/git.js';
import { readSizes } from '../../git/objects.js';
import { isInHistory, type Store } from '../../git/repository.js';
import { pinTrees } from '../../git/trees.js';
import { withScratch } from '../../workspace/scratch.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Edits, SubjectKind } from '../material.js';
import { openCheckout } from '../select.js';
import { readChange } from './read-change.js';

/** A git change: the work tree, what is staged or a commit, against a base. */
export const changeKind: SubjectKind<ChangeSubject> = {
  read: ({ workspace, view, lasting }, selector, use) =>
    withScratch(workspace, (scratch) => {
      const checkout = openCheckout(workspace, scratch, lasting);
      const { subject } = readChange(checkout, view, selector);
      return use({
        subject,
        async retain() {
          pinTrees(workspace.store, [subject.old_tree, subject.new_tree]);
          return subject;
        },
        compareWith: async (earlier) => compareChanges(workspace, earlier, subject),
        hasNothingToSend: async (ignored) =>
          (await import('./changed-files.js')).hasNothingToSend(checkout, subject, ignored),
      });
    }),
  select: (_, subject) => ({
    staged: subject.form === 'staged' || undefined,
    base: subject.base_named ? subject.base_name : undefined,
    commit: subject.form === 'commit' ? (subject.head ?? undefined) : undefined,
  }),
  describe: describeChange,
  nameCase: (_, { branch }) => slugify(branch) || 'change',
  continues: (workspace, earlier, now) =>
    earlier.kind !== 'change' || earlier.digest === now.digest || !isOver(workspace, earlier, now),
  chooseFeedbackFile: () => null,
  loadMaterialReader: () => import('./material.js'),
};

function describeChange(workspace: Workspace, subject: ChangeSubject): string {
  const { base, head, form, base_name: name, paths } = subject;
  const range = head && head !== base ? (base ? `${base}..${head}` : head) : null;
  const commits = range ? Number(gitText(workspace.store, ['rev-list', '--count', range])) : 0;
  const held = [
    commits > 0 && (form === 'commit' && commits === 1 ? `commit ${head?.slice(0, 7)}` : counted(commits, 'commit')),
    { work: 'the work tree', staged: 'what is staged', commit: '' }[form],
  ];
  return `${counted(paths.length, 'file')} in ${held.filter(Boolean).join(' and ')}, against base ${name}${base ? ` (${base.slice(0, 7)})` : ''}`;
}

function compareChanges(workspace: Workspace, earlier: Subject, now: ChangeSubject): Edits | null {
  if (earlier.kind !== 'change' || isOver(workspace, earlier, now)) return null;
  const changed = differingPaths(earlier, now);
  const moved = earlier.base === now.base ? '' : ', and the base has moved. If that is all, a review costs no call';
  return { changed, summary: `${counted(changed.length, 'file differs', 'files differ')}${moved}` };
}

/** Whether the earlier change shares no file with this one, or has landed in its base. */
function isOver({ store }: Workspace, earlier: ChangeSubject, now: ChangeSubject): boolean {
  const starts = new Map(now.paths.map((entry) => [entry.path, versionKey(entry.old)]));
  const shared = earlier.paths.filter(({ path }) => starts.has(path));
  if (shared.length === 0) return !hasMovedFile(store, earlier, now);
  if (shared.every((entry) => starts.get(entry.path) === versionKey(entry.new))) return true;
  if (shared.every((entry) => starts.get(entry.path) === versionKey(entry.old))) return false;
  // The base has moved under these paths: by a rebase, unless it now holds the earlier work.
  const wasCommitted = earlier.head !== earlier.base || now.base === now.head;
  return wasCommitted && earlier.head !== null && now.base !== null && isInHistory(store, earlier.head, now.base);
}

/** Whether a file that the earlier change wrote is now written under another name, and the base lacks the old one. */
function hasMovedFile(store: Store, earlier: ChangeSubject, now: ChangeSubject): boolean {
  const written = new Set(now.paths.map((entry) => entry.new?.id));
  const same = earlier.paths.flatMap(({ path, new: version }) =>
    version && written.has(version.id) ? { path, id: version.id } : [],
  );
  const isInBase = (path: string): boolean =>
    now.base !== null && tryGit(store, ['cat-file', '-e', `${now.base}:${path}`]).status === 0;
  // All empty files are alike.
  return same.some(({ path, id }) => readSizes(store, [id]).get(id) !== 0 && !isInBase(path));
}
