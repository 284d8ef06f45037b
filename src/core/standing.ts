import type { Case, Round } from './case.js';
import type { Circumstances } from './next-step.js';
import {
  type CaseVerdict,
  everyCase,
  type History,
  lastRoundOn,
  listObstacles,
  type Obstacle,
  rejectionsByRounds,
  verdictsOn,
} from './obstacles.js';
import { type Policy, policyShortfall } from './policy.js';
import { countRoundsSinceApproval, DEFAULT_MAX_ROUNDS } from './round.js';

/** A revision's state, with the verdict or round that explains it. */
type StandingSummary =
  /** `insufficient` is an approval that policy does not accept; `blocked`, one with a finding in its way. */
  | ({ state: 'approved' | 'rejected' | 'insufficient' | 'blocked' } & CaseVerdict)
  | { state: 'inconclusive'; kase: Case; round: Round }
  | { state: 'damaged'; kase: Case }
  | { state: 'never-reviewed' };

export type Standing = StandingSummary & { obstacles: Obstacle[]; circumstances: Circumstances };

/** Where a revision stands. It is `approved` exactly when nothing is in its way. */
export function standingOf(history: History, policy: Policy): Standing {
  const obstacles = listObstacles(history, policy);
  const summary = summarize(history, obstacles, policy);
  // Once something else explains why there is no approval, the lack of one says nothing new.
  const isExplained = summary.state !== 'never-reviewed' && obstacles.length > 1;
  const limit = policy.max_rounds ?? DEFAULT_MAX_ROUNDS;
  const atRoundLimit = everyCase(history).flatMap((kase) =>
    countRoundsSinceApproval(kase) >= limit ? kase.label : [],
  );
  const shown = obstacles.filter(({ kind }) => kind !== 'unreviewed' || !isExplained);
  const base = history.subject?.kind === 'change' ? history.subject.base_name : undefined;
  const lastRound = lastRoundOn(history)?.round;
  const hasNewAnswers = lastRound && wasAnsweredSince(history, lastRound);
  const circumstances = {
    atRoundLimit,
    overlapping: history.overlapping,
    base,
    hasNewAnswers,
    areAnswersSeen: lastRound?.outcome === 'inconclusive' && !hasNewAnswers,
  };
  return { ...summary, circumstances, obstacles: shown };
}

function wasAnsweredSince({ cases }: History, round: Round): boolean {
  return cases.some(({ events }) => events.some(({ type, at }) => type === 'finding.answered' && at > round.at));
}

function summarize(history: History, obstacles: Obstacle[], policy: Policy): StandingSummary {
  const damaged = obstacles.find((obstacle) => obstacle.kind === 'damaged');
  if (damaged) return { state: 'damaged', kase: damaged.kase };

  const approvals = verdictsOn(history, 'approved');
  const approval = approvals.findLast(({ verdict }) => policyShortfall(verdict, policy) === null);
  if (approval && obstacles.length === 0) return { state: 'approved', ...approval };

  const lastRound = lastRoundOn(history);
  if (!lastRound && approvals.length + verdictsOn(history, 'rejected').length === 0) return { state: 'never-reviewed' };

  const byPerson = obstacles.findLast((obstacle) => obstacle.kind === 'rejected-by-person');
  const rejection = byPerson && 'verdict' in byPerson ? byPerson : rejectionsByRounds(history).at(-1);
  if (rejection) return { state: 'rejected', kase: rejection.kase, verdict: rejection.verdict };
  if (approval && obstacles.some(({ kind }) => kind !== 'lost-event')) return { state: 'blocked', ...approval };

  const insufficient = approval ?? approvals.at(-1);
  if (insufficient) return { state: 'insufficient', ...insufficient };
  return lastRound ? { state: 'inconclusive', ...lastRound } : { state: 'never-reviewed' };
}
