import type { Case, Round } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { sha256 } from '../../core/text.js';
import { keep, readKept } from '../../ledger/kept.js';
import { mayBuildOn } from '../../ledger/signatures.js';
import type { LedgerView } from '../../ledger/view.js';
import { type Document, makeDocument } from '../../subjects/document/read-document.js';
import { refuseSecrets } from '../../subjects/document/refuse-to-send.js';
import { readPlan } from '../../subjects/document-set/read-plan.js';
import type { Material } from '../../subjects/material.js';
import { typedPath } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';

/** The files that the user named, and those in the folders that they named. */
export function readReferences(workspace: Workspace, view: LedgerView, named: string[]): Document[] {
  const references = named.flatMap((path) => readPlan(workspace, view, [path]).documents);
  refuseSecrets(workspace, references);
  return references;
}

/** The round whose references and focus the next one takes over. A blind round has none, and erases none. */
export function roundToRemember({ store }: Workspace, { rounds }: Case): Round | undefined {
  return rounds.findLast((round) => !round.blind && mayBuildOn(store, round));
}

/**
 * The references of the case's last round, as they are now. A ledger can come from a stranger, and must not choose a
 * file to send. So unless someone typed its name on this machine, a file is taken from what reviewers can read anyway.
 */
export function recallReferences(
  workspace: Workspace,
  view: LedgerView,
  kase: Case,
  { snapshot }: Material,
): Document[] {
  return (roundToRemember(workspace, kase)?.references ?? []).flatMap(({ path }) => {
    const typed = typedPath(workspace, path);
    if (!wasTypedHere(workspace, kase, path)) {
      const text = snapshot.read(path);
      if (text === null)
        workspace.warn(`The last round had ${typed}, which is not part of the project. To send it, give --ref again.`);
      return text === null ? [] : makeDocument(path, text);
    }
    try {
      return readReferences(workspace, view, [typed]);
    } catch (error) {
      if (!(error instanceof GainsayError)) throw error;
      workspace.warn(`The last round's reference is left out. ${error.message}`);
      return [];
    }
  });
}

/** Notes, on this machine alone, that the user chose these files for the case. */
export function noteTypedReferences({ store }: Workspace, kase: Case, references: { path: string }[]): void {
  for (const { path } of references) keep(store, 'revisions', typedMark(kase, path));
}

export function wasTypedHere({ store }: Workspace, kase: Case, path: string): boolean {
  return readKept(store, 'revisions', sha256(typedMark(kase, path))) !== null;
}

function typedMark({ id }: Case, path: string): string {
  return `\0reference ${id} ${path}`;
}
