import type { ParsedReview } from '../read/parse-review.js';
import { RECOMMENDATIONS, REPORT_TYPES } from '../vocabulary.js';
import type { Related } from './chain.js';
import * as must from './must.js';
import { type Problems, wrongField } from './problem.js';
import { firstReviewProblems, postReviewProblems } from './review-generations.js';
import { itemProblems } from './review-items.js';
import { outcomeProblems } from './review-outcome.js';

export function* reviewProblems(report: ParsedReview, related: Related): Problems {
  yield* structureProblems(report);
  const generation = report.contract('Review generation').value;
  if (generation === '0') yield* firstReviewProblems(report, related);
  if (generation === '1') yield* postReviewProblems(report, related);
  yield* itemProblems(report);
  yield* outcomeProblems(report);
}

function* structureProblems({ outline, contract, scope, orchestration, snapshot }: ParsedReview): Problems {
  yield* must.haveSections('R1', outline);
  yield* must.haveSectionsInOrder('R2', outline);
  yield* must.be('R3', contract('Report type'), REPORT_TYPES.review);
  yield* must.beId('R4', contract('Report ID'), 'cr');
  yield* must.beId('R4', contract('Review chain ID'), 'rc');
  yield* must.be('R5', contract('Review generation'), '0', '1');
  yield* must.be('R6', contract('Git mutation during review'), 'None');
  yield* must.be('R7', orchestration('Orchestration decision'), 'Single reviewer', 'Parallel specialists');
  const assessor = orchestration('Assessment subagent');
  yield* must.startWith('R8', assessor, 'R0 launched', 'Subagent unavailable', 'Coordinator assessment');
  yield* must.be('R9', snapshot('Recommendation'), ...RECOMMENDATIONS);
  if (!scope('Completion').value) yield wrongField('R10', scope('Completion'), 'have a value');
}
