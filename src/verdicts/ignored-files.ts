import { findRoundBehind, type Round, type Verdict } from '../core/case.js';
import { type History, verdictsOn } from '../core/obstacles.js';
import { listGeneratedPaths, listIgnoredPaths } from '../core/round.js';
import type { ChangeSubject, Subject } from '../core/subject.js';
import { resolveCommit } from '../git/repository.js';
import { type Config, readConfigIfValid } from '../workspace/config.js';
import type { Workspace } from '../workspace/workspace.js';

/** The `ignore` patterns that apply to a change. None, if it has no base or the base's configuration is not valid. */
export async function readIgnoreList(workspace: Workspace, config: Config, { base }: ChangeSubject): Promise<string[]> {
  if (config.revision !== undefined) return config.ignore ?? [];
  if (!base) return [];
  // A colleague's case can rest on a commit that this clone lacks. No gate is asked about such a change here.
  if (!resolveCommit(workspace.store, base)) return config.ignore ?? [];
  return (await readConfigIfValid(workspace, base))?.ignore ?? [];
}

/**
 * Leaves out the approvals whose reviewers were kept from a file that this base neither ignores nor has as generated.
 * The same change has the same digest on any base, so it could otherwise be reviewed on a branch that leaves out whatever
 * its author likes.
 */
export async function withoutNarrowApprovals(
  workspace: Workspace,
  config: Config,
  subject: Subject,
  history: History,
): Promise<History> {
  if (subject.kind !== 'change') return history;
  const narrow = new Set<Verdict>();
  for (const { kase, verdict } of verdictsOn(history, 'approved')) {
    const round = findRoundBehind(kase, verdict);
    if (round && (await isNarrow(workspace, config, subject, round))) narrow.add(verdict);
  }
  if (narrow.size === 0) return history;
  const cases = history.cases.map((kase) => ({ ...kase, verdicts: kase.verdicts.filter((one) => !narrow.has(one)) }));
  return { ...history, cases };
}

async function isNarrow(workspace: Workspace, config: Config, subject: ChangeSubject, round: Round): Promise<boolean> {
  const isSameBase = round.subject.kind === 'change' && round.subject.base === subject.base;
  const generated = isSameBase ? [] : listGeneratedPaths(round);
  if (listIgnoredPaths(round).length + generated.length === 0) return false;
  const { matchesAny } = await import('../subjects/rules/path-patterns.js');
  const isIgnored = matchesAny(await readIgnoreList(workspace, config, subject));
  if (!listIgnoredPaths(round).every(isIgnored)) return true;
  const { areGeneratedAtBase } = await import('../subjects/change/generated-at-base.js');
  const notIgnored = generated.filter((path) => !isIgnored(path));
  return !(await areGeneratedAtBase(workspace, subject, notIgnored));
}
