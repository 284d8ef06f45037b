import { findRoundBehind } from '../core/case.js';
import { hasCode } from '../core/errors.js';
import { type CaseVerdict, type History, verdictsOn } from '../core/obstacles.js';
import { listIgnoredPaths } from '../core/round.js';
import type { ChangeSubject, Subject } from '../core/subject.js';
import { type Config, readConfigIfValid } from '../workspace/config.js';
import type { Workspace } from '../workspace/workspace.js';

/** The `ignore` patterns that apply to a change. None, if it has no base or the base's configuration is not valid. */
export async function readIgnoreList(workspace: Workspace, config: Config, { base }: ChangeSubject): Promise<string[]> {
  if (config.revision !== undefined) return config.ignore ?? [];
  try {
    return (base && (await readConfigIfValid(workspace, base))?.ignore) || [];
  } catch (error) {
    // A colleague's case can rest on a commit that this clone lacks. No gate is asked about such a change here.
    if (hasCode(error, 'unknown-ref')) return config.ignore ?? [];
    throw error;
  }
}

/**
 * Leaves out the approvals whose reviewers were kept from a file that the base does not ignore. The same change has the
 * same digest on any base, so it could otherwise be reviewed on a branch that ignores whatever its author likes.
 */
export async function withoutNarrowApprovals(
  workspace: Workspace,
  config: Config,
  subject: Subject,
  history: History,
): Promise<History> {
  const listIgnored = ({ kase, verdict }: CaseVerdict): string[] => listIgnoredPaths(findRoundBehind(kase, verdict));
  const approvals = verdictsOn(history, 'approved').filter((one) => listIgnored(one).length > 0);
  if (approvals.length === 0) return history;
  const { matchesAny } = await import('../subjects/rules/path-patterns.js');
  const isIgnored = matchesAny(subject.kind === 'change' ? await readIgnoreList(workspace, config, subject) : []);
  const narrow = new Set(approvals.filter((one) => !listIgnored(one).every(isIgnored)).map(({ verdict }) => verdict));
  const cases = history.cases.map((kase) => ({ ...kase, verdicts: kase.verdicts.filter((one) => !narrow.has(one)) }));
  return { ...history, cases };
}
