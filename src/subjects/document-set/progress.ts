import {
  type DocumentSubject,
  documentDigest,
  hasDocument,
  listDocuments,
  listIndexedPlaces,
  type Subject,
  sharesContent,
} from '../../core/subject.js';
import type { LedgerView } from '../../ledger/view.js';
import type { Document } from '../document/read-document.js';
import { clearBoxes } from '../rules/boxes.js';
import type { Plan } from './read-plan.js';

/**
 * If the plan is an approved revision with more tasks ticked and no other edit, gives that revision, so that its approval
 * stands. Content that the ledger has seen exactly keeps its own record, and so does a ticked file that was rejected.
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
    if (!approved) continue;
    const ticked = listDocuments(plan.subject).filter((file) => !hasDocument(approved.subject, file));
    return ticked.some((file) => wasRejectedElsewhere(view, plan, file)) ? plan : approved;
  }
  return plan;
}

/** Whether this very text was rejected, alone or in a set, other than in another revision of the plan. */
function wasRejectedElsewhere(view: LedgerView, plan: Plan, file: DocumentSubject): boolean {
  return [...view.indexed(`digest:${file.digest}`), ...view.indexed(`place:member:${file.path}`)]
    .flatMap(({ verdicts }) => verdicts)
    .some(
      ({ verdict, subject }) =>
        verdict === 'rejected' && subject && hasDocument(subject, file) && sharesContent(subject, plan.subject),
    );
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
