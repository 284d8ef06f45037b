import type { CaseName, Verdict } from '../core/case.js';
import type { BodyOf, EventOf } from '../core/events.js';
import { nextNumber } from '../core/labels.js';
import { before } from '../core/replay.js';
import { lossesSetAside, supersedable } from '../core/standing.js';
import { append, type Draft, type Transaction } from '../ledger/append.js';
import { refuseIfNested, type Workspace } from './workspace.js';

/** A case to write to. `place` is where later revisions look for it, or null if it was given its name. */
export interface CaseTarget extends CaseName {
  place: string | null;
}

/** The way into the ledger for every command. See `append` for what `decide` may do. */
export function record<Result>(workspace: Workspace, decide: (transaction: Transaction) => Result): Promise<Result> {
  refuseIfNested(workspace);
  return append(workspace.store, decide);
}

/** The case's draft, opened if it is new. */
export function openCase(transaction: Transaction, target: CaseTarget): Draft {
  const draft = transaction.draft(target);
  if (draft.kase.events.length === 0) draft.add({ type: 'case.opened', place: target.place });
  return draft;
}

type Body = BodyOf<'verdict.recorded'>;
export type NewVerdict = Pick<Body, 'verdict' | 'subject' | 'source' | 'message'> &
  Partial<Pick<Body, 'repeats' | 'carries'>>;

/** The one writer of verdicts: approvals and rejections, from rounds, people and imports. */
export function addVerdict({ view }: Transaction, draft: Draft, given: NewVerdict): Verdict {
  const { kase } = draft;
  const { verdict, subject, source, repeats = null, carries = null } = given;
  let supersedes: string[] = [];
  if (verdict === 'approved' && subject) {
    // A round has seen only what came before it started.
    const round = source.kind === 'round' ? kase.rounds.find(({ id }) => id === source.round) : undefined;
    const related = view.indexed(`digest:${subject.digest}`);
    const others = related.filter(({ id }) => id !== kase.id);
    const rejections = carries ? [] : supersedable(subject.digest, round ? before(kase, round) : kase, others, source);
    supersedes = [...rejections, ...lossesSetAside([kase, ...related], source)];
  }
  const cycle = nextNumber(kase.verdicts.map((earlier) => earlier.cycle));
  const body: Body = { type: 'verdict.recorded', cycle, ...given, supersedes, repeats, carries };
  const [event] = draft.add(body);
  return { ...(event as EventOf<'verdict.recorded'>), label: String(cycle), file: null };
}
