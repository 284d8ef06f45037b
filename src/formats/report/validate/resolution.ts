import { type ResolutionSheet, resolutionSheet } from '../read/resolution-sheet.js';
import { type ReviewSheet, reviewSheet } from '../read/review-sheet.js';
import { findSection } from '../read/sheet.js';
import { GENERATIONS, REPORT_TYPES } from '../vocabulary.js';
import {
  agrees,
  hasSections,
  inOtherFile,
  isAmong,
  isGiven,
  isId,
  noFailedSelfCheck,
  opensWith,
  type Problems,
  problem,
  sectionsAreInOrder,
} from './problem.js';
import type { Related } from './related.js';
import { challengeProblems } from './resolution-challenges.js';
import { finalStateProblems } from './resolution-final-state.js';
import { implementationProblems } from './resolution-implementation.js';
import { chainProblems, ledgerProblems } from './resolution-ledger.js';
import { lineageProblems } from './resolution-lineage.js';
import { postReviewLinkProblems } from './resolution-post-review.js';

export function* resolutionProblems(text: string, related: Related): Problems {
  const report = resolutionSheet(text);
  const source = related.sourceReport === undefined ? undefined : reviewSheet(related.sourceReport);
  const parent = related.parentResolution === undefined ? undefined : resolutionSheet(related.parentResolution);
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
  yield* noFailedSelfCheck('D75', findSection(report.sheet, 'Resolution Self-Check'));
}

function* structureProblems({ sheet, contract, source, orchestration }: ResolutionSheet): Problems {
  yield* hasSections('D1', sheet);
  yield* sectionsAreInOrder('D1', sheet);
  yield* isAmong('D2', contract('Report type'), REPORT_TYPES.resolution);
  yield* isId('D3', contract('Resolution ID'), 'rr');
  yield* isId('D3', contract('Review chain ID'), 'rc');
  yield* isAmong('D4', contract('Git index mutation by this workflow'), 'None');
  const assessor = orchestration('Assessment subagent');
  yield* opensWith('D5', assessor, 'V0 launched', 'Subagent unavailable', 'Coordinator assessment');
  yield* isAmong('D6', orchestration('Orchestration decision'), 'Single verifier', 'Parallel specialists');
  yield* isAmong('D7', source('Source review generation'), '0', '1');
}

const SOURCE_FIELDS = {
  'Source report ID': 'Report ID',
  'Review chain ID': 'Review chain ID',
  'Source review generation': 'Review generation',
  'Source review trigger': 'Review trigger',
  'Source parent resolution ID': 'Parent resolution ID',
  'Source parent resolution path': 'Parent resolution path',
};

function* describesSource(report: ResolutionSheet, { contract }: ReviewSheet): Problems {
  const link = report.source('Source report ID');
  yield* inOtherFile(link, 'source report', isAmong('D8', contract('Report type'), REPORT_TYPES.review));
  for (const [here, there] of Object.entries(SOURCE_FIELDS)) {
    yield* agrees('D9', report.source(here), contract(there), "the source report's");
  }
}

function* answersFirstReview({ source }: ResolutionSheet, parent?: ResolutionSheet): Problems {
  yield* isAmong('D10', source('Continuation authority'), GENERATIONS[0].authority);
  yield* isAmong('D10', source('Source parent resolution ID'), 'None');
  yield* isAmong('D10', source('Source parent resolution path'), 'None');
  if (parent) {
    const message = 'A generation 0 source has no parent resolution, but one was given.';
    yield problem('D10', source('Source review generation'), message);
  }
}

function* answersPostReview({ contract, source }: ResolutionSheet, parent?: ResolutionSheet): Problems {
  const link = source('Source parent resolution ID');
  yield* isAmong('D11', source('Continuation authority'), GENERATIONS[1].authority);
  yield* isId('D11', link, 'rr');
  yield* isGiven('D11', source('Source parent resolution path'));
  if (!parent) {
    yield problem('D11', link, 'A generation 1 source needs its parent: give --parent-resolution.');
    return;
  }
  yield* inOtherFile(
    link,
    'parent resolution',
    isAmong('D12', parent.contract('Report type'), REPORT_TYPES.resolution),
  );
  yield* agrees('D12', link, parent.contract('Resolution ID'), "the parent resolution's");
  yield* agrees('D12', contract('Review chain ID'), parent.contract('Review chain ID'), "the parent resolution's");
}
