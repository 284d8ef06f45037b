import { GainsayError } from '../../core/errors.js';
import { isSecretNameIfUntracked } from '../../credentials/credential-files.js';
import { isKeyFile } from '../../credentials/private-keys.js';
import type { LedgerView } from '../../ledger/view.js';
import type { Workspace } from '../../workspace/workspace.js';
import { type Document, readDocument } from './read-document.js';

/** Reads a document that will be sent to a model, and refuses one that is a secret. */
export function readShareable(workspace: Workspace, view: LedgerView, file: string): Document {
  const document = readDocument(workspace, view, file);
  if (isSecretNameIfUntracked(document.subject.path) || isKeyFile(document.text)) {
    throw new GainsayError(
      'secret',
      `${file} looks like a secret or is a private key, so it is not sent to reviewers.`,
    );
  }
  return document;
}
