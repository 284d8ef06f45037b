import { type ResolutionSheet, resolutionSheet, settledRows } from '../read/resolution-sheet.js';
import { type ReviewSheet, reviewSheet } from '../read/review-sheet.js';
import { cell, type Field, findSection, givenValue, rowsIn } from '../read/sheet.js';
import { GENERATIONS, HANDOFFS, isReopenDelta, REPORT_TYPES } from '../vocabulary.js';
import {
  agrees,
  inOtherFile,
  isAmong,
  isGiven,
  isId,
  type Problems,
  problem,
  wrongCell,
  wrongField,
} from './problem.js';
import type { Related } from './related.js';

export function* firstReviewProblems({ contract, scope, handoff }: ReviewSheet, related: Related): Problems {
  yield* isAmong('R11', contract('Review trigger'), GENERATIONS[0].trigger);
  yield* isAmong('R11', scope('Scope mode'), GENERATIONS[0].scopeMode);
  for (const parent of ['Parent review report', 'Parent resolution']) {
    yield* isAmong('R12', contract(`${parent} ID`), 'None');
    yield* isAmong('R12', contract(`${parent} path`), 'None');
  }
  yield* isAmong('R12', scope('Prior resolution consulted'), 'None');
  if (related.parentReport !== undefined || related.parentResolution !== undefined) {
    yield problem('R12', contract('Review generation'), 'A generation 0 review has no parents, but one was given.');
  }
  const [status, automatic] = [handoff('Handoff status'), handoff('Automatic receiving permitted')];
  yield* isAmong('R13', status, HANDOFFS.ready, HANDOFFS.regenerate);
  if (status.value === HANDOFFS.ready) yield* isAmong('R13', automatic, 'Yes');
  if (status.value === HANDOFFS.regenerate) yield* isAmong('R13', automatic, 'No');
}

export function* postReviewProblems(report: ReviewSheet, related: Related): Problems {
  const { contract, scope, handoff } = report;
  yield* isAmong('R14', contract('Review trigger'), GENERATIONS[1].trigger);
  yield* isAmong('R14', scope('Scope mode'), GENERATIONS[1].scopeMode);
  yield* isId('R15', contract('Parent review report ID'), 'cr');
  yield* isId('R15', contract('Parent resolution ID'), 'rr');
  yield* isGiven('R15', contract('Parent review report path'));
  yield* isGiven('R15', contract('Parent resolution path'));
  yield* isGiven('R15', scope('Prior resolution consulted'));
  yield* isAmong('R16', handoff('Handoff status'), HANDOFFS.terminal);
  yield* isAmong('R16', handoff('Automatic receiving permitted'), 'No');
  yield* reconciliationIsWritten(report);
  yield* parentIsAt(contract('Parent review report path'), 'parentReport', related);
  yield* parentIsAt(contract('Parent resolution path'), 'parentResolution', related);
  if (related.parentReport !== undefined) yield* followsReport(report, reviewSheet(related.parentReport));
  if (related.parentResolution !== undefined) {
    const parent = resolutionSheet(related.parentResolution);
    yield* followsResolution(report, parent);
    yield* settledIssuesStayClosed(report, parent);
  }
}

function* reconciliationIsWritten({ sheet }: ReviewSheet): Problems {
  const section = findSection(sheet, 'Prior Resolution Reconciliation');
  const body = section.lines.map(({ text }) => text).join('\n');
  if (/^(?:none)?$/i.test(body.trim())) {
    yield problem('R17', section, 'A generation 1 review must say how it reconciles with the prior resolution.');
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

function* followsReport({ contract, items }: ReviewSheet, parent: ReviewSheet): Problems {
  const link = contract('Parent review report ID');
  yield* inOtherFile(link, 'parent report', [
    ...isAmong('R19', parent.contract('Report type'), REPORT_TYPES.review),
    ...isAmong('R19', parent.contract('Review generation'), '0'),
  ]);
  yield* agrees('R19', link, parent.contract('Report ID'), "the parent report's");
  yield* agrees('R19', contract('Review chain ID'), parent.contract('Review chain ID'), "the parent report's");
  const known = new Map([...parent.claims.values()].map(({ key, fingerprint }) => [key, fingerprint]));
  for (const item of items) {
    if ((known.get(item.key) ?? item.fingerprint) !== item.fingerprint) {
      yield wrongCell('R21', item, 'issue fingerprint', item.fingerprint, "must be the parent report's for this key");
    }
  }
}

function* followsResolution({ contract }: ReviewSheet, parent: ResolutionSheet): Problems {
  const [link, whose] = [contract('Parent resolution ID'), "the parent resolution's"];
  yield* inOtherFile(
    link,
    'parent resolution',
    isAmong('R20', parent.contract('Report type'), REPORT_TYPES.resolution),
  );
  yield* agrees('R20', link, parent.contract('Resolution ID'), whose);
  yield* agrees('R20', contract('Review chain ID'), parent.contract('Review chain ID'), whose);
  yield* agrees('R20', contract('Parent review report ID'), parent.source('Source report ID'), whose);
}

function* settledIssuesStayClosed({ sheet, items }: ReviewSheet, parent: ResolutionSheet): Problems {
  const settled = settledRows(parent);
  const rows = rowsIn(findSection(sheet, 'Prior Resolution Reconciliation')).filter(({ cells }) => cells.length >= 5);
  const reconciled = new Map(rows.map((row) => [cell(row, 2), row]));
  const reopened = new Set(rows.filter((row) => /^reopened/i.test(cell(row, 5)) && isReopenDelta(cell(row, 4))));
  for (const item of items) {
    const row = reconciled.get(item.fingerprint);
    const verdict = settled.get(item.fingerprint)?.verdict;
    if (verdict && !(row && reopened.has(row))) {
      const remedy =
        'a reconciliation row that says "reopened", with "kind:code|contract|evidence; ref:TEXT; change:TEXT"';
      yield problem('R22', row ?? item, `${item.id} was settled as ${verdict}. Raising it again takes ${remedy}.`);
    }
    if (row && /^kept closed/i.test(cell(row, 5))) {
      yield problem('R23', row, `This issue is kept closed, but is raised as ${item.id}.`);
    }
  }
}
