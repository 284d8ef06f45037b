import { addVerdict, record } from '../../cases/record.js';
import { readHistory } from '../../cases/related-cases.js';
import { type Case, findRoundBehind, type Round, type Verdict } from '../../core/case.js';
import { listNamespaces } from '../../core/signing.js';
import { type ChangeSubject, differingPaths } from '../../core/subject.js';
import { isSameChange } from '../../git/replay-change.js';
import { type Checkout, withheldPaths } from '../../git/work-tree.js';
import { isRetained } from '../../ledger/kept.js';
import { lacksKey } from '../../ledger/signatures.js';
import { openCheckout } from '../../subjects/select.js';
import { readStanding } from '../../verdicts/read-standing.js';
import type { Workspace } from '../../workspace/workspace.js';
import { leavesOutAsBefore } from '../packet/already-read.js';
import type { RoundRequest } from '../round/plan.js';
import type { Prepared } from './prepare-review.js';

/** If the subject is an approved change on a new base, records the approval again, so that a rebase costs no call. */
export async function carryApproval(
  workspace: Workspace,
  { config, kase, view, request }: Prepared,
  scratch: string,
): Promise<{ kase: Case; carried: Verdict } | null> {
  const { subject } = request.material;
  const last = kase.verdicts.at(-1);
  const approved = last?.verdict === 'approved' ? last.subject : null;
  if (request.fresh || request.full || !last || subject.kind !== 'change' || approved?.kind !== 'change') return null;
  const round = findRoundBehind(kase, last);
  if (round && (asksForMore(request, round) || !leavesOutAsBefore(round, request.material.leftOut))) return null;
  // Both revisions are judged on the new base, which may want a file seen that the old one ignored.
  const gateState = async (one: ChangeSubject): Promise<string> =>
    (await readStanding(workspace, config, subject, readHistory(workspace, view, one))).state;
  if (approved.digest === subject.digest) {
    const stands = last.carries && (await gateState(subject)) === 'approved';
    return stands ? { kase, carried: last } : null;
  }
  if (last.unsigned || listNamespaces(last).some((namespace) => lacksKey(workspace.store, namespace))) return null;
  if (approved.old_tree === subject.old_tree) return null;
  if ((await gateState(approved)) !== 'approved' || (await gateState(subject)) !== 'never-reviewed') return null;
  if (!isRebased(openCheckout(workspace, scratch, true), approved, subject)) return null;

  request.material.retain();
  return record(workspace, (transaction) => {
    const draft = transaction.draft(kase);
    if (draft.kase.verdicts.at(-1)?.id !== last.id) return null;
    const again = { verdict: last.verdict, source: last.source, message: last.message, subject, carries: last.id };
    const carried = addVerdict(workspace, transaction, draft, again);
    return { kase: draft.kase, carried };
  });
}

function isRebased(checkout: Checkout, approved: ChangeSubject, now: ChangeSubject): boolean {
  if (!isRetained(checkout, approved)) return false;
  // An uncommitted secret is in neither tree, so replaying the change would not show that it differs.
  const withheld = new Set([approved, now].flatMap((one) => withheldPaths(checkout, one)));
  return !differingPaths(approved, now).some((path) => withheld.has(path)) && isSameChange(checkout, approved, now);
}

/** Whoever names a model, a reference, a focus or a phase that the approving round did not have wants a review with it. */
function asksForMore({ panel, references, briefing, phase, material }: RoundRequest, round: Round): boolean {
  return (
    panel.some(({ agent, settings }) => agent && round.panel.every((member) => member.settings !== settings)) ||
    references.some(({ path }) => round.references.every((known) => known.path !== path)) ||
    Boolean(briefing?.focus && briefing.focus !== round.focus) ||
    (phase !== material.defaultPhase && phase !== round.phase)
  );
}
