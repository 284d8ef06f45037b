import { GainsayError } from '../../core/errors.js';
import { isSecretNameIfUntracked } from '../../credentials/credential-files.js';
import { isKeyFile } from '../../credentials/private-keys.js';
import { typedPath } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Document } from './read-document.js';

/** Refuses a document that must not go to a model. */
export function refuseSecrets(workspace: Workspace, documents: Document[]): void {
  const secret = documents.find(({ subject, text }) => isSecretNameIfUntracked(subject.path) || isKeyFile(text));
  if (!secret) return;
  const name = typedPath(workspace, secret.subject.path);
  throw new GainsayError('secret', `${name} looks like a secret or is a private key, so it is not sent to reviewers.`);
}

/** For a blind round, whose reviewers must see nothing of earlier ones. */
export function refuseEditedFeedback(texts: { hasEditedSection: boolean }[]): void {
  if (!texts.some(({ hasEditedSection }) => hasEditedSection)) return;
  throw new GainsayError(
    'edited-feedback',
    'A feedback section has been edited, or comes from a ledger that is not here, and a blind reviewer must not see it. ' +
      'Move any text of yours out of its markers and delete it, or run "gainsay sync".',
  );
}
