import type { Case, Round } from '../../core/case.js';
import { GainsayError, nullIfRefused } from '../../core/errors.js';
import type { Event } from '../../core/events.js';
import { memoize } from '../../core/memoize.js';
import type { Subject } from '../../core/subject.js';
import { isRetained } from '../../ledger/kept.js';
import { kindFor, loadReopener, selectorFor } from '../../subjects/kinds.js';
import type { KeptMaterial, Material } from '../../subjects/material.js';
import type { Snapshot } from '../../subjects/rules/snapshot.js';
import type { OpenLedger } from './cached-ledger.js';

/** One state of a case's subject. Content that comes back after an edit is a new revision. */
export interface Revision {
  number: number;
  subject: Subject;
  /** The rounds that reviewed it. */
  rounds: Round[];
  /** The events that name it: its rounds and its verdicts. */
  events: Event[];
}

/** A revision's bytes, as its reviewers could read them. */
export interface RevisionContent {
  subject: Subject;
  snapshot: Snapshot;
  /** For a change: git's patch for each file, and the files that reviewers were not shown. */
  patches: { path: string; text: string }[];
  leftOut: { path: string; reason: string }[];
  /** The new path of each renamed file, by its old one. */
  renames: Map<string, string>;
}

export interface Absent {
  why: string;
}

export type RevisionReader = (revision: Revision) => RevisionContent | Absent;

/** If the event is a round's own verdict, that round's id. An approval that was carried over is no round's own. */
export function findGivingRound(event: Event): string | null {
  return event.type === 'verdict.recorded' && !event.carries && event.source.kind === 'round'
    ? event.source.round
    : null;
}

export function listRevisions({ events, rounds }: Case): Revision[] {
  const revisions: Revision[] = [];
  for (const event of events) {
    const subject = 'subject' in event && event.subject;
    if (!subject) continue;
    // A round that closes late gives its verdict on the revision that it reviewed.
    const giving = findGivingRound(event);
    const reviewed = revisions.find((one) => one.rounds.some(({ id }) => id === giving));
    let revision = reviewed ?? revisions.at(-1);
    if (revision?.subject.digest !== subject.digest) {
      revision = { number: revisions.length + 1, subject, rounds: [], events: [] };
      revisions.push(revision);
    }
    revision.subject = subject;
    revision.events.push(event);
    revision.rounds.push(...rounds.filter(({ id }) => id === event.id));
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
  revisions: Revision[],
): Promise<RevisionReader> {
  const reopen = await loadReopener(ledger.workspace, scratch);
  const missing = revisions.findLast(({ subject }) => !isRetained(ledger.workspace.store, subject));
  const checkedOut = missing && (await readCheckout(ledger, scratch, missing.subject));
  const findMaterial = (subject: Subject): KeptMaterial | null =>
    reopen(subject) ?? (checkedOut?.subject.digest === subject.digest ? checkedOut : null);
  return memoize((revision: Revision) => openRevision(findMaterial, revision));
}

/** What the checkout has in the subject's place, or null if it has nothing that can be shown. */
async function readCheckout(ledger: OpenLedger, scratch: string, subject: Subject): Promise<Material | null> {
  const { readMaterial } = await kindFor(subject).loadMaterialReader();
  const surroundings = { ...ledger, scratch, lasting: false, readIgnored: async () => [] };
  const read = async (): Promise<Material> => readMaterial(surroundings, selectorFor(ledger.workspace, subject));
  return read().catch(nullIfRefused);
}

/** What is kept from reviewers, such as a likely secret, is kept from the page too. */
function openRevision(
  findMaterial: (subject: Subject) => KeptMaterial | null,
  { number, subject, rounds }: Revision,
): RevisionContent | Absent {
  try {
    const material = findMaterial(subject);
    if (!material) {
      const why = `The content of revision ${number} is not on this machine. The ledger holds only its digest: check out what was reviewed to see it here.`;
      return { why };
    }
    const { snapshot, pieces, renames = new Map() } = material;
    // Only a round knows which files the project told Gainsay to ignore.
    const notSent = rounds.findLast(({ left_out }) => left_out)?.left_out ?? [];
    const hidden = new Map([...material.leftOut, ...notSent].map((file) => [file.path, file]));
    return {
      subject,
      snapshot,
      renames,
      leftOut: [...hidden.values()],
      patches: pieces.filter(({ path }) => !hidden.has(path)),
    };
  } catch (error) {
    if (!(error instanceof GainsayError)) throw error;
    return { why: `Revision ${number} cannot be shown. ${error.message}` };
  }
}
