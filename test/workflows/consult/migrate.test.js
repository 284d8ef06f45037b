import { expect, test } from 'vitest';
import { readEarlierRecord } from '../../../src/workflows/consult/flow/migrate.js';
import { question } from './script.js';
import { atGate, fresh, sitting } from './sitting.js';

const EARLY = `# Export

## Brief
Export the report.

## Known knowns
- Rows are built in one place.
- 表は大きい

## Decisions
- Q1: None of the archived rows are exported.
- Q2: commas

## Scratch
A thought that fits no section.

## Next step
Ask about headers.
`;

const SCORED = `${EARLY}Next question number: 7

## Review loop
- **Stop policy:** stop at 4/5
- **Maximum automatic reviews:** 3
- **Reviews completed:** 2
- **Latest rating and verdict:** 3/5, BLOCKERS
- **Unresolved actionable comments:**
  - Quoting is unspecified
- **Pending human decision:** May guests export?
- **Stop reason:** none
`;
const PLAN = '# Plan\n\nEnd of steps.\n';

const migrate = (record, plan = null) => readEarlierRecord(fresh([], null), record, plan);

test('a record without loop fields gains them before any step, and loses no text', () => {
  const it = sitting(migrate(EARLY));
  expect(it.record).toContain(EARLY);
  expect(it.record).toContain('- Latest rating: not yet reviewed');
  expect(it.record).toContain('## Known knowns\n\n- Rows are built in one place.\n- 表は大きい');
  expect(it.submit(question()).text).toContain('**Question 3: ');
  expect(it.answer('1').work().plan).toContain('- Q1: None of the archived rows are exported.\n- Q2: commas');
});

test('a scored record keeps its policy, its count and its pending decision', () => {
  const it = sitting(migrate(SCORED, PLAN)).work();
  expect(it.text).toContain('**Question 7: May the export');
  expect(it.answer('1').work().text).toContain(
    'stop at 4/5, and the automatic-review limit is 3, with 2 reviews complete',
  );
  expect(it.plan).toContain('Handle point 1');
  expect(it.dispatches).toEqual([]);
});

test.each([
  ['CRLF and a byte order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['bare carriage returns', (text) => text.replaceAll('\n', '\r')],
  ['colour codes', (text) => text.replace(/^- .*/gm, '\x1b[32m$&\x1b[0m')],
  ['capitals', (text) => text.replace(/^## .*|\*\*.*\*\*/gm, (label) => label.toUpperCase())],
  ['blank lines', (text) => text.replaceAll('\n', '\n\n')],
  ['a table', (text) => text.replace(/^- \*\*(.*):\*\* (.*)/gm, '| $1 | $2 |')],
  [
    'snake case',
    (text) => text.replace(/\*\*(.*):\*\*/g, (_, label) => `${label.toLowerCase().replaceAll(' ', '_')}:`),
  ],
  ['headings', (text) => text.replace(/^- \*\*(.*):\*\* ?/gm, '### $1\n')],
])('a record written with %s reads the same', (_, vary) => {
  expect(migrate(vary(SCORED), PLAN)).toMatchObject({
    target: 4,
    maximum: 3,
    completed: 2,
    nextQuestion: 7,
    reviews: [{ rating: 3, verdict: 'BLOCKERS' }],
    unresolved: [
      { title: 'Quoting is unspecified', needsPerson: false },
      { title: 'May guests export?', needsPerson: true },
    ],
  });
});

test('the question that the next step names is the next one', () => {
  expect(migrate(EARLY.replace('Ask about', 'Ask Question 3, about')).nextQuestion).toBe(3);
});

test('a limit that is not allowed is asked about', () => {
  expect(sitting(migrate(SCORED.replace(':** 3\n', ':** 0\n'), PLAN)).text).toContain('"0" is not allowed');
});

test("Gainsay's own record reads back, should its ledger be lost", () => {
  const early = atGate([], [{ kind: 'target', given: 'zero-comments' }]);
  expect(migrate(early.record, early.plan)).toMatchObject({
    target: 'zero-comments',
    completed: 0,
    reviews: [],
    unresolved: [],
    answers: [],
  });
  const late = atGate([[3, 'No header']], [{ kind: 'maximum', given: '1' }])
    .answer('1')
    .work();
  expect(migrate(late.record, late.plan)).toMatchObject({
    maximum: 1,
    completed: 1,
    nextQuestion: 2,
    unresolved: [{ title: 'F1: No header' }],
  });
});
