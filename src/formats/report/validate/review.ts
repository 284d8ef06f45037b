import type { ReviewSheet } from '../read/review-sheet.js';
import { RECOMMENDATIONS, REPORT_TYPES } from '../vocabulary.js';
import { hasSections, isAmong, isId, opensWith, type Problems, sectionsAreInOrder, wrongField } from './problem.js';
import type { Related } from './related.js';
import { firstReviewProblems, postReviewProblems } from './review-generations.js';
import { itemProblems } from './review-items.js';
import { outcomeProblems } from './review-outcome.js';

export function* reviewProblems(report: ReviewSheet, related: Related): Problems {
  yield* structureProblems(report);
  const generation = report.contract('Review generation').value;
  if (generation === '0') yield* firstReviewProblems(report, related);
  if (generation === '1') yield* postReviewProblems(report, related);
  yield* itemProblems(report);
  yield* outcomeProblems(report);
}

function* structureProblems({ sheet, contract, scope, orchestration, snapshot }: ReviewSheet): Problems {
  yield* hasSections('R1', sheet);
  yield* sectionsAreInOrder('R2', sheet);
  yield* isAmong('R3', contract('Report type'), REPORT_TYPES.review);
  yield* isId('R4', contract('Report ID'), 'cr');
  yield* isId('R4', contract('Review chain ID'), 'rc');
  yield* isAmong('R5', contract('Review generation'), '0', '1');
  yield* isAmong('R6', contract('Git mutation during review'), 'None');
  yield* isAmong('R7', orchestration('Orchestration decision'), 'Single reviewer', 'Parallel specialists');
  const assessor = orchestration('Assessment subagent');
  yield* opensWith('R8', assessor, 'R0 launched', 'Subagent unavailable', 'Coordinator assessment');
  yield* isAmong('R9', snapshot('Recommendation'), ...RECOMMENDATIONS);
  if (!scope('Completion').value) yield wrongField('R10', scope('Completion'), 'have a value');
}
