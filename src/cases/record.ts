import { type SetAside, setAsideByPerson, setAsideByRound } from '../core/approval.js';
import type { Case, CaseName, Verdict } from '../core/case.js';
import type { BodyOf, EventBody, EventOf } from '../core/events.js';
import { nextNumber } from '../core/labels.js';
import { append, type Draft, type Transaction } from '../ledger/append.js';
import { ensureConfigLoaded } from '../workspace/config.js';
import { refuseIfNested, type Workspace } from '../workspace/workspace.js';
import { readHistory } from './related-cases.js';

/** A case to write to. `place` is where later revisions look for it, or null if the user named it. */
export interface CaseTarget extends CaseName {
  place: string | null;
}

/** The way into the ledger for every command. See `append` for what `decide` may do. */
export async function record<Result>(
  workspace: Workspace,
  decide: (transaction: Transaction) => Result,
): Promise<Result> {
  refuseIfNested(workspace);
  await ensureConfigLoaded(workspace);
  return append(workspace.store, decide);
}

/** Adds events that depend on nothing else in the ledger, and gives the draft that holds them. */
export function recordEvents(workspace: Workspace, name: CaseName, ...bodies: EventBody[]): Promise<Draft> {
  return record(workspace, (transaction) => {
    const draft = transaction.draft(name);
    draft.add(...bodies);
    return draft;
  });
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
export function addVerdict(workspace: Workspace, { view }: Transaction, draft: Draft, given: NewVerdict): Verdict {
  const { repeats = null, carries = null } = given;
  const cycle = nextNumber(draft.kase.verdicts.map((earlier) => earlier.cycle));
  const setAside = given.verdict === 'approved' ? setAsideBy(workspace, view, draft.kase, given) : {};
  const body: Body = { type: 'verdict.recorded', cycle, ...given, supersedes: [], ...setAside, repeats, carries };
  const [event] = draft.add(body);
  return { ...(event as EventOf<'verdict.recorded'>), label: String(cycle), file: null };
}

function setAsideBy(
  workspace: Workspace,
  view: Transaction['view'],
  kase: Case,
  { subject, source, carries }: NewVerdict,
): Partial<SetAside> {
  if (source.kind === 'import') return {};
  // Nobody has judged anything anew, so a carried approval sets aside only what its original did.
  const carried = kase.verdicts.find(({ id }) => id === carries);
  if (carried) {
    const { id, signer, supersedes, cleared, relies_on = [] } = carried;
    return { supersedes, cleared, relies_on: signer ? [id, ...relies_on] : undefined };
  }
  const history = subject ? readHistory(workspace, view, subject, kase) : { digest: '', cases: [kase], past: [] };
  return source.kind === 'person' ? setAsideByPerson(history) : setAsideByRound(history);
}
