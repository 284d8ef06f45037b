import { mayRoundSupersede } from '../../core/approval.js';
import { canBlock, findingNeed, wasRaisedOn } from '../../core/blocking.js';
import { type Case, findRoundBehind, type Round } from '../../core/case.js';
import type { Outcome } from '../../core/events.js';
import { isHeldIn, isLintOnly } from '../../core/finding.js';
import { inWorkingOrder } from '../../core/next-step.js';
import { describeObstacle } from '../../core/obstacle-text.js';
import {
  awaitsReview,
  type History,
  listObstacles,
  type Obstacle,
  unseenFiles,
  verdictsOn,
} from '../../core/obstacles.js';
import { stillFails } from '../../core/reproduction.js';
import { listExcusedPaths, missingVotes } from '../../core/round.js';

/**
 * The outcome follows from the findings, and not from the word that a reviewer chose. `kase` and `history` already
 * hold what this round raised and settled.
 */
export function decideOutcome(kase: Case, round: Round, history: History): { outcome: Outcome; reason: string | null } {
  const asksForChanges = kase.findings.some(
    (finding) =>
      isHeldIn(finding, round.id) && canBlock(finding, round.block_on) && findingNeed(finding, history.digest) !== null,
  );
  if (asksForChanges || kase.findings.some((finding) => stillFails(finding, history.digest)))
    return { outcome: 'changes', reason: null };
  const tooFewVotes = missingVotes(round);
  if (tooFewVotes) return { outcome: 'inconclusive', reason: tooFewVotes };

  const listed = listObstacles(history, { block_on: round.block_on });
  // The round's own list is used, since anyone can add a later round that claims to have left nothing out.
  const obstacles = [
    ...listed.filter(({ kind }) => kind !== 'unseen-files'),
    ...(isAlreadyApproved(history, round) ? [] : unseenFiles(kase, round)),
  ];
  const [first] = inWorkingOrder(obstacles).filter((obstacle) => outlastsApproval(obstacle, kase, round));
  if (!first) return { outcome: 'approved', reason: null };
  return { outcome: 'inconclusive', reason: describeObstacle(first, kase.label).replace(/\.$/, '') };
}

/** Whether a finished round would approve if it ended now, and yet no approval covers what another clone has added. */
export function isOvertaken(kase: Case, round: Round, history: History): boolean {
  return (
    listObstacles(history, { block_on: round.block_on }).some(awaitsReview) &&
    decideOutcome(kase, round, history).outcome === 'approved'
  );
}

/** An approval vouches for less than this round has to, if its base excused a file that this round's does not. */
function isAlreadyApproved(history: History, round: Round): boolean {
  const excused = new Set(listExcusedPaths(round));
  return verdictsOn(history, 'approved').some(
    ({ kase, verdict }) =>
      !verdict.unsigned && listExcusedPaths(findRoundBehind(kase, verdict)).every((path) => excused.has(path)),
  );
}

/** Whether the obstacle is one that this round's reviewers have no power to remove. */
function outlastsApproval(obstacle: Obstacle, kase: Case, round: Round): boolean {
  switch (obstacle.kind) {
    case 'answered': {
      const { finding } = obstacle;
      const answers = finding.answers.filter((answer) => answer.round === null);
      if (obstacle.kase.id === kase.id) return answers.some(({ clock }) => clock > round.clock);
      // A fix that left the content as it was must be checked, by this round's reviewers or by those of its own case.
      const wasShown = !round.blind && !isLintOnly(finding) && answers.every(({ at }) => at <= round.at);
      const isChecked = wasShown || finding.settled;
      return !isChecked && finding.state === 'addressed' && wasRaisedOn(finding, round.subject.digest);
    }
    case 'rejected-by-round':
      return !mayRoundSupersede(obstacle);
    // These are for the gate to judge. The approval is worth recording all the same.
    case 'damaged':
    case 'lost-event':
    case 'policy':
    case 'unsigned':
    case 'interrupted':
    case 'too-few-votes':
    case 'unreviewed':
      return false;
    default:
      return true;
  }
}
