import { readHistory } from '../cases/related-cases.js';
import type { History } from '../core/obstacles.js';
import { type Standing, standingOf } from '../core/standing.js';
import type { Subject } from '../core/subject.js';
import { viewLedger } from '../ledger/view.js';
import { type Config, policyFor } from '../workspace/config.js';
import type { Workspace } from '../workspace/workspace.js';
import { withoutNarrowApprovals } from './ignored-files.js';

/**
 * Where a revision stands, under the policy and the ignore list that apply to it. The gate asks this, and so does all
 * else that says whether a subject is approved or what is next. Give `history` if you have read it already.
 */
export async function readStanding(
  workspace: Workspace,
  config: Config,
  subject: Subject,
  history: History = readHistory(workspace, viewLedger(workspace.store), subject),
): Promise<Standing> {
  return standingOf(await withoutNarrowApprovals(workspace, config, subject, history), policyFor(config, subject));
}
