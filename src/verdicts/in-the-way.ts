import { existsSync } from 'node:fs';
import { currentSubject } from '../cases/find-case.js';
import { type Case, findRoundBehind } from '../core/case.js';
import { inWorkingOrder, type NextStep, nextStep, resumeStep, type Situation } from '../core/next-step.js';
import { describeObstacle } from '../core/obstacle-text.js';
import { type History, listObstacles, type Obstacle } from '../core/obstacles.js';
import { stillFails } from '../core/reproduction.js';
import { listExcusedPaths } from '../core/round.js';
import { hasStep, type Run } from '../core/run.js';
import type { Standing } from '../core/standing.js';
import type { Subject } from '../core/subject.js';
import { runSettingsPath } from '../ledger/kept.js';
import { viewLedger } from '../ledger/view.js';
import { selectorFor } from '../subjects/kinds.js';
import { selectorWords } from '../subjects/select.js';
import type { Config } from '../workspace/config.js';
import type { Workspace } from '../workspace/workspace.js';
import { readStanding } from './read-standing.js';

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

type Blocked = Pick<Standing, 'obstacles'> & Partial<Pick<Standing, 'state' | 'circumstances'>>;

export function showInTheWay(
  { obstacles, state, circumstances }: Blocked,
  where: Pick<Situation, 'subject' | 'ownCase' | 'usualCase'>,
): InTheWay {
  const lacksSigner = obstacles.some(({ kind }) => kind === 'unsigned');
  return {
    in_the_way: inWorkingOrder(obstacles).map((obstacle) => ({
      kind: obstacle.kind,
      text: describeObstacle(obstacle, where.ownCase, lacksSigner),
      case: 'kase' in obstacle ? obstacle.kase.label : null,
      finding: 'finding' in obstacle ? obstacle.finding.label : null,
    })),
    next: nextStep({ ...where, ...circumstances, obstacles, isNew: state === 'never-reviewed' }),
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
  const run = findUnfinishedRun(kase);
  // Only a consultation can go on in another clone than the one that started it.
  const canResume = run && (run.workflow === 'consult' || existsSync(runSettingsPath(workspace.store, run.id)));
  return canResume && shown.next?.action !== 'repair'
    ? { ...shown, next: resumeStep(kase.label, run.workflow) }
    : shown;
}

/** The case's latest run, if it has work left. */
export function findUnfinishedRun({ runs, rounds }: Case): Run | null {
  const run = runs.at(-1);
  if (!run || run.ending) return null;
  // Reproductions are optional, and so is the question that follows a written plan. Another round leaves them behind.
  const isOptional = run.workflow === 'prove' || (run.workflow === 'consolidate' && hasStep(run, 'write'));
  return isOptional && rounds.some(({ at }) => at > run.at) ? null : run;
}

/**
 * Where the revision that a case last saw stands, or null if it has seen none. A fix that has been proven since then
 * needs a review, and no second fix.
 */
export async function readLastStanding(
  workspace: Workspace,
  config: Config,
  kase: Case,
  history?: History,
): Promise<Standing | null> {
  const { subject } = kase;
  if (!subject) return null;
  let standing = await readStanding(workspace, config, subject, history);
  if (standing.state === 'approved' && listExcusedPaths(findRoundBehind(standing.kase, standing.verdict)).length > 0) {
    // After a rebase the same revision rests on another base, which may want those files seen.
    const now = (await currentSubject(workspace, viewLedger(workspace.store), kase))?.subject;
    if (now?.digest === subject.digest) standing = await readStanding(workspace, config, now, history);
  }
  const update = (obstacle: Obstacle): Obstacle =>
    obstacle.kind === 'reproduction-fails' && !stillFails(obstacle.finding)
      ? { kind: 'answered', kase: obstacle.kase, finding: obstacle.finding }
      : obstacle;
  return { ...standing, obstacles: standing.obstacles.map(update) };
}

/** Whether the author's next step is a review. */
export function isReviewDue({ obstacles, circumstances }: Standing): boolean {
  const anywhere = { subject: [], ownCase: null, usualCase: null, isNew: false };
  const step = nextStep({ ...anywhere, areAnswersSeen: circumstances.areAnswersSeen, obstacles });
  return step?.action === 'review' && step.who === 'author';
}

/** What is in the way of the revision that a case last saw. */
export async function readInTheWay(workspace: Workspace, config: Config, kase: Case): Promise<InTheWay> {
  return showForCase(workspace, kase, await readLastStanding(workspace, config, kase));
}

/** A case with no content has no gate, but its damage and its open findings still want attention. */
function showUnbound(kase: Case): InTheWay {
  const obstacles = listObstacles({ digest: '', cases: [kase], past: [] }, { block_on: 'question' }).filter(
    ({ kind }) => ['damaged', 'open', 'needs-person'].includes(kind),
  );
  return showInTheWay({ obstacles }, { subject: [], ownCase: kase.label, usualCase: null });
}
