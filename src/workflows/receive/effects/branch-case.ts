import { caseFor, freeCase } from '../../../cases/find-case.js';
import type { CaseTarget } from '../../../cases/record.js';
import { nullIfRefused } from '../../../core/errors.js';
import type { ChangeSubject } from '../../../core/subject.js';
import { slugify } from '../../../core/text.js';
import { currentBranch } from '../../../git/repository.js';
import { viewLedger } from '../../../ledger/view.js';
import { readSubject } from '../../../subjects/kinds.js';
import type { Workspace } from '../../../workspace/workspace.js';

/** The case that the next `review` here would continue, or open. A review from outside joins it. */
export async function findBranchCase(workspace: Workspace): Promise<CaseTarget> {
  const view = viewLedger(workspace.store);
  const change = await currentChange(workspace);
  if (change) return caseFor(workspace, view, change, {});
  const branch = currentBranch(workspace.store);
  return freeCase(view, { stem: slugify(branch ?? 'detached') || 'change', place: branchPlace(branch), subject: null });
}

export function branchPlace(branch: string | null): string {
  return `branch:${branch ?? 'detached'}`;
}

/** A case that exists has a label, which differs from its slug only if two clones each opened one. */
export function labelFor(target: CaseTarget & { label?: string }): string {
  return target.label ?? target.slug;
}

/** What `review` and `gate` would look at here, or null if there is no such change. */
export async function currentChange(workspace: Workspace): Promise<ChangeSubject | null> {
  const current = await readSubject(workspace, viewLedger(workspace.store), {}, true).catch(nullIfRefused);
  return current && (current.subject as ChangeSubject);
}
