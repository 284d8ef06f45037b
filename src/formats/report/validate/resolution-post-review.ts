import type { ResolutionSheet } from '../read/resolution-sheet.js';
import { type ReviewSheet, reviewSheet, sourceItemIds } from '../read/review-sheet.js';
import { idsIn } from '../read/sheet.js';
import { GENERATIONS, HANDOFFS, RECOMMENDATIONS, REPORT_TYPES } from '../vocabulary.js';
import {
  agrees,
  hasExactly,
  hasSections,
  inOtherFile,
  isAmong,
  isGiven,
  isId,
  opensWith,
  type Problems,
  problem,
  wrongField,
} from './problem.js';
import type { Related } from './related.js';
import { reviewProblems } from './review.js';

/** `text` is the resolution's own: it is a parent of the review that it links to. */
export function* postReviewLinkProblems(report: ResolutionSheet, text: string, related: Related): Problems {
  const { postReview } = report;
  yield* staysWithinBudget(report);
  yield* isAmong('D57', postReview('Automatic follow-on receiving'), 'No');
  const required = postReview('Post-implementation review required');
  yield* opensWith('D58', required, 'yes', 'no');
  if (required.value?.startsWith('no')) yield* noReviewIsDeclared(report);
  if (!required.value?.startsWith('yes')) return;
  yield* reviewIsDeclared(report);
  if (related.postReview === undefined) {
    yield wrongField('D60', postReview('Post-review report path'), 'lead to a file');
    return;
  }
  const review = reviewSheet(related.postReview);
  yield* endsThisChain(report, review);
  yield* resultIsRepeated(report, review);
  yield* reviewIsValid(report, review, { ...related, parentResolution: text });
}

function* staysWithinBudget({ source, postReview }: ResolutionSheet): Problems {
  const [budget, runs] = [postReview('Post-review budget at intake'), postReview('Post-review runs used')];
  const generation = source('Source review generation').value;
  yield* isAmong('D56', budget, ...['0', '1'].filter((number) => number !== generation));
  yield* isAmong('D56', runs, ...(budget.value === '0' ? ['0'] : ['0', '1']));
}

function* noReviewIsDeclared({ postReview }: ResolutionSheet): Problems {
  yield* isAmong('D59', postReview('Post-review runs used'), '0');
  for (const name of ['generation', 'scope', 'report ID', 'report path', 'scope fingerprint']) {
    yield* isAmong('D59', postReview(`Post-review ${name}`), 'None');
  }
  yield* isAmong('D59', postReview('Post-review recommendation'), 'Not applicable');
}

function* reviewIsDeclared({ postReview }: ResolutionSheet): Problems {
  for (const name of ['budget at intake', 'runs used', 'generation']) {
    yield* isAmong('D60', postReview(`Post-review ${name}`), '1');
  }
  const scope = postReview('Post-review scope');
  if (!scope.value?.includes('affected EC')) yield wrongField('D60', scope, 'contain "affected EC"');
  yield* isId('D60', postReview('Post-review report ID'), 'cr');
  yield* isAmong('D60', postReview('Post-review recommendation'), ...RECOMMENDATIONS);
}

function* endsThisChain(report: ResolutionSheet, { sheet, contract, scope, handoff }: ReviewSheet): Problems {
  const whose = "the resolution's";
  yield* inOtherFile(report.postReview('Post-review report path'), 'post-review', [
    ...hasSections('D61', sheet),
    ...isAmong('D61', contract('Report type'), REPORT_TYPES.review),
    ...agrees('D61', contract('Report ID'), report.postReview('Post-review report ID'), whose),
    ...agrees('D61', contract('Review chain ID'), report.contract('Review chain ID'), whose),
    ...isAmong('D61', contract('Review generation'), '1'),
    ...isAmong('D61', contract('Review trigger'), GENERATIONS[1].trigger),
    ...isAmong('D61', scope('Scope mode'), GENERATIONS[1].scopeMode),
    ...agrees('D61', contract('Parent review report ID'), report.source('Source report ID'), whose),
    ...agrees('D61', contract('Parent resolution ID'), report.contract('Resolution ID'), whose),
    ...isAmong('D61', handoff('Handoff status'), HANDOFFS.terminal),
    ...isAmong('D61', handoff('Automatic receiving permitted'), 'No'),
  ]);
}

function* resultIsRepeated({ postReview }: ResolutionSheet, review: ReviewSheet): Problems {
  const [fingerprint, whose] = [postReview('Post-review scope fingerprint'), "the post-review's"];
  yield* agrees('D62', postReview('Post-review recommendation'), review.snapshot('Recommendation'), whose);
  yield* isGiven('D62', fingerprint);
  yield* agrees('D62', fingerprint, review.contract('Scope fingerprint'), whose);
  const remaining = postReview('Remaining review items after post-review');
  const ids = { found: idsIn(remaining.value, 'F|T|A'), wanted: sourceItemIds(review) };
  yield* hasExactly('D63', remaining, ids, `${whose} items`);
}

function* reviewIsValid({ postReview }: ResolutionSheet, review: ReviewSheet, related: Related): Problems {
  const link = postReview('Post-review report path');
  if (related.sourceReport === undefined) {
    yield problem('D64', link, 'A post-review is checked against the source: give --source-report.');
    return;
  }
  const parents: Related = {
    parentReport: related.sourceReport,
    parentResolution: related.parentResolution,
    leadsTo: (path, _from, to) =>
      related.leadsTo?.(path, 'postReview', to === 'parentReport' ? 'sourceReport' : 'report') ?? true,
  };
  for (const { rule, line, message } of reviewProblems(review, parents)) {
    yield problem('D64', link, `The post-review breaks ${rule} on its line ${line}: ${message}`);
  }
}
