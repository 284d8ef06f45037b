import { currentSubject } from '../../../cases/find-case.js';
import type { Case, Finding } from '../../../core/case.js';
import { GainsayError } from '../../../core/errors.js';
import type { ChangeSubject } from '../../../core/subject.js';
import { currentBranch } from '../../../git/repository.js';
import { isRetained } from '../../../ledger/kept.js';
import { viewLedger } from '../../../ledger/view.js';
import { readSubject } from '../../../subjects/kinds.js';
import { requireRepository, type Workspace } from '../../../workspace/workspace.js';

/** The case's change as it is now. A commit never changes, so on its own branch the work tree stands in for it. */
export async function readCurrentChange(workspace: Workspace, kase: Case): Promise<ChangeSubject> {
  const repo = requireRepository(workspace, 'proving a finding');
  const view = viewLedger(repo);
  const last = kase.subject;
  if (last && last.kind !== 'change') {
    throw new GainsayError(
      'usage',
      `Case ${kase.label} is about a document, and only code can be run. Name a change's case.`,
    );
  }
  const followsCommit = last?.form === 'commit' && last.base !== null && last.branch === currentBranch(repo);
  const current =
    !last || followsCommit
      ? await readSubject(workspace, view, { base: last?.base ?? undefined }, true)
      : await currentSubject(workspace, view, kase, true);
  if (current?.subject.kind === 'change') return current.subject;
  throw new GainsayError(
    'subject-gone',
    `The change of case ${kase.label} is not in this checkout. Check out ${last?.branch}, where it was reviewed.`,
  );
}

/** The revision on which the finding was last raised, as far as this clone still has it. */
export function findReviewedChange({ store }: Workspace, kase: Case, finding: Finding): ChangeSubject | null {
  const raisedIn = kase.rounds.filter(({ id }) => finding.claims.some(({ round }) => round === id));
  const digests = new Set(finding.objections.map(({ digest }) => digest));
  const sameContent = kase.rounds.filter(({ subject }) => digests.has(subject.digest));
  const subject = [...sameContent, ...raisedIn].findLast((round) => isRetained(store, round.subject))?.subject;
  return subject?.kind === 'change' ? subject : null;
}
