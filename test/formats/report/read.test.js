import { expect, test } from 'vitest';
import { readResolutionReport } from '../../../src/formats/report/read/parse-resolution.ts';
import { readReviewReport } from '../../../src/formats/report/read/review-report.ts';
import {
  all,
  CLAIMS,
  drop,
  dropRow,
  LINKING_RESOLUTION,
  lineOf,
  POST_REVIEW,
  RESOLUTION,
  REVIEW,
  set,
  setCell,
  swap,
} from './chain.js';

test('a review gives its identity, scope and every item', () => {
  const report = readReviewReport(REVIEW);
  expect(report).toMatchObject({
    reportId: 'cr-20260301-first1',
    chainId: 'rc-20260301-loans1',
    generation: 0,
    parent: { reportId: null, resolutionPath: null },
    scope: { kind: 'branch diff', baseline: 'main', target: 'loans', fingerprint: 'sha256:abc' },
    recommendation: 'Block',
    automaticReceiving: true,
    uncovered: [{ id: 'A2', area: 'fines', files: 'src/fines.js', nextStep: 'run the nightly job' }],
    disagreements: [],
  });
  expect([...report.findings, ...report.testGaps]).toMatchObject(
    CLAIMS.map(({ id, severity, key, hash, basis }) => ({ id, severity, key, fingerprint: hash, basis })),
  );
  expect(report.findings[1]).toMatchObject({
    title: 'A loan is lost on renew',
    risk: 'lost loan',
    line: lineOf(REVIEW, '| `F2`'),
  });
  expect(report.findings[1].card).toMatch(/^Issue key:.*traced renew$/s);
  expect(report.testGaps[0]).toMatchObject({
    title: 'a retry',
    risk: 'regression',
    evidence: 'read the tests',
    card: '',
  });
});

test('a generation 1 review names its parents', () => {
  expect(readReviewReport(POST_REVIEW)).toMatchObject({
    generation: 1,
    automaticReceiving: false,
    parent: {
      reportId: 'cr-20260301-first1',
      reportPath: 'review.md',
      resolutionId: 'rr-20260301-answer',
      resolutionPath: 'resolution.md',
    },
    disagreements: [],
  });
});

test.each([
  ['index-card', 'F2 is Minor on its card but Major in the index', swap('### F2 Major', '### F2 Minor')],
  [
    'index-card',
    'F3 (Minor, "A loan is lost on reserve") has a card but no index row',
    dropRow('Complete Findings Index', 'F3'),
  ],
  ['index-card', 'says Major 2, but the table has 1', set('Findings count', 'Blocker 1 | Major 2')],
  ['index-card', 'its card is not under "## Major"', all(drop('## Major'), swap('## Minor', '## Major\n## Minor'))],
  ['test-gap', 'says Minor 0, but the table has 1', set('Standalone test gaps', 'Minor 0')],
  ['test-gap', 'T1: the issue fingerprint', setCell('Test Gaps', 'T1', 9, 'lost')],
  ['test-gap', 'add T2', set('Deferred test-gap IDs', 'None')],
  ['coverage-handoff', 'add A2', set('Open coverage area IDs', 'None')],
])('a disagreement of %s: %s', (aspect, words, edit) => {
  const { disagreements } = readReviewReport(edit(REVIEW));
  expect(disagreements).toContainEqual({ aspect, line: expect.any(Number), message: expect.stringContaining(words) });
});

test('a finding of an unknown severity is kept', () => {
  const report = readReviewReport(setCell('Complete Findings Index', 'F3', 2, 'Nit')(REVIEW));
  expect(report.findings[2]).toMatchObject({ id: 'F3', severity: null });
  expect(report.disagreements.map(({ message }) => message)).toContainEqual(expect.stringContaining('"Nit"'));
});

test('a resolution gives its settled decisions by fingerprint', () => {
  const decision = ({ id, key, hash }, verdict) => [hash, { id, key, fingerprint: hash, verdict, evidence: 'ran it' }];
  expect(readResolutionReport(LINKING_RESOLUTION)).toEqual({
    resolutionId: 'rr-20260301-answer',
    chainId: 'rc-20260301-loans1',
    sourceReportId: 'cr-20260301-first1',
    postReviewPath: 'post-review.md',
    settled: new Map([decision(CLAIMS[1], 'Intentional'), decision(CLAIMS[2], 'Disproved')]),
  });
});

test('neither reader takes the other kind of report', () => {
  expect(readReviewReport(RESOLUTION)).toBeNull();
  expect(readResolutionReport(REVIEW)).toBeNull();
});
