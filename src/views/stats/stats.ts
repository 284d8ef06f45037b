import type { Case } from '../../core/case.js';
import { viewLedger } from '../../ledger/view.js';
import { type Context, openWorkspace } from '../../workspace/workspace.js';
import { buildScorecard, type Scorecard } from './scorecard.js';
import { parseSince } from './since.js';

export interface Stats extends Scorecard {
  since: string | null;
  /** Events that could not be read, and so are in no figure. */
  problems: string[];
}

/** What each reviewer found, what became of it, and what it cost. */
export function stats(options: Context & { since?: string | undefined }): Stats {
  return computeStats(viewLedger(openWorkspace(options).store).all(), options.since);
}

export function computeStats(cases: Case[], typedSince: string | undefined): Stats {
  const since = typedSince === undefined ? null : parseSince(typedSince, new Date());
  return {
    since: since?.toISOString() ?? null,
    ...buildScorecard(cases, since),
    problems: [...new Set(cases.flatMap(({ problems }) => problems.map(({ message }) => message)))],
  };
}
