import { findCase } from '../cases/find-case.js';
import { hasCode } from '../core/errors.js';
import type { ChangeSubject, Subject } from '../core/subject.js';
import { counted } from '../core/text.js';
import { shortenRef } from '../git/branches.js';
import { gitAnswer, gitText } from '../git/git.js';
import { isAncestor, resolveCommit, type Store } from '../git/repository.js';
import { placeKey } from '../ledger/layout.js';
import type { LedgerView } from '../ledger/view.js';
import { findLowerLayer, findTrunk } from '../subjects/change/choose-base.js';
import type { Selector } from '../subjects/select.js';
import type { GateResult } from './gate.js';

export interface GatedSubject {
  subject: Subject;
  result: GateResult;
}

interface StackReader {
  store: Store;
  view: LedgerView;
  /** The gate of exactly one subject, without regard to layers. */
  gateOne(selector: Selector): Promise<GatedSubject>;
}

/** How many branches under a change are tried as the layer below it. */
const MAX_BRANCHES_TRIED = 10;

/** Approvals of its parts can make up for a missing approval of the whole, and for nothing else. */
export function lacksOnlyApproval({ in_the_way }: GateResult, exceptCases: (string | null)[] = []): boolean {
  const missing = ['unreviewed', 'too-few-votes', 'policy', 'unsigned'];
  return in_the_way.every((obstacle) => missing.includes(obstacle.kind) || exceptCases.includes(obstacle.case));
}

/** A branch is approved if all that differs from its trunk is, or else if each of its layers is. */
export async function gateStack(reader: StackReader, selector: Selector, first: GatedSubject): Promise<GateResult> {
  if (first.subject.kind !== 'change') return first.result;
  const { form, branch, head, base_named } = first.subject;
  if (head === null || form === 'staged' || (form === 'commit' && !base_named)) return first.result;
  // Without a trunk, the remembered base is all that says where the branch begins.
  const trunk = selector.base === undefined && base_named && findTrunk(reader.store, reader.view, { branch, head });
  const whole = trunk ? await orNullIfEmpty(reader.gateOne({ ...selector, base: trunk })) : first;
  const layers = whole ? await gateLayers(reader, selector, whole, new Map()) : [first.result];
  const closed = layers.findLast(({ open }) => !open);
  const [top = first.result] = layers;
  if (layers.length === 1 || closed === top) return top;
  const listed = layers.map(({ description, case: kase, open }) => ({ description, case: kase, open }));
  if (closed) {
    const message = `Its top layer is approved, but not a lower one: ${closed.description}. ${closed.message}`;
    return { ...closed, subject: top.subject, description: top.description, message, layers: listed };
  }
  return {
    ...top,
    message: `${top.message} The ${layers.length > 2 ? counted(layers.length - 1, 'layer') : 'layer'} below it passed too.`,
    synced: layers.every(({ synced }) => synced),
    unseen: layers.flatMap(({ unseen }) => unseen),
    changed_references: [...new Set(layers.flatMap((layer) => layer.changed_references))],
    layers: listed,
  };
}

/** The gate of each layer, from the top down as far as the first that is closed. `known` has those below a commit. */
async function gateLayers(
  reader: StackReader,
  selector: Selector,
  whole: GatedSubject,
  known: Map<string | null, GateResult[]>,
): Promise<GateResult[]> {
  const { subject } = whole;
  const wasJudged = !['never-reviewed', 'edited'].includes(whole.result.state);
  if (subject.kind !== 'change' || whole.result.open || (wasJudged && !lacksOnlyApproval(whole.result)))
    return [whole.result];

  const { remembered, others } = listLowerBranches(reader, subject);
  let advice: GateResult[] | undefined;
  for (const base of new Set([remembered ?? [], others].flat())) {
    const start = findLayerStart(reader.store, subject, base);
    const top = start && (await orNullIfEmpty(reader.gateOne({ ...selector, base })));
    if (!start || !top) continue;
    if (!top.result.open) {
      if (base === remembered) advice = [top.result];
      continue;
    }
    const lower = { commit: resolveCommit(reader.store, base) === start ? base : start, base: subject.base_name };
    if (!known.has(start)) {
      const rest = await orNullIfEmpty(reader.gateOne(lower));
      known.set(start, rest ? await gateLayers(reader, lower, rest, known) : []);
    }
    const layers = [top.result, ...(known.get(start) ?? [])];
    // A layer's approval answers for the findings of its own case, but not for those raised later against more layers.
    const outdated = wasWiderRejectedSince(reader, top.subject, top.result, subject) ? top.result.case : null;
    const cases = layers.map((layer) => layer.case).filter((label) => label !== outdated);
    if (layers.every(({ open }) => open)) return lacksOnlyApproval(whole.result, cases) ? layers : [whole.result];
    if (base === remembered) advice = layers;
  }
  return advice ?? [whole.result];
}

/** Whether the top layer's case went on from its approval to reject a change that begins below that layer. */
function wasWiderRejectedSince(
  { store, view }: StackReader,
  layer: Subject,
  top: GateResult,
  whole: ChangeSubject,
): boolean {
  const verdicts = (top.case && findCase(view, top.case)?.verdicts) || [];
  const later = verdicts.slice(verdicts.findIndex(({ label }) => label === top.verdict?.label) + 1);
  return later.some(({ verdict, subject }) => {
    if (verdict !== 'rejected' || subject?.kind !== 'change' || layer.kind !== 'change') return false;
    // The layer's own base may only have gained commits since then.
    const isSameLayer = subject.base_name === layer.base_name || subject.base === layer.base;
    const { base } = isSameLayer ? whole : layer;
    return subject.base && base && isAncestor(store, subject.base, base);
  });
}

/**
 * The commit at which the change leaves `lower`. Null unless that lies above the change's own base: the layers must add
 * up to the whole, or a merge that drops the trunk's latest commits would pass unseen.
 */
function findLayerStart(store: Store, { head, base }: ChangeSubject, lower: string): string | null {
  const start = head && gitAnswer(store, ['merge-base', '--end-of-options', lower, head]);
  return start && base && start !== base && isAncestor(store, base, start) ? start : null;
}

/** Where the layer below may end: where the branch's case says, at a branch that the change contains, or at a commit. */
function listLowerBranches(
  { store, view }: StackReader,
  subject: ChangeSubject,
): { remembered: string | null; others: string[] } {
  const { branch, head, base, base_name } = subject;
  if (head === null || base === null || head === base) return { remembered: null, others: [] };
  const filters = [`--merged=${head}`, `--no-merged=${base}`, '--sort=-committerdate'];
  const listed = gitText(store, [
    'for-each-ref',
    ...filters,
    '--format=%(objectname) %(refname)',
    'refs/heads',
    'refs/remotes',
  ]);
  const tips = new Map<string, string>();
  for (const [, commit = '', ref = ''] of listed.matchAll(/^(\w+) (.+)$/gm)) {
    if (commit !== head && !tips.has(commit)) tips.set(commit, ref);
  }
  const branches = [...tips.values()].slice(0, MAX_BRANCHES_TRIED).map((ref) => shortenRef(store, ref));
  // A lower layer that no branch names is reviewed by its commit, which then counts as this branch's latest review.
  const latest = view.latest(placeKey(subject))?.subject;
  const isLayer = latest?.kind === 'change' && latest.form === 'commit' && latest.base_named;
  const reviewed = isLayer && latest.head !== head ? latest.head : null;
  return {
    remembered: findLowerLayer(store, view, { branch, head }, base_name),
    others: reviewed ? [...branches, reviewed] : branches,
  };
}

export function orNullIfEmpty<Result>(gating: Promise<Result>): Promise<Result | null> {
  return gating.catch((error) => (hasCode(error, 'empty-subject') ? null : Promise.reject(error)));
}
