import { readHistory } from '../cases/related-cases.js';
import type { Case } from '../core/case.js';
import { inWorkingOrder, type NextStep, nextStep, resumeStep, type Situation } from '../core/next-step.js';
import { describeObstacle } from '../core/obstacle-text.js';
import { listObstacles, type Obstacle } from '../core/obstacles.js';
import type { Policy } from '../core/policy.js';
import { type Standing, standingOf } from '../core/standing.js';
import type { Subject } from '../core/subject.js';
import { viewLedger } from '../ledger/view.js';
import { selectorFor } from '../subjects/kinds.js';
import { selectorWords } from '../subjects/select.js';
import type { Workspace } from '../workspace/workspace.js';

export interface ObstacleView {
  kind: Obstacle['kind'];
  /** In a sentence. */
  text: string;
  case: string | null;
  finding: string | null;
}

/** What every face shows of a standing. Both are empty when the gate is open. */
export interface InTheWay {
  /** In the order in which to deal with them. */
  in_the_way: ObstacleView[];
  next: NextStep | null;
}

type Blocked = Pick<Standing, 'obstacles'> & Partial<Pick<Standing, 'state' | 'atRoundLimit'>>;

export function showInTheWay(
  { obstacles, state, atRoundLimit = [] }: Blocked,
  where: Omit<Situation, 'obstacles' | 'isNew' | 'atRoundLimit'>,
): InTheWay {
  return {
    in_the_way: inWorkingOrder(obstacles).map((obstacle) => ({
      kind: obstacle.kind,
      text: describeObstacle(obstacle, where.ownCase),
      case: 'kase' in obstacle ? obstacle.kase.label : null,
      finding: 'finding' in obstacle ? obstacle.finding.label : null,
    })),
    next: nextStep({ ...where, obstacles, atRoundLimit, isNew: state === 'never-reviewed' }),
  };
}

/** For a revision of a case's subject, which the next step's command then chooses. */
export function showForSubject(workspace: Workspace, kase: Case, subject: Subject, standing: Blocked): InTheWay {
  const usualCase = kase.place === null ? null : kase.label;
  const words = selectorWords(selectorFor(workspace, subject));
  return showInTheWay(standing, { subject: words, ownCase: kase.label, usualCase });
}

/** For a case's own subject. An unfinished workflow comes before anything else but a repair. */
export function showForCase(workspace: Workspace, kase: Case, standing: Standing | null): InTheWay {
  const shown = standing && kase.subject ? showForSubject(workspace, kase, kase.subject, standing) : showUnbound(kase);
  const run = kase.runs.at(-1);
  // Reproductions are optional, so a run of `prove` that was left for another round is over.
  const isLeft = run?.workflow === 'prove' && kase.rounds.some(({ at }) => at > run.at);
  const resumes = run && !run.ending && !isLeft && shown.next?.action !== 'repair';
  return resumes ? { ...shown, next: resumeStep(kase.label, run.workflow) } : shown;
}

/** What is in the way of the revision that a case last saw. */
export function readInTheWay(workspace: Workspace, kase: Case, policy: Policy): InTheWay {
  const history = kase.subject && readHistory(workspace, viewLedger(workspace.store), kase.subject);
  return showForCase(workspace, kase, history && standingOf(history, policy));
}

/** A case with no content has no gate, but its damage and its open findings still want attention. */
function showUnbound(kase: Case): InTheWay {
  const obstacles = listObstacles({ digest: '', cases: [kase], past: [] }, { block_on: 'question' }).filter(
    ({ kind }) => ['damaged', 'open', 'needs-person'].includes(kind),
  );
  return showInTheWay({ obstacles }, { subject: [], ownCase: kase.label, usualCase: null });
}
