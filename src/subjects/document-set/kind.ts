import { posix } from 'node:path';
import { type DocumentSetSubject, listDocuments, listFiles, type Subject, subjectPlace } from '../../core/subject.js';
import { counted } from '../../core/text.js';
import { typedPath } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { nameAfterPath } from '../document/kind.js';
import type { Edits, SubjectKind } from '../material.js';
import { findOpenSpecChange } from '../rules/openspec.js';
import { readCurrentPlan, retainPlan } from './current-plan.js';

/** Several documents that are judged together: a folder, or a list of files. */
export const documentSetKind: SubjectKind<DocumentSetSubject> = {
  read({ workspace, view }, selector, use) {
    const plan = readCurrentPlan(workspace, view, selector);
    return use({
      subject: plan.subject,
      retain: () => retainPlan(workspace, plan),
      compareWith: async (earlier) => compareSets(earlier, plan.subject),
    });
  },
  select: (workspace, subject) =>
    subject.form === 'folder'
      ? { file: typedPath(workspace, subject.path) || '.' }
      : { files: listTypedFiles(workspace, subject) },
  describe: (workspace, subject) =>
    subject.form === 'folder'
      ? `${counted(subject.files.length, 'file')} in ${typedPath(workspace, subject.path) || '.'}`
      : listTypedFiles(workspace, subject).join(', '),
  nameCase(workspace, { path, form, files }) {
    const names = form === 'list' ? files.slice(0, 3).map((file) => posix.parse(file.path).name) : [];
    // The extension keeps the end of a name such as `v1.2` from being taken for one.
    return nameAfterPath(workspace, `${posix.join(path, names.join('-'))}.md`);
  },
  continues(_, earlier, now) {
    const paths = new Set(listFiles(now));
    return subjectPlace(earlier) === subjectPlace(now) || listFiles(earlier).some((path) => paths.has(path));
  },
  chooseFeedbackFile({ path, form, files: [first] }) {
    const folder = findOpenSpecChange(path) ?? (form === 'folder' ? path : findOpenSpecChange(first?.path ?? ''));
    // At the repository's root, `review.md` would be taken for the project's rules.
    const file =
      folder === null || folder === '.'
        ? `${first?.path.replace(/\.\w+$/, '')}.review.md`
        : posix.join(folder, 'review.md');
    return { path: file, shape: 'review-file' };
  },
  loadMaterialReader: () => import('../document/material.js'),
};

function listTypedFiles(workspace: Workspace, { files }: DocumentSetSubject): string[] {
  return files.map(({ path }) => typedPath(workspace, path));
}

function compareSets(earlier: Subject, now: Subject): Edits {
  const [before, after] = [earlier, now].map(
    (one) => new Map(listDocuments(one).map(({ path, digest }) => [path, digest])),
  );
  const paths = new Set([...listFiles(earlier), ...listFiles(now)]);
  const changed = [...paths].filter((path) => before?.get(path) !== after?.get(path)).sort();
  return { changed, summary: counted(changed.length, 'file differs', 'files differ') };
}
