import { resolve } from 'node:path';
import { GainsayError } from '../../core/errors.js';
import { type DocumentSubject, documentDigest } from '../../core/subject.js';
import { normalized } from '../../core/text.js';
import { withoutSections, withSectionsBlank } from '../../formats/feedback/markers.js';
import { isTaskSpec } from '../../formats/flywheel/recognise.js';
import type { LedgerView } from '../../ledger/view.js';
import { readTextFile, storedPath } from '../../workspace/files.js';
import type { Workspace } from '../../workspace/workspace.js';
import { sectionsIn } from '../own-output.js';

export interface Document {
  subject: DocumentSubject;
  /** Its content: LF line ends, no byte order mark, and none of Gainsay's sections. */
  text: string;
  /** The same, with each line at its number in the file. */
  numbered: string;
  /** Whether it has a feedback section that the ledger did not render, which therefore counts as content. */
  hasEditedSection: boolean;
}

export function readDocument(workspace: Workspace, view: LedgerView, typed: string): Document {
  const document = parseDocument(
    view,
    storedPath(workspace, typed),
    readTextFile(resolve(workspace.cwd, typed), typed),
  );
  if (document.text.trim() === '') throw new GainsayError('empty-subject', `${typed} is empty.`);
  return document;
}

/** A file as it was saved, with Gainsay's own sections taken out. */
export function parseDocument(view: LedgerView, path: string, content: string): Document {
  const saved = content.replace(/^\uFEFF/, '');
  const { ours, edited } = sectionsIn(view, saved);
  return {
    ...makeDocument(path, normalized(withoutSections(saved, ours))),
    numbered: normalized(withSectionsBlank(saved, ours)),
    hasEditedSection: edited.length > 0,
  };
}

/** A document that is already in hand. */
export function makeDocument(path: string, content: string): Document {
  const text = normalized(content);
  return {
    subject: { kind: isTaskSpec(path, text) ? 'task-spec' : 'document', digest: documentDigest(text), path },
    text,
    numbered: text,
    hasEditedSection: false,
  };
}
