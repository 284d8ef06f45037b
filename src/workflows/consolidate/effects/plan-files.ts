import { existsSync, lstatSync, rmSync, statSync } from 'node:fs';
import { record } from '../../../cases/record.js';
import { GainsayError } from '../../../core/errors.js';
import { isMarkdown } from '../../../core/markdown.js';
import { sha256, shellWord } from '../../../core/text.js';
import { maskCredentials } from '../../../credentials/mask.js';
import { prepareForUserFile } from '../../../credentials/restore.js';
import { type Marked, withoutSections } from '../../../formats/feedback/markers.js';
import { putSectionsBack } from '../../../formats/feedback/put-back.js';
import { SIDECAR_SUFFIX } from '../../../formats/flywheel/session.js';
import { viewLedger } from '../../../ledger/view.js';
import { replaceFile } from '../../../ledger/whole-file.js';
import { sectionsIn, wholeFileDigest } from '../../../subjects/own-output.js';
import { absolutePath, readTextFile, typedPath, writeOrExplain } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';
import type { RunContext } from '../../runner/driver.js';
import { type ConsolidateInput, type Refinement, readInput, type SavedFile } from '../flow/contract.js';
import { containsRefinement, isRefinedFrom, isSameText, isUntouchedByOthers } from '../flow/earlier-refinement.js';
import { chooseNotesFile } from '../flow/markdown/notes.js';

/* Reading, backing up and writing a plan's files. A run holds each with its credentials masked and no feedback section. */

interface FileOnDisk {
  saved: string;
  sections: Marked[];
  /** `saved` without those sections. */
  content: string;
}

function readFromDisk(workspace: Workspace, stored: string): FileOnDisk | null {
  const path = absolutePath(workspace, stored);
  if (!existsSync(path)) return null;
  const saved = readTextFile(path, typedPath(workspace, stored));
  const sections = isMarkdown(stored) ? sectionsIn(viewLedger(workspace.store), saved).ours : [];
  return { saved, sections, content: withoutSections(saved, sections) };
}

/** The file's text as a run holds it, or null if it is gone. */
export function readForRun(workspace: Workspace, stored: string): string | null {
  const file = readFromDisk(workspace, stored);
  return file && maskCredentials(file.content);
}

/** Refuses to go on with a plan that someone else has changed. Returns its files as they are now. */
export function refuseIfChanged({ workspace, kase, run }: RunContext, refinement?: Refinement): SavedFile[] {
  const input = readInput(run);
  const texts = input.files.map(({ path }) => readForRun(workspace, path));
  const files = input.files.map(({ path }, at) => ({ path, text: texts[at] ?? '' }));
  const isOurs =
    refinement && (isUntouchedByOthers(files, input, refinement) || containsRefinement(files, input, refinement));
  const at = input.files.findIndex(
    ({ text }, at) => text !== texts[at] && !isSameText(files[at], refinement?.files[at]),
  );
  if (at < 0 || (isOurs && !texts.includes(null))) return files;
  throw new GainsayError(
    'spec-changed',
    `${typedPath(workspace, files[at]?.path ?? '')} was ${texts[at] === null ? 'deleted' : 'edited'} during consolidation, so nothing was written. ` +
      `Undo that and run "gainsay next ${shellWord(kase.label)}", or run "gainsay consolidate" again to start from the plan as it is now.`,
  );
}

export async function backUp(files: SavedFile[], context: RunContext): Promise<void> {
  const { workspace, kase, run } = context;
  const { format } = readInput(run);
  if (format === 'markdown' && files.length > 0) refuseIfChanged(context);
  for (const file of files) {
    const path = file.path + SIDECAR_SUFFIX;
    // A link could lead anywhere, so it is replaced and not followed.
    if (lstatSync(absolutePath(workspace, path), { throwIfNoEntry: false })?.isSymbolicLink()) {
      rmSync(absolutePath(workspace, path));
    }
    const old = readForRun(workspace, path);
    if (old !== null && format === 'task-spec' && isRefinedFrom(file, { path, text: old })) continue;
    const text = readFromDisk(workspace, file.path)?.saved ?? file.text;
    await record(workspace, (transaction) => {
      const draft = transaction.draft(kase);
      if (old !== null && old !== maskCredentials(text))
        draft.add({ type: 'file.consumed', digest: sha256(old), text: old });
      // A file that the ledger knows as Gainsay's own output is no part of a change under review.
      draft.add({ type: 'output.rendered', digests: [wholeFileDigest(path, text)] });
    });
    save(context, { path, text }, file.path);
  }
}

export function writePlan(context: RunContext, input: ConsolidateInput, refinement: Refinement): void {
  const now = refuseIfChanged(context, refinement);
  if (containsRefinement(now, input, refinement)) return;
  // The recorded lines are how a later run knows that the work is done, so their file is written last.
  const last = input.format === 'markdown' ? chooseNotesFile(refinement.files) : null;
  const writes = refinement.files
    .filter((file, at) => !isSameText(file, now[at]))
    .sort((a, b) => Number(a === last) - Number(b === last))
    .map(({ path, text }) => {
      const { saved, sections, content } = readFromDisk(context.workspace, path) as FileOnDisk;
      return { path, text: putSectionsBack(prepareForUserFile(text, content), saved, sections) };
    });
  for (const file of writes) save(context, file, file.path);
}

/** Writes a file with the permissions of `original`. */
function save({ workspace, kase }: RunContext, { path, text }: SavedFile, original: string): void {
  const write = (): void =>
    replaceFile(absolutePath(workspace, path), text, { mode: statSync(absolutePath(workspace, original)).mode });
  writeOrExplain(typedPath(workspace, path), write, `Mend that and run "gainsay next ${shellWord(kase.label)}".`);
}
