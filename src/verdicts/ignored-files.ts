import { type Case, findRoundBehind, type Verdict } from '../core/case.js';
import { type History, verdictsOn } from '../core/obstacles.js';
import { readConfigIfValid } from '../workspace/config.js';
import type { Workspace } from '../workspace/workspace.js';

/** The `ignore` patterns in a commit. None, if there is no commit or its configuration is not valid. */
export async function readIgnoreList(workspace: Workspace, commit: string | null): Promise<string[]> {
  return (commit && (await readConfigIfValid(workspace, commit))?.ignore) || [];
}

/**
 * Leaves out the approvals whose reviewers were kept from a file that `base` does not ignore. The same change has the
 * same digest on any base, so it could otherwise be reviewed on a branch that ignores whatever its author likes.
 */
export async function withoutNarrowApprovals(
  workspace: Workspace,
  history: History,
  base: string | null,
): Promise<History> {
  const approvals = verdictsOn(history, 'approved').filter(
    ({ kase, verdict }) => listIgnored(kase, verdict).length > 0,
  );
  if (approvals.length === 0) return history;
  const { matchesAny } = await import('../subjects/rules/path-patterns.js');
  const isIgnored = matchesAny(await readIgnoreList(workspace, base));
  const narrow = new Set(
    approvals.flatMap(({ kase, verdict }) => (listIgnored(kase, verdict).every(isIgnored) ? [] : verdict)),
  );
  const cases = history.cases.map((kase) => ({ ...kase, verdicts: kase.verdicts.filter((one) => !narrow.has(one)) }));
  return { ...history, cases };
}

function listIgnored(kase: Case, verdict: Verdict): string[] {
  const leftOut = findRoundBehind(kase, verdict)?.left_out ?? [];
  return leftOut.filter(({ reason }) => reason === 'ignored').map(({ path }) => path);
}
