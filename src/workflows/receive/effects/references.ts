import type { Round } from '../../../core/case.js';
import { GainsayError } from '../../../core/errors.js';
import { viewLedger } from '../../../ledger/view.js';
import { type Document, readDocument } from '../../../subjects/document/read-document.js';
import { absolutePath } from '../../../workspace/files.js';
import type { Workspace } from '../../../workspace/workspace.js';

/** Those of a round's references that are here as its reviewers read them. A synced path alone vouches for no file. */
export function referencesIn(workspace: Workspace, references: Round['references']): Document[] {
  return references.flatMap(({ path, digest }) => {
    try {
      const document = readDocument(workspace, viewLedger(workspace.store), absolutePath(workspace, path));
      return document.subject.digest === digest ? document : [];
    } catch (error) {
      if (error instanceof GainsayError) return [];
      throw error;
    }
  });
}
