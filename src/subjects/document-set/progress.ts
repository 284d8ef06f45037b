import {
  type DocumentSubject,
  documentDigest,
  listDocuments,
  listIndexedPlaces,
  type Subject,
} from '../../core/subject.js';
import type { LedgerView } from '../../ledger/view.js';
import type { Document } from '../document/read-document.js';
import { clearBoxes } from '../rules/boxes.js';
import type { Plan } from './read-plan.js';

/**
 * If the plan is an approved revision with more tasks ticked and no other edit, gives that revision, so that its approval
 * stands. Content that the ledger has seen exactly keeps its own record.
 */
export function withoutProgress(view: LedgerView, plan: Plan): Plan {
  const hasTick = plan.documents.some(({ text }) => /\[[xX-]\]/.test(text));
  if (!hasTick || view.indexed(`digest:${plan.subject.digest}`).length > 0) return plan;
  const approvals = listIndexedPlaces(plan.subject)
    // Any set with the same files is listed under the first of them.
    .slice(0, 2)
    .flatMap((place) => view.indexed(`place:${place}`))
    // An unsigned one could pair the digest of a signed approval with files of its own.
    .flatMap(({ verdicts }) => verdicts.filter(({ verdict, unsigned }) => verdict === 'approved' && !unsigned))
    .sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
  for (const { subject } of approvals) {
    const approved = subject && revertToApproved(plan, subject);
    if (approved) return approved;
  }
  return plan;
}

function revertToApproved(plan: Plan, approved: Subject): Plan | null {
  const files = listDocuments(approved);
  if (approved.kind !== plan.subject.kind || files.length !== plan.documents.length) return null;
  const documents = plan.documents.flatMap((document, at) => revertTicks(document, files[at]) ?? []);
  if (documents.length < files.length) return null;
  const subject = approved.kind === 'documents' ? { ...plan.subject, digest: approved.digest, files } : approved;
  return { ...plan, subject, documents };
}

function revertTicks(document: Document, approved: DocumentSubject | undefined): Document | null {
  if (approved?.path !== document.subject.path) return null;
  const clear = (text: string): string => clearBoxes(approved.path, text, approved.open_boxes ?? []);
  const text = clear(document.text);
  if (documentDigest(text) !== approved.digest) return null;
  return { ...document, subject: approved, text, numbered: clear(document.numbered) };
}
