import { type Case, type Loss, listSubjectEvents, slugKey } from '../core/case.js';
import { type CaseBrief, hasOpenObjection, isUnsettled, listLeftBehind, summarizeCase } from '../core/case-brief.js';
import type { History } from '../core/obstacles.js';
import { withoutMisledApprovals } from '../core/signing.js';
import { listIndexedPlaces, type Subject, subjectPlace } from '../core/subject.js';
import { listBranchSwitches, listFormerNames } from '../git/reflog.js';
import type { Workspace } from '../workspace/workspace.js';
import { branchKey, readLiftingCases, readSourceCases } from './branched-work.js';
import { isSameWork } from './find-case.js';
import { type Index, readSharingCases } from './shared-files.js';

/**
 * The cases that bear on a subject: those that have seen its content, and those of every file or branch where that
 * content has been. A new case name, a copy of the file or a detached HEAD therefore escapes nothing. `own` takes the
 * place of its stored copy, as a case that is being written to.
 */
export function readHistory(workspace: Workspace, index: Index, subject: Subject, own?: Case): History {
  const { digest } = subject;
  const mayBear = ({ isLasting, openWork }: CaseBrief): boolean =>
    isLasting || (openWork !== null && isSameWork(workspace, openWork, subject));
  const isCurrentWork = (kase: Case): boolean =>
    [...listOpenWork(kase), ...listLeftBehind(kase)].some((earlier) => isSameWork(workspace, earlier, subject));

  const { ownPlaces, sharing, readLifting } = lookAround(workspace, index, subject);
  const byContent = index.indexed(`digest:${digest}`);
  const places = byContent.flatMap(revisionsSeen).flatMap((seen) => (seen.digest === digest ? seen.place : []));
  const byPlace = [...new Set([...ownPlaces, ...places])]
    .filter((place) => !place.startsWith('member:'))
    .flatMap((place) => index.indexed(`place:${place}`, mayBear));

  // A case that is found in both ways bears with all that it holds.
  const bearing = [...sharing, ...byContent, ...byPlace, ...(own ? [own] : [])];
  const all = [...(readLifting?.(bearing) ?? []), ...bearing];
  const identify = makeIdentifier(all);
  const found = new Map<string, Case>();
  for (const kase of all) {
    const id = identify(kase);
    found.set(id, { ...kase, id, losses: mergeLosses(found.get(id)?.losses ?? [], kase.losses) });
  }
  const certain = new Set([...byContent, ...(own ? [own] : [])].map(identify));
  const inSamePlace = new Set(byPlace.map(identify));
  const overlapping: string[] = [];
  const history: History = { digest, subject, cases: [], past: [], overlapping };
  for (const kase of withoutMisledApprovals([...found.values()])) {
    const overlaps = !certain.has(kase.id) && !inSamePlace.has(kase.id);
    if (overlaps) overlapping.push(kase.label);
    // Telling whether two changes are one piece of work can take a call to git, so ask only if a finding depends on it.
    const isCurrent = certain.has(kase.id) || overlaps || (hasOpenObjection(kase) && isCurrentWork(kase));
    history[isCurrent ? 'cases' : 'past'].push(kase);
  }
  return history;
}

interface Surroundings {
  /** The subject's place, under each name that it has had. */
  ownPlaces: string[];
  /** The cases elsewhere that have judged some of its files. */
  sharing: Case[];
  /** The cases elsewhere that have lifted a rejection in `found`. */
  readLifting?(found: Case[]): Case[];
}

function lookAround({ store }: Workspace, index: Index, subject: Subject): Surroundings {
  if (subject.kind !== 'change')
    return { ownPlaces: [subjectPlace(subject)], sharing: readSharingCases(index, subject) };
  const names = [subject.branch, ...listFormerNames(store, subject.branch)];
  const switches = listBranchSwitches(store);
  const arrivals = switches.filter(({ from, to }) => names.includes(to) && !names.includes(from));
  const visited = [...new Set([...names, ...arrivals.map(({ from }) => from)])];
  const departures = switches.filter(({ from, to }) => visited.includes(from) && !names.includes(to));
  index.prefetch([`digest:${subject.digest}`, ...visited.map((branch) => branchKey(subject, branch))]);
  return {
    ownPlaces: names.map((branch) => subjectPlace({ ...subject, branch })),
    sharing: readSourceCases(store, index, subject, arrivals),
    readLifting: (found) => readLiftingCases(index, subject, departures, found),
  };
}

/**
 * An index of cases that are already read, so that many histories take no look-up in git. A case is found by any content
 * that it has seen and by any of its documents' places, and by a branch only if it passes `isListed`.
 */
export function indexCases(cases: Case[], isListed: (brief: CaseBrief) => boolean): Index {
  const byKey = new Map<string, Set<Case>>();
  for (const kase of cases) {
    const byBranch = isListed(summarizeCase(kase));
    for (const { digest, place } of revisionsSeen(kase)) {
      const byPlace = byBranch || !place.startsWith('branch:');
      for (const key of [`digest:${digest}`, ...(byPlace ? [`place:${place}`] : [])])
        byKey.set(key, (byKey.get(key) ?? new Set<Case>()).add(kase));
    }
  }
  return { indexed: (key) => [...(byKey.get(key) ?? [])], prefetch: () => {} };
}

/** Anyone can give a case the id of one with another name. The last keeps the id, so that neither hides the other. */
function makeIdentifier(cases: Case[]): (kase: Case) => string {
  const owners = new Map(cases.map(({ id, slug }) => [id, slug]));
  return ({ id, slug }) => {
    const owner = owners.get(id) ?? slug;
    return owner === slug || slugKey(owner) === slugKey(slug) ? id : `${id}/${slugKey(slug)}`;
  };
}

/** The case's subject. An unsigned event can point a case at other work, so then also those that its findings met. */
function listOpenWork(kase: Case): (Subject | null)[] {
  const { subject, events, findings } = kase;
  if (!events.some(({ unsigned }) => unsigned)) return [subject];
  const objections = findings.filter(isUnsettled).flatMap((finding) => finding.objections);
  const subjects = listSubjectEvents(kase);
  const signed = subjects.findLast(({ unsigned }) => !unsigned)?.subject ?? null;
  const met = subjects.filter((one) => objections.some(({ digest }) => digest === one.subject.digest));
  const hasOutside = objections.some(({ fromOutside }) => fromOutside);
  return [subject, ...met.map((one) => one.subject), ...(signed || hasOutside ? [signed] : [])];
}

function revisionsSeen({ events }: Case): { digest: string; place: string }[] {
  return events.flatMap((event) => {
    if (event.type === 'findings.imported') return event.about ?? [];
    if (!('subject' in event) || !event.subject) return [];
    const { digest } = event.subject;
    return listIndexedPlaces(event.subject).map((place) => ({ digest, place }));
  });
}

/** Each look-up knows only of the lost events that its own key lists. */
function mergeLosses(a: Loss[], b: Loss[]): Loss[] {
  const listed = new Set([...a, ...b].filter((loss) => loss.listed).map(({ id }) => id));
  return [...new Set([...a, ...b].map(({ id }) => id))].map((id) => ({ id, listed: listed.has(id) }));
}
