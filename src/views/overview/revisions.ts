import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { differingPaths, listFiles, type Subject } from '../../core/subject.js';
import { loadReopener } from '../../subjects/kinds.js';
import type { KeptMaterial } from '../../subjects/material.js';
import type { LeftOut } from '../../subjects/rules/left-out.js';
import type { Snapshot } from '../../subjects/rules/snapshot.js';
import type { Workspace } from '../../workspace/workspace.js';
import { emptyListing, type Listing, listingBetween } from './listing.js';

/** One content of a case's subject. They are numbered as they first appeared. */
export interface Revision {
  number: number;
  subject: Subject;
  /** The rounds that reviewed it. */
  rounds: { id: string; label: string }[];
}

/** A revision's bytes, as its reviewers could read them. */
export interface RevisionContent {
  snapshot: Snapshot;
  /** For a change: git's patch for each file, and the files that reviewers were not shown. */
  patches: { path: string; text: string }[];
  leftOut: LeftOut[];
}

export interface Absent {
  kind: 'absent';
  why: string;
}

export function listRevisions({ events, rounds }: Case): Revision[] {
  const subjects = new Map<string, Subject>();
  for (const event of events) {
    const subject = (event.type === 'round.started' || event.type === 'verdict.recorded') && event.subject;
    if (subject) subjects.set(subject.digest, subject);
  }
  return [...subjects.values()].map((subject, at) => ({
    number: at + 1,
    subject,
    rounds: rounds.filter((round) => round.subject.digest === subject.digest).map(({ id, label }) => ({ id, label })),
  }));
}

export type RevisionReader = (revision: Revision) => RevisionContent | Absent;

/** Opens each revision once. What it gives can be read only while `scratch` lasts. */
export async function revisionReader(workspace: Workspace, scratch: string): Promise<RevisionReader> {
  const reopen = await loadReopener(workspace, scratch);
  const opened = new Map<number, RevisionContent | Absent>();
  return (revision) => {
    const result = opened.get(revision.number) ?? openRevision(reopen, revision);
    opened.set(revision.number, result);
    return result;
  };
}

/** What is kept from reviewers, such as a likely secret, is kept from the page too. */
function openRevision(
  reopen: (subject: Subject) => KeptMaterial | null,
  { number, subject }: Revision,
): RevisionContent | Absent {
  try {
    const material = reopen(subject);
    if (!material) {
      const why = `The content of revision ${number} is not on this machine. The ledger holds its digest, and the bytes stay where the review was held.`;
      return { kind: 'absent', why };
    }
    const { snapshot, pieces, leftOut } = material;
    const hidden = new Set(leftOut.map(({ path }) => path));
    return { snapshot, leftOut, patches: pieces.filter(({ path }) => !hidden.has(path)) };
  } catch (error) {
    if (!(error instanceof GainsayError)) throw error;
    return { kind: 'absent', why: `Revision ${number} cannot be shown. ${error.message}` };
  }
}

/** What the author changed between two revisions. For a change, only the paths that the two treat differently. */
export function compareRevisions(open: RevisionReader, from: Revision, to: Revision): Listing[] | Absent {
  const [before, after] = [open(from), open(to)];
  if ('why' in before) return before;
  if ('why' in after) return after;
  const [a, b] = [from.subject, to.subject];
  if (a.kind !== 'change' && b.kind !== 'change') {
    if (a.kind === 'documents' || b.kind === 'documents') {
      return [...new Set([...listFiles(a), ...listFiles(b)])]
        .map((path) => listingBetween(path, before.snapshot.read(path) ?? '', after.snapshot.read(path) ?? ''))
        .filter(({ hunks }) => hunks.length > 0);
    }
    const texts = [before.snapshot.read(a.path) ?? '', after.snapshot.read(b.path) ?? ''] as const;
    return a.digest === b.digest ? [] : [listingBetween(b.path, ...texts)];
  }
  if (a.kind !== 'change' || b.kind !== 'change') {
    return { kind: 'absent', why: 'One of these revisions is a document and the other is a change.' };
  }
  const hidden = new Map([...before.leftOut, ...after.leftOut].map(({ path, reason }) => [path, reason]));
  return differingPaths(a, b).map((path) => {
    if (hidden.has(path)) return emptyListing(path, `not shown: ${hidden.get(path)}`);
    const listing = listingBetween(path, before.snapshot.read(path) ?? '', after.snapshot.read(path) ?? '');
    return listing.hunks.length > 0 ? listing : emptyListing(path, 'its base, mode or binary content differs');
  });
}
