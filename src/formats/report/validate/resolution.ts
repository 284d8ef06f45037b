import { type ParsedResolution, parseResolution } from '../read/parse-resolution.js';
import { type ParsedReview, parseReview } from '../read/parse-review.js';
import { findSection } from '../read/syntax.js';
import { GENERATIONS, REPORT_TYPES } from '../vocabulary.js';
import { namesParent, type Related } from './chain.js';
import * as must from './must.js';
import { inOtherFile, type Problems, problem } from './problem.js';
import { challengeProblems } from './resolution-challenges.js';
import { finalStateProblems } from './resolution-final-state.js';
import { implementationProblems } from './resolution-implementation.js';
import { chainProblems, ledgerProblems } from './resolution-ledger.js';
import { lineageProblems } from './resolution-lineage.js';
import { postReviewLinkProblems } from './resolution-post-review.js';

export function* resolutionProblems(text: string, related: Related): Problems {
  const report = parseResolution(text);
  const source = related.sourceReport === undefined ? undefined : parseReview(related.sourceReport);
  const parent = related.parentResolution === undefined ? undefined : parseResolution(related.parentResolution);
  const generation = report.source('Source review generation').value;
  yield* structureProblems(report);
  if (source) yield* describesSource(report, source);
  if (generation === '0') yield* answersFirstReview(report, parent);
  if (generation === '1') yield* answersPostReview(report, parent);
  yield* lineageProblems(report, source, parent);
  yield* chainProblems(report);
  yield* ledgerProblems(report, source);
  yield* challengeProblems(report);
  yield* implementationProblems(report);
  yield* postReviewLinkProblems(report, text, related);
  yield* finalStateProblems(report);
  yield* must.passSelfCheck('D75', findSection(report.outline, 'Resolution Self-Check'));
}

function* structureProblems({ outline, contract, source, orchestration }: ParsedResolution): Problems {
  yield* must.haveSections('D1', outline);
  yield* must.haveSectionsInOrder('D1', outline);
  yield* must.be('D2', contract('Report type'), REPORT_TYPES.resolution);
  yield* must.beId('D3', contract('Resolution ID'), 'rr');
  yield* must.beId('D3', contract('Review chain ID'), 'rc');
  yield* must.be('D4', contract('Git index mutation by this workflow'), 'None');
  const assessor = orchestration('Assessment subagent');
  yield* must.startWith('D5', assessor, 'V0 launched', 'Subagent unavailable', 'Coordinator assessment');
  yield* must.be('D6', orchestration('Orchestration decision'), 'Single verifier', 'Parallel specialists');
  yield* must.be('D7', source('Source review generation'), '0', '1');
}

const SOURCE_FIELDS = {
  'Source report ID': 'Report ID',
  'Review chain ID': 'Review chain ID',
  'Source review generation': 'Review generation',
  'Source review trigger': 'Review trigger',
  'Source parent resolution ID': 'Parent resolution ID',
  'Source parent resolution path': 'Parent resolution path',
};

function* describesSource(report: ParsedResolution, { contract }: ParsedReview): Problems {
  const link = report.source('Source report ID');
  yield* inOtherFile(link, 'source report', must.be('D8', contract('Report type'), REPORT_TYPES.review));
  for (const [here, there] of Object.entries(SOURCE_FIELDS)) {
    yield* must.equal('D9', report.source(here), contract(there), "the source report's");
  }
}

function* answersFirstReview({ source }: ParsedResolution, parent?: ParsedResolution): Problems {
  yield* must.be('D10', source('Continuation authority'), GENERATIONS[0].authority);
  yield* must.be('D10', source('Source parent resolution ID'), 'None');
  yield* must.be('D10', source('Source parent resolution path'), 'None');
  if (parent) {
    const message = 'A generation 0 source has no parent resolution, but one was given.';
    yield problem('D10', source('Source review generation'), message);
  }
}

function* answersPostReview({ contract, source }: ParsedResolution, parent?: ParsedResolution): Problems {
  const link = source('Source parent resolution ID');
  yield* must.be('D11', source('Continuation authority'), GENERATIONS[1].authority);
  yield* must.beId('D11', link, 'rr');
  yield* must.beGiven('D11', source('Source parent resolution path'));
  if (parent) yield* namesParent('D12', link, contract('Review chain ID'), parent);
  else yield problem('D11', link, 'A generation 1 source needs its parent: give --parent-resolution.');
}
