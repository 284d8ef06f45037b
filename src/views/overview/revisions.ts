import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import type { Subject } from '../../core/subject.js';
import { kindFor, loadReopener, selectorFor } from '../../subjects/kinds.js';
import type { KeptMaterial } from '../../subjects/material.js';
import type { LeftOut } from '../../subjects/rules/left-out.js';
import type { Snapshot } from '../../subjects/rules/snapshot.js';
import type { OpenLedger } from './cached-ledger.js';

/** One state of a case's subject. Content that comes back after an edit is a new revision. */
export interface Revision {
  number: number;
  subject: Subject;
  /** The rounds that reviewed it. */
  rounds: { id: string; label: string }[];
  /** The events that name it: its rounds and its verdicts. */
  events: { id: string; clock: number }[];
}

/** A revision's bytes, as its reviewers could read them. */
export interface RevisionContent {
  snapshot: Snapshot;
  /** For a change: git's patch for each file, and the files that reviewers were not shown. */
  patches: { path: string; text: string }[];
  leftOut: LeftOut[];
  /** The new path of each renamed file, by its old one. */
  renames: Map<string, string>;
}

export interface Absent {
  kind: 'absent';
  why: string;
}

export type RevisionReader = (revision: Revision) => RevisionContent | Absent;

export function listRevisions({ events, rounds }: Case): Revision[] {
  const revisions: Revision[] = [];
  for (const event of events) {
    const subject = (event.type === 'round.started' || event.type === 'verdict.recorded') && event.subject;
    if (!subject) continue;
    // A round that closes late gives its verdict on the revision that it reviewed.
    const source = event.type === 'verdict.recorded' && !event.carries && event.source.kind === 'round' && event.source;
    const reviewed = source && revisions.find((one) => one.rounds.some(({ id }) => id === source.round));
    let revision = reviewed || revisions.at(-1);
    if (revision?.subject.digest !== subject.digest) {
      revision = { number: revisions.length + 1, subject, rounds: [], events: [] };
      revisions.push(revision);
    }
    revision.subject = subject;
    revision.events.push({ id: event.id, clock: event.clock });
    revision.rounds.push(...rounds.filter(({ id }) => id === event.id).map(({ id, label }) => ({ id, label })));
  }
  return revisions;
}

/**
 * Opens each content once. A revision that was reviewed elsewhere is read from the checkout, if that has the same
 * digest. What the reader gives can be used only while `scratch` lasts.
 */
export async function makeRevisionReader(
  ledger: OpenLedger,
  scratch: string,
  latest: Subject,
): Promise<RevisionReader> {
  const { workspace, view } = ledger;
  const reopen = await loadReopener(workspace, scratch);
  const { readMaterial } = await kindFor(latest).loadMaterialReader();
  let checkedOut: (KeptMaterial & { subject: Subject }) | null | undefined;
  const readCheckout = (): typeof checkedOut => {
    try {
      return readMaterial({ workspace, view, scratch, lasting: false }, selectorFor(workspace, latest));
    } catch (error) {
      if (error instanceof GainsayError) return null;
      throw error;
    }
  };
  const findMaterial = (subject: Subject): KeptMaterial | null => {
    const kept = reopen(subject);
    if (kept) return kept;
    if (checkedOut === undefined) checkedOut = readCheckout();
    return checkedOut?.subject.digest === subject.digest ? checkedOut : null;
  };
  const opened = new Map<number, RevisionContent | Absent>();
  return (revision) => {
    const result = opened.get(revision.number) ?? openRevision(findMaterial, revision);
    opened.set(revision.number, result);
    return result;
  };
}

/** What is kept from reviewers, such as a likely secret, is kept from the page too. */
function openRevision(
  findMaterial: (subject: Subject) => KeptMaterial | null,
  { number, subject }: Revision,
): RevisionContent | Absent {
  try {
    const material = findMaterial(subject);
    if (!material) {
      const why = `The content of revision ${number} is not on this machine. The ledger holds only its digest: check out what was reviewed to see it here.`;
      return { kind: 'absent', why };
    }
    const { snapshot, pieces, leftOut, renames = new Map() } = material;
    const hidden = new Set(leftOut.map(({ path }) => path));
    return { snapshot, leftOut, renames, patches: pieces.filter(({ path }) => !hidden.has(path)) };
  } catch (error) {
    if (!(error instanceof GainsayError)) throw error;
    return { kind: 'absent', why: `Revision ${number} cannot be shown. ${error.message}` };
  }
}
