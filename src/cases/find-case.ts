import { type Case, type CaseName, newCaseName } from '../core/case.js';
import { GainsayError, nullIfRefused, orNull } from '../core/errors.js';
import { byLabel, withoutSuffix } from '../core/labels.js';
import { replay } from '../core/replay.js';
import { type Subject, subjectPlace } from '../core/subject.js';
import type { LedgerView } from '../ledger/view.js';
import { kindFor, readSubject, selectorFor } from '../subjects/kinds.js';
import type { CurrentSubject } from '../subjects/material.js';
import type { Workspace } from '../workspace/workspace.js';
import type { CaseTarget } from './record.js';

export function findCase(view: LedgerView, name: string): Case | null {
  return byLabel(view.named(withoutSuffix(name)), name);
}

export function requireCase(view: LedgerView, name: string): Case {
  const kase = findCase(view, name);
  if (kase) return kase;
  const plan = findCase(view, `plan-${name}`);
  const advice = plan ? `That consultation's plan is case ${plan.label}.` : 'Run "gainsay status" to list the cases.';
  throw new GainsayError('unknown-case', `There is no case "${name}" here. ${advice}`);
}

/** The case as the ledger has it. A new one has no events. */
export function readCase(view: LedgerView, name: CaseName): Case {
  return view.named(name.slug).find(({ id }) => id === name.id) ?? replay(name, []);
}

/** The case that a subject belongs to: the one that is named, else the one that it continues, else a new one. */
export function caseFor(
  workspace: Workspace,
  view: LedgerView,
  subject: Subject,
  options: { case?: string | undefined; new?: boolean | undefined },
): CaseTarget {
  if (options.case !== undefined) {
    const named = findCase(view, options.case);
    if (named && options.new) {
      throw new GainsayError('case-exists', `Case ${named.label} exists already. Drop --new, or choose another name.`);
    }
    return named ?? { ...newCaseName(options.case, subject), place: null };
  }
  const place = subjectPlace(subject);
  const stem = kindFor(subject).nameCase(workspace, subject);
  const latest = view.latest(`place:${place}`, (kase) => kase.place === place || kase.slug === stem);
  if (latest && !options.new && isSameWork(workspace, latest.subject, subject)) return latest;
  return freeCase(view, { stem, place, subject }, options.new);
}

/** A new case under the first free name, or unless it must be new, one of that name that has had no subject yet. */
export function freeCase(
  view: LedgerView,
  { stem, place, subject }: { stem: string; place: string; subject: Subject | null },
  mustBeNew = false,
): CaseTarget {
  const used = new Set(view.briefs(`place:${place}`).flatMap(({ slug, hasSubject }) => (hasSubject ? slug : [])));
  for (let number = 1; ; number++) {
    const slug = number === 1 ? stem : `${stem}-${number}`;
    if (used.has(slug)) continue;
    const [taken] = view.named(slug);
    if (!taken) return { ...newCaseName(slug, subject), place };
    // The index lists only cases with a subject. One that has had just a workflow, or an unbound verdict, is found here.
    if (!taken.subject && !mustBeNew && (taken.place === place || taken.verdicts.length > 0)) return taken;
  }
}

/** The case's subject as it is now. Null if it has none, or if that is gone, empty or on another branch. */
export async function currentSubject(
  workspace: Workspace,
  view: LedgerView,
  kase: Case,
  lasting = false,
): Promise<CurrentSubject | null> {
  const last = kase.subject;
  if (!last) return null;
  const selector = selectorFor(workspace, last);
  const current = await readSubject(workspace, view, selector, lasting).catch(nullIfRefused);
  if (!current) return null;
  if (selector.commit !== undefined) return onOwnBranch(current, last);
  const isSamePlace = subjectPlace(current.subject) === subjectPlace(last);
  return isSamePlace && orNull(() => isSameWork(workspace, last, current.subject)) ? current : null;
}

/** A commit that is named by its id is taken for the checked-out branch's, which in a stack is another layer. */
function onOwnBranch(current: CurrentSubject, last: Subject): CurrentSubject {
  const move = (subject: Subject): Subject =>
    subject.kind === 'change' && last.kind === 'change' ? { ...subject, branch: last.branch } : subject;
  return { ...current, subject: move(current.subject), retain: async () => move(await current.retain()) };
}

/** Whether `now` is a later revision of the same work. */
export function isSameWork(workspace: Workspace, earlier: Subject | null, now: Subject): boolean {
  return earlier === null || kindFor(now).continues(workspace, earlier, now);
}
