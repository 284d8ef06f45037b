import { posix } from 'node:path';
import { isMarkdown } from '../../core/markdown.js';
import type { DocumentSubject, Subject } from '../../core/subject.js';
import { counted, slugify } from '../../core/text.js';
import { findSessionName } from '../../formats/flywheel/session.js';
import { readKept } from '../../ledger/kept.js';
import { typedPath } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { readCurrentPlan, retainPlan } from '../document-set/current-plan.js';
import type { Edits, SubjectKind } from '../material.js';
import { findOpenSpecChange, isCanonicalSpec } from '../rules/openspec.js';

/** One text file. A task spec is such a file with a prompt and checks of its own. */
export const documentKind: SubjectKind<DocumentSubject> = {
  read({ workspace, view }, selector, use) {
    const plan = readCurrentPlan(workspace, view, selector);
    return use({
      subject: plan.subject,
      retain: () => retainPlan(workspace, plan),
      compareWith: (earlier) => compareTexts(workspace, earlier, plan.documents[0]?.text ?? ''),
    });
  },
  select: (workspace, { path }) => ({ file: typedPath(workspace, path) }),
  describe: (workspace, { path }) => typedPath(workspace, path),
  nameCase: (workspace, { path }) => slugify(findSessionName(path) ?? '') || nameAfterPath(workspace, path),
  continues: () => true,
  chooseFeedbackFile({ path }, shape) {
    if (!isMarkdown(path)) return null;
    const change = findOpenSpecChange(path);
    if (change) return { path: `${change}/review.md`, shape: 'review-file' };
    if (shape === 'inline' && !isCanonicalSpec(path)) return { path, shape };
    return { path: path.replace(/\.\w+$/, '.review.md'), shape: 'review-file' };
  },
  loadMaterialReader: () => import('./material.js'),
};

export function nameAfterPath(workspace: Workspace, stored: string): string {
  const path = posix.isAbsolute(stored) ? typedPath(workspace, stored) : stored;
  const { dir, name } = posix.parse(path);
  // A slug has a limited length. If the whole path does not fit, the file's name is used alone.
  const whole = posix.isAbsolute(path) ? '' : slugify(`${dir}/${name}`);
  return (whole.endsWith(slugify(name)) ? whole : slugify(name)) || 'document';
}

async function compareTexts({ store }: Workspace, earlier: Subject, text: string): Promise<Edits> {
  const before = readKept(store, 'revisions', earlier.digest);
  const changed = before === null ? [] : (await import('../rules/changed-lines.js')).changedLines(before, text);
  const summary = changed.length > 0 ? `${counted(changed.length, 'line')} added or removed` : 'its content differs';
  return { changed, summary };
}
