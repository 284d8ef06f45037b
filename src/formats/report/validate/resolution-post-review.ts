import type { ParsedResolution } from '../read/parse-resolution.js';
import { type ParsedReview, parseReview, sourceItemIds } from '../read/parse-review.js';
import { RECOMMENDATIONS, REPORT_TYPES } from '../vocabulary.js';
import { hasGenerationWords, isTerminal, type Related } from './chain.js';
import * as must from './must.js';
import { inOtherFile, type Problems, problem, wrongField } from './problem.js';
import { reviewProblems } from './review.js';

/** `text` is the resolution's own: it is a parent of the review that it links to. */
export function* postReviewLinkProblems(report: ParsedResolution, text: string, related: Related): Problems {
  const { postReview } = report;
  yield* staysWithinBudget(report);
  yield* must.be('D57', postReview('Automatic follow-on receiving'), 'No');
  const required = postReview('Post-implementation review required');
  yield* must.startWith('D58', required, 'yes', 'no');
  if (required.value?.startsWith('no')) yield* noReviewIsDeclared(report);
  if (!required.value?.startsWith('yes')) return;
  yield* reviewIsDeclared(report);
  if (related.postReview === undefined) {
    yield wrongField('D60', postReview('Post-review report path'), 'lead to a file');
    return;
  }
  const review = parseReview(related.postReview);
  yield* endsThisChain(report, review);
  yield* resultIsRepeated(report, review);
  yield* reviewIsValid(report, review, { ...related, parentResolution: text });
}

function* staysWithinBudget({ source, postReview }: ParsedResolution): Problems {
  const [budget, runs] = [postReview('Post-review budget at intake'), postReview('Post-review runs used')];
  const generation = source('Source review generation').value;
  yield* must.be('D56', budget, ...['0', '1'].filter((number) => number !== generation));
  yield* must.be('D56', runs, ...(budget.value === '0' ? ['0'] : ['0', '1']));
}

function* noReviewIsDeclared({ postReview }: ParsedResolution): Problems {
  yield* must.be('D59', postReview('Post-review runs used'), '0');
  for (const name of ['generation', 'scope', 'report ID', 'report path', 'scope fingerprint']) {
    yield* must.be('D59', postReview(`Post-review ${name}`), 'None');
  }
  yield* must.be('D59', postReview('Post-review recommendation'), 'Not applicable');
}

function* reviewIsDeclared({ postReview }: ParsedResolution): Problems {
  for (const name of ['budget at intake', 'runs used', 'generation']) {
    yield* must.be('D60', postReview(`Post-review ${name}`), '1');
  }
  const scope = postReview('Post-review scope');
  if (!scope.value?.includes('affected EC')) yield wrongField('D60', scope, 'contain "affected EC"');
  yield* must.beId('D60', postReview('Post-review report ID'), 'cr');
  yield* must.be('D60', postReview('Post-review recommendation'), ...RECOMMENDATIONS);
}

function* endsThisChain(report: ParsedResolution, review: ParsedReview): Problems {
  const { outline, contract } = review;
  const whose = "the resolution's";
  yield* inOtherFile(report.postReview('Post-review report path'), 'post-review', [
    ...must.haveSections('D61', outline),
    ...must.be('D61', contract('Report type'), REPORT_TYPES.review),
    ...must.equal('D61', contract('Report ID'), report.postReview('Post-review report ID'), whose),
    ...must.equal('D61', contract('Review chain ID'), report.contract('Review chain ID'), whose),
    ...must.be('D61', contract('Review generation'), '1'),
    ...hasGenerationWords('D61', review, 1),
    ...must.equal('D61', contract('Parent review report ID'), report.source('Source report ID'), whose),
    ...must.equal('D61', contract('Parent resolution ID'), report.contract('Resolution ID'), whose),
    ...isTerminal('D61', review),
  ]);
}

function* resultIsRepeated({ postReview }: ParsedResolution, review: ParsedReview): Problems {
  const [fingerprint, whose] = [postReview('Post-review scope fingerprint'), "the post-review's"];
  yield* must.equal('D62', postReview('Post-review recommendation'), review.snapshot('Recommendation'), whose);
  yield* must.beGiven('D62', fingerprint);
  yield* must.equal('D62', fingerprint, review.contract('Scope fingerprint'), whose);
  const remaining = postReview('Remaining review items after post-review');
  yield* must.listIds('D63', remaining, 'F|T|A', sourceItemIds(review), `${whose} items`);
}

function* reviewIsValid({ postReview }: ParsedResolution, review: ParsedReview, related: Related): Problems {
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
