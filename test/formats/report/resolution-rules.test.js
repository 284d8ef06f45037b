import { describe, expect, test } from 'vitest';
import { validateReport } from '../../../src/formats/report/validate/validate.ts';
import {
  addShortRow,
  all,
  drop,
  dropRow,
  editLine,
  editRow,
  hashOf,
  keyOf,
  LINKING_RESOLUTION,
  POST_REVIEW,
  RESOLUTION,
  REVIEW,
  rekey,
  repeatRow,
  resolution,
  review,
  SECOND_RESOLUTION,
  set,
  setCell,
  swap,
} from './chain.js';

const [LINEAGE, CHAINS, LEDGER] = ['Disposition Lineage', 'Execution Chain Reconstruction', 'Disposition Ledger'];
const [PLAN, CHANGES] = ['Implementation Plan and Delegation', 'Code Changes'];
const INFERRED = 'kind:code-history; strength:inferred; evidence:an old commit';
const broken = (text, related) => [...new Set(validateReport(text, related).map(({ rule }) => rule))].sort().join(' ');
const verdict = (id, word) => setCell(LEDGER, id, 5, word);
const action = (id, word) => setCell(LEDGER, id, 6, word);
const state = (id, word) => setCell(LEDGER, id, 7, word);
const stray = (id) => swap('## Final State', `### ${id} - Challenge to F2\n\n## Final State`);

describe('the resolution of a generation 0 review', () => {
  const related = { sourceReport: REVIEW };

  test('is valid with F, T, A and I items, with or without its source', () => {
    expect(validateReport(RESOLUTION, related)).toEqual([]);
    expect(validateReport(RESOLUTION)).toEqual([]);
  });

  test.each([
    ['D1', 'a missing heading', drop('## Residual Risks')],
    ['D1', 'headings out of order', all(drop('## Current Scope'), (text) => `${text}\n## Current Scope\n`)],
    ['D2', 'the type of a review', set('Report type', 'code-review')],
    ['D3', 'a capital in its ID', set('Resolution ID', 'rr-20260301-Answer')],
    ['D3 D9', 'a malformed chain ID', set('Review chain ID', 'loans')],
    ['D4', 'an index mutation', set('Git index mutation by this workflow', 'git add')],
    ['D5', "a review's assessor", set('Assessment subagent', 'R0 launched')],
    ['D6', "a review's orchestration", set('Orchestration decision', 'Single reviewer')],
    ['D7 D9', 'generation 2', set('Source review generation', 2)],
    ['D9', 'another source', set('Source report ID', 'cr-20260301-other1')],
    ['D9', 'another trigger', set('Source review trigger', 'unstructured')],
    ['D10', 'another authority', set('Continuation authority', 'Explicit current user instruction')],
    ['D10 D9', 'a parent', set('Source parent resolution path', 'old.md')],
    ['D13', 'a short lineage row', addShortRow(LINEAGE, 'F1', 'F9')],
    ['D13', 'a repeated lineage row', repeatRow(LINEAGE, 'T1')],
    ['D14 D17', 'a placeholder in a key', rekey(keyOf('borrow'), keyOf('tbd'))],
    ['D14 D17', 'a line in a key', rekey(keyOf('borrow', 'T'), keyOf('loans.js:4', 'T'))],
    ['D15 D17', 'a wrong fingerprint', swap(hashOf(keyOf('borrow')), hashOf('other'))],
    ['D16', 'no lineage evidence', setCell(LINEAGE, 'F1', 7, 'None')],
    ['D16 D18', 'an unknown lineage', setCell(LINEAGE, 'F1', 6, 'Old')],
    ['D17', 'a reworded key', rekey(keyOf('borrow'), keyOf('lend'))],
    ['D17 D28', 'no lineage for a test gap', dropRow(LINEAGE, 'T2')],
    ['D18', 'an inherited item', setCell(LINEAGE, 'F2', 6, 'Inherited')],
    ['D22', 'a short chain', addShortRow(CHAINS, 'EC1', 'EC9')],
    ['D22', 'a repeated chain', repeatRow(CHAINS, 'EC1')],
    ['D23', 'a basis in prose', setCell(CHAINS, 'EC4', 8, 'the rules')],
    ['D23 D33', 'a fix on a basis in prose', setCell(CHAINS, 'EC1', 8, 'the rules')],
    ['D24', 'an unknown chain status', setCell(CHAINS, 'EC4', 10, 'Partial')],
    ['D24', 'a blocked chain with no gap', setCell(CHAINS, 'EC7', 9, 'N/A')],
    ...[3, 4, 5, 6, 7, 9].map((column) => [
      'D25',
      `a placeholder in column ${column}`,
      setCell(CHAINS, 'EC1', column, 'Not checked'),
    ]),
    ['D26', 'a short ledger row', addShortRow(LEDGER, 'F1', 'F9')],
    ['D26', 'two answers to an item', repeatRow(LEDGER, 'A2')],
    ['D27', 'an unknown verdict', verdict('T2', 'Agreed')],
    ['D27 D40', 'an unknown state', state('F4', 'Waiting')],
    ['D27 D36', 'an unknown action', action('F4', 'Ask')],
    ['D27', 'no evidence', setCell(LEDGER, 'F1', 9, 'none')],
    ['D28', "another item's fingerprint", setCell(LEDGER, 'F1', 2, hashOf(keyOf('renew')))],
    ['D28', 'a fingerprint on an area', setCell(LEDGER, 'A2', 2, hashOf('area'))],
    ['D29', 'an area with no chain', setCell(LEDGER, 'A2', 3, 'N/A')],
    ['D29', 'a chain that does not exist', setCell(LEDGER, 'F1', 3, 'EC1, EC9')],
    ['D29', "another item's chain", setCell(LEDGER, 'F1', 3, 'EC2')],
    ['D29', 'a chain on an intake issue', setCell(LEDGER, 'I1', 3, 'EC1')],
    ['D30', 'no answer to an area', all(dropRow(LEDGER, 'A2'), set('Open item IDs', 'F4, I1'))],
    ['D31', 'an intake issue that was never raised', dropRow('Intake Integrity', 'I1')],
    ['D31', 'no answer to an intake issue', all(dropRow(LEDGER, 'I1'), set('Open item IDs', 'F4, A2'))],
    ['D32', 'a disproof from a blocked chain', setCell(CHAINS, 'EC3', 10, 'Blocked')],
    ['D32 D39', 'a fix from a blocked chain', setCell(CHAINS, 'EC1', 10, 'Blocked')],
    ['D33', 'a disproof on an inferred basis', setCell(CHAINS, 'EC3', 8, INFERRED)],
    ['D33 D34', 'an inferred intent', setCell(CHAINS, 'EC2', 8, INFERRED)],
    ['D29 D34', 'an intent with no chain', setCell(LEDGER, 'F2', 3, 'N/A')],
    ['D35 D43', 'a stale item carried forward', verdict('T2', 'Stale')],
    ['D36', 'an open item that needs no change', all(action('F4', 'No change needed'), state('F4', 'Not needed'))],
    ['D37', 'a confirmed item that needs no change', swap('`Disproved`', '`Confirmed`')],
    ['D38', 'started work that is carried forward', state('T2', 'Not started')],
    ['D35 D38 D73', 'blocked work on a disproved item', state('F3', 'Blocked')],
    ['D36 D39 D68 D73', 'a fix for an open item', verdict('F1', 'Open')],
    ['D39 D53 D71 D72 D73', 'a required fix that is not needed', state('F1', 'Not needed')],
    ['D40', 'an answer that is not needed', state('F4', 'Not needed')],
    ['D41', 'a repeated card', stray('C2')],
    ['D42 D44', "another item's challenge", setCell(LEDGER, 'F2', 8, 'C3')],
    ['D43', 'a narrowing with no challenge', verdict('F1', 'Narrowed')],
    ['D44', 'a card that no row names', stray('C9')],
    ['D45', 'a card with no counterclaim', drop('Counterclaim:')],
    ['D42 D45', 'a challenge to nothing', swap('Challenge to F2', 'Challenge to F9')],
    ['D46', 'a card with another verdict', set('Re-review verdict', 'Stale')],
    ['D46', 'an effect out of backticks', editLine('- Severity/action', (line) => line.replaceAll('`', ''))],
    ['D47', 'a disproved item as actionable', set('Actionable IDs', 'F1, F3, T1')],
    ['D48', 'another table in the plan', addShortRow(PLAN, 'D1', 'risk')],
    ['D48', 'no file ownership', setCell(PLAN, 'D1', 3, 'TODO')],
    ['D48', 'an unknown assignment status', setCell(PLAN, 'D1', 6, 'Done')],
    ['D48 D49', 'an assignment of nothing', setCell(PLAN, 'D1', 2, 'None')],
    ['D49', 'an item assigned twice', repeatRow(PLAN, 'D1')],
    ['D49', 'an intentional item assigned', setCell(PLAN, 'D1', 2, 'F1, F2, T1')],
    ['D50', 'no coding stage', set('Coding stage', 'Not required - later')],
    ['D50', 'no coder', set('Coding subagent', 'Not required')],
    ['D50', 'no coding mode', set('Coding mode', 'Not applicable')],
    ['D52', 'a short change', addShortRow(CHANGES, 'F1', 'F9')],
    ['D52', 'a repeated change', repeatRow(CHANGES, 'F1')],
    ['D52', 'a change by another agent', setCell(CHANGES, 'F1', 2, 'D2')],
    ['D52', 'unchecked churn', setCell(CHANGES, 'F1', 5, 'unverified')],
    ['D53', 'no change for a verified item', dropRow(CHANGES, 'T1')],
    ['D54', 'two items in one verification', setCell('Verification', 'F1', 1, 'F1, T1')],
    ['D55', 'staged changes', set('New changes staged', 'Yes')],
    ['D55', 'disturbed staging', set('Pre-existing staged paths unchanged', 'no - one was reset')],
    ['D56', 'no budget', set('Post-review budget at intake', 0)],
    ['D56 D59', 'two runs', set('Post-review runs used', 2)],
    ['D57', 'follow-on receiving', set('Automatic follow-on receiving', 'Yes')],
    ['D58', 'a capital No', set('Post-implementation review required', 'No')],
    ['D59', 'a path to a review that was not required', set('Post-review report path', 'post-review.md')],
    ['D59', 'the result of a review that was not required', set('Post-review recommendation', 'Pass')],
    ['D65', 'a status in progress', swap('Partially resolved', 'Re-reviewing')],
    ['D65', 'a status unlike the completion', set('Status', 'Blocked')],
    ['D66', 'unfinished items called resolved', swap('Partially resolved', 'Resolved')],
    ['D67', 'unfinished items in a terminal chain', set('Review-chain completion', 'Terminal')],
    ['D68', 'an open item left out', set('Open item IDs', 'F4, A2')],
    ['D69', 'a carried item left out', drop('- Carried-forward item IDs')],
    ['D70', 'a challenge left out', set('Challenged item IDs', 'F2')],
    ['D71', 'verified items not listed as implemented', set('Implemented item IDs', 'None')],
    ['D72 D73', 'an implemented item called verified', state('F1', 'Implemented')],
    ['D73', 'a carried item called resolved', set('Resolved item IDs', 'F1, F2, F3, T1, T2')],
    ['D75', 'a failed self-check', swap('- `yes` ', '- `no` ')],
  ])('breaks %s with %s', (rules, _, edit) => {
    expect(broken(edit(RESOLUTION), related)).toBe(rules);
  });

  test('breaks D8 with a source of another type, and D10 with a parent', () => {
    expect(broken(RESOLUTION, { sourceReport: set('Report type', 'notes')(REVIEW) })).toBe('D8');
    expect(broken(RESOLUTION, { parentResolution: RESOLUTION })).toBe('D10');
  });

  test.each([
    [
      'the newer vocabulary',
      all(
        set('Assessment subagent', 'Coordinator assessment - few items'),
        set('Coding subagent', 'Coordinator implementation - one file'),
        set('Coding mode', 'Coordinator'),
        swap('`D1`', '`Coordinator`'),
      ),
    ],
    ['a stage that does not apply', setCell(CHAINS, 'EC1', 7, 'Checked: none - nothing can fail')],
    ['placeholders in a blocked chain', setCell(CHAINS, 'EC7', 5, 'unknown')],
    ['an item on two chains', all(setCell(CHAINS, 'EC5', 2, 'F1, T1'), setCell(LEDGER, 'F1', 3, 'EC1, EC5'))],
    ['a surplus column', editRow(LEDGER, 'F1', (line) => `${line} a note |`)],
  ])('may have %s', (_, edit) => {
    expect(validateReport(edit(RESOLUTION), related)).toEqual([]);
  });

  test('reads its source without validating it', () => {
    const damaged = all(drop('## Scope'), drop('### F1'), set('Recommendation', 'Pass'))(REVIEW);
    expect(validateReport(RESOLUTION, { sourceReport: damaged })).toEqual([]);
  });
});

describe('the resolution of a review with no items', () => {
  const related = { sourceReport: review({ claims: [], uncovered: false, recommendation: 'Pass' }) };

  test.each([
    ['', 'nothing changed', all()],
    ['D51', 'a coding stage', set('Coding stage', 'Required')],
    ['D51', 'a coder', set('Coding subagent', 'Coordinator implementation - one file')],
    ['D51', 'a coding mode', set('Coding mode', 'Coordinator')],
    ['D74', 'an unknown end of the chain', set('Review-chain completion', 'Done')],
    ['D74', 'remaining items', set('Remaining review items after post-review', 'F1')],
  ])('breaks "%s" with %s', (rules, _, edit) => {
    expect(broken(edit(resolution({ answers: [] })), related)).toBe(rules);
  });
});

describe('a resolution that links a post-review', () => {
  const related = { sourceReport: REVIEW, postReview: POST_REVIEW };

  test.each([
    ['', 'nothing changed', all()],
    ['D60', 'no run', set('Post-review runs used', 0)],
    ['D60', 'the whole scope', set('Post-review scope', 'everything')],
    ['D61', 'another report ID', set('Post-review report ID', 'cr-20260302-other1')],
    ['D62', 'a kinder recommendation', set('Post-review recommendation', 'Pass')],
    ['D62', 'no scope fingerprint', set('Post-review scope fingerprint', 'None')],
    ['D63', 'a remaining item left out', set('Remaining review items after post-review', 'F1, F2')],
  ])('breaks "%s" with %s', (rules, _, edit) => {
    expect(broken(edit(LINKING_RESOLUTION), related)).toBe(rules);
  });

  test.each([
    ['D60', 'is not there', () => undefined],
    ['D61 D64', 'lacks a heading', drop('## Evidence Appendix')],
    ['D61 D64', 'is not terminal', set('Automatic receiving permitted', 'Yes')],
    ['D61 D64', 'follows another resolution', set('Parent resolution ID', 'rr-20260301-other1')],
    ['D64', 'reopens what this resolution settled, with no change', swap('reopened as', 'seen as')],
  ])('breaks %s if the post-review %s', (rules, _, edit) => {
    expect(broken(LINKING_RESOLUTION, { ...related, postReview: edit(POST_REVIEW) })).toBe(rules);
  });

  test('breaks D64 without its source', () => {
    expect(broken(LINKING_RESOLUTION, { postReview: POST_REVIEW })).toBe('D64');
  });

  test("follows the post-review's paths back to the source and to itself", () => {
    const places = { sourceReport: 'review.md', report: 'resolution.md' };
    const leadsTo = (path, from, to) => from === 'postReview' && places[to] === path;
    expect(broken(LINKING_RESOLUTION, { ...related, leadsTo })).toBe('');
    const postReview = set('Parent resolution path', 'other.md')(POST_REVIEW);
    expect(broken(LINKING_RESOLUTION, { ...related, postReview, leadsTo })).toBe('D64');
  });
});

describe('the resolution of a generation 1 review', () => {
  const related = { sourceReport: POST_REVIEW, parentResolution: RESOLUTION };

  test.each([
    ['', 'an inherited, a reopened and a new item', all()],
    ['D11', 'no explicit request', set('Continuation authority', 'Initial receiving handoff')],
    ['D11 D9', 'no parent path', set('Source parent resolution path', 'None')],
    ['D19', 'a settled issue called new', setCell(LINEAGE, 'F2', 6, 'New')],
    ['D20', 'an inherited item with another verdict', swap('`Intentional`', '`Stale`')],
    ['D20', 'a reopening with no delta', setCell(LINEAGE, 'F2', 5, 'Changed')],
    ['D21', 'a new issue called inherited', setCell(LINEAGE, 'F3', 6, 'Inherited')],
    ['D56', 'a budget for one more review', set('Post-review budget at intake', 1)],
  ])('breaks "%s" with %s', (rules, _, edit) => {
    expect(broken(edit(SECOND_RESOLUTION), related)).toBe(rules);
  });

  test.each([
    ['D11', 'is not given', () => undefined],
    ['D12', 'has another type', set('Report type', 'notes')],
    ['D12', 'has another ID', set('Resolution ID', 'rr-20260301-other1')],
    ['D12', 'is of another chain', set('Review chain ID', 'rc-20260301-other1')],
  ])('breaks %s if its parent %s', (rules, _, edit) => {
    expect(broken(SECOND_RESOLUTION, { ...related, parentResolution: edit(RESOLUTION) })).toBe(rules);
  });
});
