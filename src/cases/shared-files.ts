import { findingNeed } from '../core/blocking.js';
import { type Case, type Finding, listSubjectEvents } from '../core/case.js';
import { citedPaths } from '../core/finding.js';
import { memoize } from '../core/memoize.js';
import { type DocumentSubject, listDocuments, type Subject, subjectPlace } from '../core/subject.js';
import { type IndexKey, placeKey } from '../ledger/layout.js';
import type { LedgerView } from '../ledger/view.js';

/*
 * A file can be judged alone, in a folder or in a list, and it can be moved. Each of those has a case of its own, and
 * none of them is a way round what the others hold against the file.
 */

export type Index = Pick<LedgerView, 'indexed' | 'prefetch'>;

/** A set or a file that the subject is, holds or once was. What was said of it before `until` bears on the subject. */
type Trace = { part: Subject; until: number };

/** The cases that have judged any of the subject's documents, each with only what bears on the subject. */
export function readSharingCases(index: Index, subject: Subject): Case[] {
  const { cases, followed } = followTraces(index, subject);
  const bears = (parts: Subject[], at: string): boolean =>
    parts.flatMap(listKeys).some((key) => Date.parse(at) < (followed.get(key) ?? 0));
  // A case that went on with a file under a new name brought along all that it held against the old one.
  const isHere = (part: Subject): boolean => followed.get(placeKey(part)) === Infinity;
  const sharesFileNow = ({ subject: last }: Case): boolean => last !== null && listParts(last).some(isHere);
  const isWhollyHere = ({ subject: last }: Case): boolean =>
    last !== null && last.kind !== 'change' && listDocuments(last).every(isHere);
  const isAboutSubject = (kase: Case, finding: Finding): boolean =>
    isWhollyHere(kase) ||
    finding.objections.some(({ digest, at }) => {
      const raisedOn = listRevisions(kase, digest);
      // No round raised a finding that was received from outside.
      const revisions = raisedOn.length > 0 ? raisedOn : listSubjectEvents(kase).map((event) => event.subject);
      const sets = revisions.filter(({ kind }) => kind === 'documents');
      // Some files of a set do not answer for a finding that cites only another.
      return bears([...sets, ...keepCited(finding, revisions.flatMap(listDocuments))], at);
    });
  return cases.map((kase) => ({
    ...kase,
    verdicts: kase.verdicts.filter(
      (one) =>
        one.verdict === 'approved' || !one.subject || sharesFileNow(kase) || bears(listParts(one.subject), one.at),
    ),
    findings: kase.findings
      .filter((finding) => isAboutSubject(kase, finding))
      .flatMap((finding) => keepIfStanding(kase, finding, subject)),
  }));
}

/** `followed` has each key that leads to the subject, with the time until which it does. */
function followTraces(index: Index, subject: Subject): { cases: Case[]; followed: Map<IndexKey, number> } {
  const followed = new Map<IndexKey, number>();
  const found = new Map<string, Case>();
  const listNewKeys = ({ part, until }: Trace): IndexKey[] =>
    listKeys(part).filter((key) => (followed.get(key) ?? 0) < until);
  const listCopies = memoize((digest: string): Subject[] =>
    index.indexed(`digest:${digest}`).flatMap((kase) => listRevisions(kase, digest)),
  );
  index.prefetch(listParts(subject).flatMap(listKeys));
  let traces = [subject, ...listCopies(subject.digest)]
    .flatMap(listParts)
    .map((part): Trace => ({ part, until: Infinity }));
  while (traces.length > 0) {
    index.prefetch([...new Set(traces.flatMap(listNewKeys))]);
    traces = traces.flatMap((trace) => {
      const keys = listNewKeys(trace);
      for (const key of keys) followed.set(key, trace.until);
      const cases = keys.flatMap((key) => index.indexed(key));
      for (const kase of cases) {
        const name = `${kase.id} ${kase.slug}`;
        // Each look-up knows only of the lost events that its own key lists.
        found.set(name, { ...kase, losses: [...(found.get(name)?.losses ?? []), ...kase.losses] });
      }
      return cases.flatMap((kase) => traceBack(kase, trace, listCopies));
    });
    traces = traces.filter((trace) => listNewKeys(trace).length > 0);
  }
  return { cases: [...found.values()], followed };
}

/** Where the part may have been moved from, by what one case saw. `listCopies` gives a set in each of its places. */
function traceBack(kase: Case, { part, until }: Trace, listCopies: (digest: string) => Subject[]): Trace[] {
  const place = subjectPlace(part);
  const events = listSubjectEvents(kase).map(({ subject, at }) => ({ seen: subject, at: Date.parse(at) }));
  return events.flatMap(({ seen, at }, position): Trace[] => {
    if (at >= until) return [];
    // Its content was in this place, until something else was.
    const next = events[position + 1]?.at ?? until;
    if (seen.digest === part.digest) return [{ part: seen, until: Math.min(next, until) }];
    if (subjectPlace(seen) === place) return [{ part: seen, until: at }];
    const member = listDocuments(seen).findIndex((file) => subjectPlace(file) === place);
    if (member < 0) return [];
    return [seen, ...listCopies(seen.digest)]
      .flatMap((copy) => listDocuments(copy)[member] ?? [])
      .map((file) => ({ part: file, until: at }));
  });
}

function listParts(subject: Subject): Subject[] {
  return subject.kind === 'documents' ? [subject, ...subject.files] : [subject];
}

function listKeys(part: Subject): IndexKey[] {
  const keys: IndexKey[] = [`digest:${part.digest}`, placeKey(part)];
  return part.kind === 'change' || part.kind === 'documents' ? keys : [...keys, `place:member:${part.path}`];
}

function listRevisions(kase: Case, digest: string | null): Subject[] {
  return listSubjectEvents(kase).flatMap(({ subject }) => (subject.digest === digest ? subject : []));
}

/** A finding that cites none of the files may be about any. */
function keepCited(finding: Finding, files: DocumentSubject[]): DocumentSubject[] {
  const cited = files.filter(({ path }) => citedPaths([finding])?.includes(path));
  return cited.length > 0 ? cited : files;
}

/** A settled finding bears only if it was fixed, and the subject has its files as they were before the fix. */
function keepIfStanding(kase: Case, finding: Finding, subject: Subject): Finding[] {
  if (!finding.settled || findingNeed(finding, subject.digest)) return [finding];
  const digests = new Set(listDocuments(subject).map(({ digest }) => digest));
  const isBack = (revision: string | null): boolean =>
    listRevisions(kase, revision).some((seen) => {
      const files = keepCited(finding, listDocuments(seen));
      return files.length > 0 && files.every(({ digest }) => digests.has(digest));
    });
  if (finding.state !== 'addressed' || isBack(finding.settledOn)) return [];
  const faulty = finding.objections.filter(({ digest }) => isBack(digest));
  const objections = faulty.map((objection) => ({ ...objection, digest: subject.digest }));
  return objections.length > 0 ? [{ ...finding, objections }] : [];
}
