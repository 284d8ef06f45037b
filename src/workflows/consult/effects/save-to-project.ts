import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { unescape as unescapeUrl } from 'node:querystring';
import { addVerdict, openCase, record } from '../../../cases/record.js';
import { GainsayError } from '../../../core/errors.js';
import { isMarkdown } from '../../../core/markdown.js';
import { subjectPlace } from '../../../core/subject.js';
import { masksAsWords } from '../../../credentials/restore.js';
import { keep } from '../../../ledger/kept.js';
import { viewLedger } from '../../../ledger/view.js';
import { saveFile } from '../../../ledger/whole-file.js';
import { makeDocument, readDocument } from '../../../subjects/document/read-document.js';
import { readStanding } from '../../../verdicts/read-standing.js';
import { isInside, projectRoot, readTextFile, realPath, storedPath, writeOrExplain } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { RunContext } from '../../runner/driver.js';
import { namedReferences, pathInReferences, renameReferences } from '../flow/references.js';
import { consultationFolder, fileIn } from './folder.js';
import { relativePath } from './original-plan.js';
import { findPlanCase } from './plan-case.js';

export interface SavedPlan {
  path: string;
  /** Null outside a repository. */
  case: string | null;
  gateOpen: boolean;
}

/** Writes a finished plan into the project at `typed`, which is absolute, and moves the plan's case to that file. */
export async function saveToProject(
  context: Pick<RunContext, 'workspace' | 'run' | 'config'>,
  plan: string,
  typed: string,
): Promise<SavedPlan> {
  const path = realPath(typed);
  const root = projectRoot(context.workspace);
  if (!isMarkdown(path) || !isInside(realPath(root), path) || /[\\/]\.git[\\/]/i.test(path)) {
    throw new GainsayError('usage', `--save takes a Markdown file inside ${root}, and ${typed} is not one.`);
  }
  const { workspace, document, target, kase, history } = findPlanCase(context, plan);
  const { text, copies } = relocate(context.workspace, plan, path);
  const { subject } = makeDocument(storedPath(workspace, path), text);

  // Only the same text, or an earlier revision that was saved from this consultation, may be overwritten.
  const saved = kase.events.flatMap((event) => (event.type === 'case.moved' ? event.subject.digest : []));
  const present = existsSync(path) ? readDocument(workspace, viewLedger(workspace.store), path).subject.digest : null;
  const taken =
    present !== null && ![subject.digest, ...saved].includes(present)
      ? path
      : [...copies].find(([file, copy]) => existsSync(file) && readTextFile(file) !== copy)?.[0];
  if (taken) throw new GainsayError('file-exists', `${taken} exists, and was left as it is. Choose another name.`);
  for (const [file, copy] of copies) writeOrExplain(file, () => saveFile(file, copy));
  if (present !== subject.digest) writeOrExplain(path, () => saveFile(path, text));
  if (!workspace.repo) return { path, case: null, gateOpen: false };

  const isApproved = (await readStanding(workspace, context.config, document.subject, history)).state === 'approved';
  const approval =
    isApproved && kase.verdicts.findLast((one) => one.verdict === 'approved' && one.subject?.digest === history.digest);
  keep(workspace.store, 'revisions', text);
  const label = await record(workspace, (transaction) => {
    const draft = openCase(transaction, target);
    const isMoved = draft.kase.subject?.digest === subject.digest && draft.kase.place === subjectPlace(subject);
    if (isMoved) return draft.kase.label;
    draft.add({ type: 'case.moved', subject });
    // Only the paths of references differ from what was approved, so the approval goes with the plan.
    if (approval && subject.digest !== history.digest) {
      const { verdict, source, message, id } = approval;
      addVerdict(workspace, transaction, draft, { verdict, subject, source, message, carries: id });
    }
    return draft.kase.label;
  });
  const { state } = await readStanding(workspace, context.config, subject);
  return { path, case: label, gateOpen: state === 'approved' };
}

/** The plan with references that work from `path`. One that is no file of the project is copied beside the plan. */
function relocate(workspace: Workspace, plan: string, path: string): { text: string; copies: Map<string, string> } {
  const [root, folder] = [projectRoot(workspace), consultationFolder(workspace)];
  const references = new Set(namedReferences(plan));
  const copies = new Map<string, string>();
  const text = renameReferences(masksAsWords(plan), (name, { isLink }) => {
    const inProject = references.has(name) ? pathInReferences(name) : null;
    if (inProject === null) return name;
    let file = resolve(root, unescapeUrl(inProject));
    if (!existsSync(file)) {
      file = join(path.replace(/\.\w+$/, '.references'), inProject);
      copies.set(file, readTextFile(fileIn(folder, name)));
    }
    // A link is followed from the plan's folder. Any other path is read from the project's root.
    return isLink ? relativePath(dirname(path), file).replaceAll(' ', '%20') : relativePath(root, file);
  });
  return { text, copies };
}
