import { describe, expect, test } from 'vitest';
import { validateReport } from '../../../src/formats/report/validate/validate.ts';
import {
  addShortRow,
  all,
  claim,
  DELTA,
  drop,
  dropRow,
  editLine,
  hashOf,
  keyOf,
  POST_REVIEW,
  RESOLUTION,
  REVIEW,
  rekey,
  repeatRow,
  review,
  set,
  setCell,
  swap,
} from './chain.js';

const [INDEX, GAPS, AREAS] = ['Complete Findings Index', 'Test Gaps', 'Review Coverage Ledger'];
const PARENTS = { parentReport: REVIEW, parentResolution: RESOLUTION };
const broken = (text, related) => [...new Set(validateReport(text, related).map(({ rule }) => rule))].sort().join(' ');
const entry = (words) => rekey(keyOf('borrow'), keyOf(words));
const gapBasis = (basis) => setCell(GAPS, 'T1', 10, basis);

describe('a generation 0 review', () => {
  test('is valid with findings of each severity, test gaps and an uncovered area', () => {
    expect(validateReport(REVIEW)).toEqual([]);
  });

  test.each([
    ['R1', 'a missing heading', drop('## Evidence Appendix')],
    ['R2', 'headings out of order', all(drop('## Evidence Appendix'), (text) => `${text}\n## Evidence Appendix\n`)],
    ['R3', 'the type of a resolution', set('Report type', 'receiving-code-review')],
    ['R3', 'no type', drop('- Report type')],
    ['R4', 'a short report ID', swap('cr-20260301-first1', 'cr-20260301-first')],
    ['R4', 'a chain ID with the wrong prefix', set('Review chain ID', 'cr-20260301-loans1')],
    ['R5', 'generation 2', set('Review generation', 2)],
    ['R6', 'a git mutation', set('Git mutation during review', 'staged a file')],
    ['R7', "a resolution's orchestration", set('Orchestration decision', 'Single verifier')],
    ['R8', 'no assessment', drop('- Assessment subagent')],
    ['R9', 'an unknown recommendation', set('Recommendation', 'Ship it')],
    ['R10', 'no completion', drop('- Completion')],
    ['R11', 'a later trigger', set('Review trigger', 'post-implementation')],
    ['R11', 'a partial scope', set('Scope mode', 'some files')],
    ['R12', 'a parent', set('Parent resolution path', 'old.md')],
    ['R12', 'a prior resolution', set('Prior resolution consulted', 'none')],
    ['R13', 'the terminal handoff', set('Handoff status', 'Terminal post-review - return to user/owner')],
    ['R13', 'a ready handoff that forbids receiving', set('Automatic receiving permitted', 'No')],
    ['R13', 'receiving of a report to regenerate', set('Handoff status', 'Regenerate before implementation')],
    ['R24', 'a short row', addShortRow(INDEX, 'F1', 'F9')],
    ['R24', 'a repeated test gap', repeatRow(GAPS, 'T1')],
    ['R24 R36', 'a test gap that is a question', setCell(GAPS, 'T2', 2, 'Question')],
    ['R25', 'a test gap with the key of a finding', rekey(keyOf('return', 'T'), keyOf('return'))],
    ['R25', 'a version that reads as an ID', entry('/api/v2/loans')],
    ['R25', 'a type argument in a key', entry('Promise<void>')],
    ['R25', 'an unknown entry', entry('Unknown')],
    ['R26', 'a reworded key', swap('entry=waive', 'entry=forgive')],
    ['R27', 'a basis in prose', gapBasis('the lending rules')],
    ['R27', 'an unknown kind of basis', gapBasis('kind:hunch; strength:authoritative; evidence:a feeling')],
    ['R27', 'an authoritative test', gapBasis('kind:test-evidence; strength:authoritative; evidence:a test')],
    ['R27', 'a defect on an inferred basis', gapBasis('kind:test-evidence; strength:inferred; evidence:a test')],
    ['R27', 'a link as evidence', gapBasis('kind:requirement; strength:authoritative; evidence:[rules](a.md)')],
    ['R28', 'one issue twice', entry('renew')],
    ['R29', 'a card with an em dash', swap('### F2 Major -', '### F2 Major —')],
    ['R29', 'a card with no row', swap('## Test Gaps', '### F9 Minor - Stray\n\n## Test Gaps')],
    ['R29', 'two cards for a finding', swap('## Test Gaps', '### F3 Minor - Again\n\n## Test Gaps')],
    ['R30', 'a card of another severity', swap('### F2 Major', '### F2 Minor')],
    ['R30', 'a card with no key', drop('Issue key:')],
    ['R30', 'a card with another basis', editLine('Expected basis:', () => 'Expected basis: other')],
    ['R31 R38', 'no areas', all(dropRow(AREAS, 'A1'), dropRow(AREAS, 'A2'))],
    ['R31', 'a repeated area', repeatRow(AREAS, 'A1')],
    ['R32', 'two findings in a status', setCell(AREAS, 'A1', 6, 'Finding F1, F2')],
    ['R32', 'a status with an unknown finding', setCell(AREAS, 'A1', 6, 'Finding F9')],
    ['R33', 'an uncovered area with no next step', setCell(AREAS, 'A2', 8, 'n/a')],
    ['R34', 'a blocker that does not block', set('Recommendation', 'Changes requested')],
    ['R35', 'a finding in neither list', set('Deferred finding IDs', 'None')],
    ['R35', 'a finding in both lists', set('Deferred finding IDs', 'F2, F3')],
    ['R35', 'an actionable question', set('Actionable finding IDs', 'F1, F2, F4')],
    ['R35', 'a range of IDs', all(set('Actionable finding IDs', 'F1-F3'), set('Deferred finding IDs', 'None'))],
    ['R36', 'a deferred major gap', all(set('Actionable test-gap IDs', 'None'), set('Deferred test-gap IDs', 'T1 T2'))],
    ['R37', 'a forgotten question', drop('- Open question IDs')],
    ['R38', 'a covered area listed as open', set('Open coverage area IDs', 'A1, A2')],
    ['R39', 'a handoff of another report', set('Source report ID', 'cr-20260301-other1')],
    ['R39', 'a handoff of another scope', set('Scope fingerprint to recheck', 'sha256:def')],
    ['R40', 'a failed self-check', swap('- `yes` ', '- `no` ')],
  ])('breaks %s with %s', (rules, _, edit) => {
    expect(broken(edit(REVIEW))).toBe(rules);
  });

  test('breaks R12 when a parent is given', () => {
    expect(broken(REVIEW, { parentReport: REVIEW })).toBe('R12');
  });

  test.each([
    ['the newer assessment', set('Assessment subagent', 'Coordinator assessment - a small change')],
    ['no assessor', set('Assessment subagent', 'Subagent unavailable - coordinator fallback')],
    [
      'a handoff to regenerate',
      all(set('Handoff status', 'Regenerate before implementation'), set('Automatic receiving permitted', 'No')),
    ],
    ['an entry that only a resolution refuses', entry('tbd')],
    ['an actionable minor', all(set('Actionable finding IDs', 'F1, F2, F3'), drop('- Deferred finding IDs'))],
  ])('may have %s', (_, edit) => {
    expect(validateReport(edit(REVIEW))).toEqual([]);
  });

  test.each(
    [
      ['Block', { claims: [claim('T1', 'Blocker', 'borrow')] }],
      ['Changes requested', { claims: [claim('F1', 'Question', 'waive'), claim('T1', 'Major', 'borrow')] }],
      ['Discuss', { claims: [claim('F1', 'Question', 'waive'), claim('F2', 'Minor', 'renew')] }],
      ['Discuss', { claims: [], uncovered: true }],
      ['Discuss', { claims: [] }, set('Completion', 'Incomplete - out of time')],
      ['Pass with caveat', { claims: [claim('T1', 'Minor', 'borrow')] }],
      ['Pass', { claims: [] }],
    ].map(([due, content, edit = all()]) => [due, content, edit]),
  )('recommends %s and nothing else (R34, case %#)', (due, content, edit) => {
    const valid = ['Block', 'Changes requested', 'Discuss', 'Pass with caveat', 'Pass'].filter(
      (recommendation) => !broken(edit(review({ uncovered: false, ...content, recommendation }))),
    );
    expect(valid).toEqual([due]);
  });
});

describe('a generation 1 review', () => {
  const reconciliation = (text) => (report) =>
    report.replace(/(?<=## Prior Resolution Reconciliation\n)[\s\S]*(?=## Receiving Handoff)/, `\n${text}\n\n`);

  test('is valid when it reopens settled issues with a concrete change', () => {
    expect(validateReport(POST_REVIEW, PARENTS)).toEqual([]);
  });

  test.each([
    ['R14', 'the initial trigger', set('Review trigger', 'initial')],
    ['R14', 'the full scope', set('Scope mode', 'full frozen scope')],
    ['R15', 'no parent path', set('Parent review report path', 'None')],
    ['R15', 'no prior resolution', drop('- Prior resolution consulted')],
    ['R15 R20', 'a malformed parent ID', set('Parent resolution ID', 'rr-1')],
    ['R16', 'a ready handoff', set('Handoff status', 'Ready for receiving-code-review')],
    ['R16', 'automatic receiving', set('Automatic receiving permitted', 'Yes')],
    ['R17 R22', 'a bare none as reconciliation', reconciliation('NONE')],
    ['R17 R22', 'an empty reconciliation', reconciliation('')],
    ['R21 R26', 'a new fingerprint for an old key', swap(hashOf(keyOf('renew')), hashOf('other'))],
    ['R22', 'settled issues that are not reconciled', reconciliation('None.')],
    ['R22', 'a placeholder as the change', swap(DELTA, 'kind:code; ref:src/renew.js; change:TBD')],
    ['R22 R23', 'an issue both raised and kept closed', swap('reopened as F1 by the fix', 'Kept closed')],
  ])('breaks %s with %s', (rules, _, edit) => {
    expect(broken(edit(POST_REVIEW), PARENTS)).toBe(rules);
  });

  test.each([
    ['R18', 'parentReport', 'is not given', () => undefined],
    ['R18', 'parentResolution', 'is not given', () => undefined],
    ['R19', 'parentReport', 'has another type', set('Report type', 'notes')],
    ['R19', 'parentReport', 'has another ID', set('Report ID', 'cr-20260301-other1')],
    ['R19', 'parentReport', 'is of another chain', set('Review chain ID', 'rc-20260301-other1')],
    ['R19', 'parentReport', 'is generation 1', set('Review generation', 1)],
    ['R20', 'parentResolution', 'has another type', set('Report type', 'notes')],
    ['R20', 'parentResolution', 'is of another chain', set('Review chain ID', 'rc-20260301-other1')],
    ['R20', 'parentResolution', 'answers another review', set('Source report ID', 'cr-20260301-other1')],
  ])('breaks %s if its %s %s', (rules, role, _, edit) => {
    expect(broken(POST_REVIEW, { ...PARENTS, [role]: edit(PARENTS[role]) })).toBe(rules);
  });

  test('breaks R18 if a declared path leads to another file', () => {
    const leadsTo = (path) => path === 'review.md';
    expect(validateReport(POST_REVIEW, { ...PARENTS, leadsTo })).toEqual([
      { rule: 'R18', line: 13, message: expect.stringContaining('Parent resolution path') },
    ]);
  });
});
