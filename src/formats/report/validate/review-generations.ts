import { type ParsedResolution, parseResolution, settledRows } from '../read/parse-resolution.js';
import { type ParsedReview, parseReview } from '../read/parse-review.js';
import { blockText, type Field, findSection, givenValue, readTable } from '../read/syntax.js';
import { HANDOFFS, isReopenDelta, REPORT_TYPES } from '../vocabulary.js';
import { hasGenerationWords, isTerminal, namesParent, type Related } from './chain.js';
import * as must from './must.js';
import { inOtherFile, type Problems, problem, wrongCell, wrongField } from './problem.js';

export function* firstReviewProblems(report: ParsedReview, related: Related): Problems {
  const { contract, scope, handoff } = report;
  yield* hasGenerationWords('R11', report, 0);
  for (const parent of ['Parent review report', 'Parent resolution']) {
    yield* must.be('R12', contract(`${parent} ID`), 'None');
    yield* must.be('R12', contract(`${parent} path`), 'None');
  }
  yield* must.be('R12', scope('Prior resolution consulted'), 'None');
  if (related.parentReport !== undefined || related.parentResolution !== undefined) {
    yield problem('R12', contract('Review generation'), 'A generation 0 review has no parents, but one was given.');
  }
  const [status, automatic] = [handoff('Handoff status'), handoff('Automatic receiving permitted')];
  yield* must.be('R13', status, HANDOFFS.ready, HANDOFFS.regenerate);
  if (status.value === HANDOFFS.ready) yield* must.be('R13', automatic, 'Yes');
  if (status.value === HANDOFFS.regenerate) yield* must.be('R13', automatic, 'No');
}

export function* postReviewProblems(report: ParsedReview, related: Related): Problems {
  const { outline, contract, scope } = report;
  yield* hasGenerationWords('R14', report, 1);
  yield* must.beId('R15', contract('Parent review report ID'), 'cr');
  yield* must.beId('R15', contract('Parent resolution ID'), 'rr');
  yield* must.beGiven('R15', contract('Parent review report path'));
  yield* must.beGiven('R15', contract('Parent resolution path'));
  yield* must.beGiven('R15', scope('Prior resolution consulted'));
  yield* isTerminal('R16', report);
  const section = findSection(outline, 'Prior Resolution Reconciliation');
  if (/^(?:none)?$/i.test(blockText(section))) {
    yield problem('R17', section, 'A generation 1 review must say how it reconciles with the prior resolution.');
  }
  yield* parentIsAt(contract('Parent review report path'), 'parentReport', related);
  yield* parentIsAt(contract('Parent resolution path'), 'parentResolution', related);
  if (related.parentReport !== undefined) yield* followsReport(report, parseReview(related.parentReport));
  if (related.parentResolution !== undefined) {
    const parent = parseResolution(related.parentResolution);
    const whose = "the parent resolution's";
    yield* namesParent('R20', contract('Parent resolution ID'), contract('Review chain ID'), parent);
    yield* must.equal('R20', contract('Parent review report ID'), parent.source('Source report ID'), whose);
    yield* settledIssuesStayClosed(report, parent);
  }
}

function* parentIsAt(link: Field, role: 'parentReport' | 'parentResolution', related: Related): Problems {
  const flag = role === 'parentReport' ? '--parent-report' : '--parent-resolution';
  const path = givenValue(link);
  if (related[role] === undefined) yield problem('R18', link, `A generation 1 review needs its parent: give ${flag}.`);
  else if (path && related.leadsTo?.(path, 'report', role) === false) {
    yield wrongField('R18', link, 'lead to the file that was given as that parent');
  }
}

function* followsReport({ contract, items }: ParsedReview, parent: ParsedReview): Problems {
  const link = contract('Parent review report ID');
  yield* inOtherFile(link, 'parent report', [
    ...must.be('R19', parent.contract('Report type'), REPORT_TYPES.review),
    ...must.be('R19', parent.contract('Review generation'), '0'),
  ]);
  yield* must.equal('R19', link, parent.contract('Report ID'), "the parent report's");
  yield* must.equal('R19', contract('Review chain ID'), parent.contract('Review chain ID'), "the parent report's");
  const known = new Map([...parent.claims.whole.values()].map(({ key, fingerprint }) => [key, fingerprint]));
  for (const item of items) {
    if ((known.get(item.key) ?? item.fingerprint) !== item.fingerprint) {
      yield wrongCell('R21', item, 'issue fingerprint', item.fingerprint, "must be the parent report's for this key");
    }
  }
}

function* settledIssuesStayClosed({ outline, items }: ParsedReview, parent: ParsedResolution): Problems {
  const settled = settledRows(parent);
  const table = readTable(outline, 'Prior Resolution Reconciliation', null, ['hash', 'parent', 'delta', 'decision']);
  const rows = table.rows.filter(({ cells }) => cells.length >= table.width);
  const reconciled = new Map(rows.map((row) => [row.hash, row]));
  const reopened = new Set(rows.filter((row) => /^reopened/i.test(row.decision) && isReopenDelta(row.delta)));
  for (const item of items) {
    const row = reconciled.get(item.fingerprint);
    const verdict = settled.get(item.fingerprint)?.verdict;
    if (verdict && !(row && reopened.has(row))) {
      const remedy =
        'a reconciliation row that says "reopened", with "kind:code|contract|evidence; ref:TEXT; change:TEXT"';
      yield problem('R22', row ?? item, `${item.id} was settled as ${verdict}. Raising it again takes ${remedy}.`);
    }
    if (row && /^kept closed/i.test(row.decision)) {
      yield problem('R23', row, `This issue is kept closed, but is raised as ${item.id}.`);
    }
  }
}
