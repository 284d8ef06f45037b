import { readHistory } from '../../cases/related-cases.js';
import type { Case, Verdict } from '../../core/case.js';
import type { Policy } from '../../core/policy.js';
import { standingOf } from '../../core/standing.js';
import { type ChangeSubject, differingPaths } from '../../core/subject.js';
import { isSameChange } from '../../git/replay-change.js';
import type { ScratchStore } from '../../git/trees.js';
import { withheldPaths } from '../../git/work-tree.js';
import { isRetained } from '../../ledger/kept.js';
import type { LedgerView } from '../../ledger/view.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Reviewer } from './panel.js';

/** The case's last verdict, if it is an approval that stands for this same change on another base. */
export function approvalToCarry(
  workspace: Workspace,
  bench: ScratchStore,
  view: LedgerView,
  { kase, subject, policy, panel }: { kase: Case; subject: ChangeSubject; policy: Policy; panel: Reviewer[] },
): Verdict | null {
  const last = kase.verdicts.at(-1);
  const approved = last?.verdict === 'approved' ? last.subject : null;
  if (!last || approved?.kind !== 'change') return null;
  if (approved.digest === subject.digest || approved.old_tree === subject.old_tree) return null;
  const gateState = (one: ChangeSubject): string => standingOf(readHistory(workspace, view, one), policy).state;
  if (gateState(approved) !== 'approved' || gateState(subject) !== 'never-reviewed') return null;
  if (hasNewcomer(panel, kase, last) || !isRetained(bench, approved)) return null;
  // An uncommitted secret is in neither tree, so the replay cannot vouch for it.
  const withheld = new Set([approved, subject].flatMap((one) => withheldPaths(bench, one)));
  if (differingPaths(approved, subject).some((path) => withheld.has(path))) return null;
  return isSameChange(bench, approved, subject) ? last : null;
}

/** Whoever names a model that was not on the approving panel wants to hear from it. */
function hasNewcomer(panel: Reviewer[], { rounds }: Case, { source }: Verdict): boolean {
  const panelMembers = rounds.find(({ id }) => source.kind === 'round' && id === source.round)?.panel;
  return panel.some(({ agent, settings }) => agent && panelMembers?.every((member) => member.settings !== settings));
}
