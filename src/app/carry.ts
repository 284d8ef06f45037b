import type { Case, Verdict } from '../core/case.js';
import type { Policy } from '../core/policy.js';
import { standingOf } from '../core/standing.js';
import { type ChangeSubject, differingPaths } from '../core/subject.js';
import { isSameChange } from '../git/replay-change.js';
import type { Bench } from '../git/trees.js';
import { isRetained } from '../ledger/kept.js';
import type { LedgerView } from '../ledger/view.js';
import { isSecretName } from '../review/left-out.js';

/** The case's last verdict, if it is an approval that stands for this same change on another base. */
export function approvalToCarry(
  bench: Bench,
  view: LedgerView,
  { kase, subject, policy }: { kase: Case; subject: ChangeSubject; policy: Policy },
): Verdict | null {
  const last = kase.verdicts.at(-1);
  const approved = last?.verdict === 'approved' ? last.subject : null;
  if (!last || approved?.kind !== 'change') return null;
  if (approved.digest === subject.digest || approved.old_tree === subject.old_tree) return null;
  const stateOf = ({ digest }: ChangeSubject): string =>
    standingOf(digest, view.indexed(`digest:${digest}`), policy).state;
  if (stateOf(approved) !== 'approved' || stateOf(subject) !== 'never-reviewed') return null;
  // An uncommitted secret is in neither tree, so the replay cannot vouch for it.
  if (differingPaths(approved, subject).some(isSecretName) || !isRetained(bench, approved)) return null;
  return isSameChange(bench, approved, subject) ? last : null;
}
