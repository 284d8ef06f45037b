import type { Case, Round } from '../../../core/case.js';
import { GainsayError, orNull } from '../../../core/errors.js';
import { viewLedger } from '../../../ledger/view.js';
import { readReferences, roundToRemember, wasTypedHere } from '../../../review/prepare/references.js';
import { type Document, readDocument } from '../../../subjects/document/read-document.js';
import { absolutePath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';

/** What the author may cite: the review's own references, and the plan that the case is held to. */
export function listReferences(workspace: Workspace, kase: Case, own: Round['references']): Round['references'] {
  const documents = [...referencesIn(workspace, own), ...readRememberedPlan(workspace, kase)];
  return [...new Map(documents.map(({ subject: { path, digest } }) => [path, { path, digest }])).values()];
}

/** Ticks change a plan between rounds, so one that was named on this machine is read as it is now. */
function readRememberedPlan(workspace: Workspace, kase: Case): Document[] {
  const { paths = [], files = [] } = roundToRemember(workspace, kase)?.against ?? {};
  if (!paths.every((path) => wasTypedHere(workspace, kase, path))) return referencesIn(workspace, files);
  try {
    const named = paths.map((path) => absolutePath(workspace, path));
    return readReferences(workspace, viewLedger(workspace.store), named);
  } catch (error) {
    if (!(error instanceof GainsayError)) throw error;
    workspace.warn(`The plan of the last round is left out. ${error.message}`);
    return [];
  }
}

/** Those of a round's references that are here as its reviewers read them. A synced path alone vouches for no file. */
export function referencesIn(workspace: Workspace, references: Round['references']): Document[] {
  return references.flatMap(({ path, digest }) => {
    const document = orNull(() => readDocument(workspace, viewLedger(workspace.store), absolutePath(workspace, path)));
    return document?.subject.digest === digest ? document : [];
  });
}
