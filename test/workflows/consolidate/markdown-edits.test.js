import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { markedIn, withMarkers, withoutSections } from '../../../src/formats/feedback/markers.js';
import { withSections } from '../../../src/formats/feedback/place.js';
import { putSectionsBack } from '../../../src/formats/feedback/put-back.js';
import { markdownFormat } from '../../../src/workflows/consolidate/flow/markdown/markdown-plan.js';
import { addNotes, chooseNotesFile, readNotes } from '../../../src/workflows/consolidate/flow/markdown/notes.js';
import { findOwnWords } from '../../../src/workflows/consolidate/flow/markdown/own-words.js';
import { findViolations } from '../../../src/workflows/consolidate/flow/rules.js';

/** The plan in pieces, each marked with whether it is the user's own words. */
const PIECES = [
  ['# Export\n\n', false],
  ['> Add a CSV export.\n> No new dependencies.', true],
  ['\n\nRows come from the report.\n\n', false],
  ['## Requirements\n\n- One file is written.\n\n  It has a header.\n- Übergrößen are kept 😀', true],
  ['\n\n## Tasks\n\n- [ ] T001 Check that the target exists, then write it.\n- [x] T002 Join the fields.\n\n', false],
  ['- **SC-001**: An export takes a second.\n  - Even with 1,000 rows.', true],
  ['\n\n```sh\nnpm test\n```\n\n', false],
  ['**Success criteria:**\n\n1. It opens in a spreadsheet.', true],
  ['\n\nShip on Monday.\n', false],
];
const PLAN = PIECES.map(([text]) => text).join('');

const open = (text = PLAN) => markdownFormat.open([{ path: 'plan.md', text }]);
const refine = (edits, text) => open(text).refine({ edits, lines: [], answered: [] });
const replace = (old, text, edit = 'replace') => ({ edit, for: ['F1'], file: 'plan.md', old, new: text });
const insert = (after, text, edit = 'insert') => ({ edit, for: ['F1'], file: 'plan.md', after, text });
const listOwn = (text) => findOwnWords({ path: 'plan.md', text }).flatMap(({ blocks }) => blocks);

describe("the user's own words", () => {
  test.each([
    ['# Feature\n\n**Input**: User description: "One.\n\nTwo."\n\n## Plan\n\nFree.', 2],
    ["# Plan\n\nThe request, in the client's words:\n\n```text\nDo it\n```\n\nFree.", 2],
    ['# Plan\n\n## 1. Original request\n\nDo it.\n\n## Steps\n\nFree.', 2],
    ['# Plan\n\n## SUCCESS CRITERIA *(mandatory)*\n\n### Speed\n\n- Fast\n\n## Steps\n\nFree.', 3],
    ['## ADDED Requirements\n\n### Requirement: Export\n\nIt SHALL.\n\n#### Scenario: One\n\n- **WHEN** asked', 5],
    ['# Requirements Document\n\n## Introduction\n\nAll of it.', 3],
    ['# Plan\n\n### FR-001: One file\n\nAlways.\n\n### Design\n\nFree.', 2],
    ['# Plan\n\nRequirements:\n- One\n- Two\n\nFree.', 3],
    ['# Track requirements for teams\n\n## Phase 3: User Story 1\n\n- [ ] T001 Free\n  - _Requirements: 1.1_', 0],
    ['# Plan\n\n## Update requirements.txt\n\nFree.\n\n> **NOTE: free**\n>\n> Also free.\n\n```\n> Free\n```', 0],
  ])('%j has %i such blocks', (text, count) => {
    expect(listOwn(text)).toHaveLength(count);
    expect(listOwn(text).join()).not.toMatch(/free/i);
  });

  test.each([
    [replace('No new dependencies', 'Few dependencies'), /own words \(lines 3 to 4/],
    [insert('One file is written.', '- Or two.'), /own words/],
    [insert('Übergrößen are kept 😀', 'unless they are large'), /counts as/],
    [insert('Even with 1,000 rows.', '- **SC-002**: It is pretty.'), /counts as/],
    [replace('## Tasks', ''), /counts as/],
    [insert('Rows come from the report.', '\n<!--'), /comment open/],
    [insert('Ship on Monday.', '\n> The user also wants PDF.'), /counts as/],
    [replace('[ ] T001', '[x] T001'), /tick a box/],
    [replace('not there', ''), /not in plan\.md/],
    [replace('the', ''), /more than once/],
    [{ ...replace('Monday', 'Friday'), file: '../other.md' }, /no such file/],
  ])('%j is refused, and changes nothing', (edit, violation) => {
    expect(refine([edit])).toMatchObject({ violations: [expect.stringMatching(violation)], files: [{ text: PLAN }] });
  });

  test('an amendment reaches them, and is listed so that the person is asked', () => {
    const edits = [replace('a second', 'two seconds', 'amend'), replace('Monday', 'Friday')];
    expect(refine(edits).files[0].text).toBe(PLAN.replace('a second', 'two seconds').replace('Monday', 'Friday'));
    expect(open().listAmendments(edits)).toMatchObject([
      { old: '- **SC-001**: An export takes a second.', new: '- **SC-001**: An export takes two seconds.' },
    ]);
  });

  test.each([
    ['requirements.md', '# 要件\n\n1. WHEN A THEN old', 1],
    ['spec.md', '- **FR-001**: It is old.', 1],
    ['tasks.md', '- **FR-002**: It is old.', 1],
    ['tasks.md', '| Id | By |\n|-|-|\n| FR-001 | old |', 0],
    ['research.md', '## R1: Library\n\nThe old one.', 0],
    ['checklists/requirements.md', '- [ ] No old words', 0],
  ])('in a folder, an edit of %s with %j breaks %i rules', (name, text, count) => {
    const files = Object.entries({ 'spec.md': '- **FR-001**: One file.\n', [name]: `${text}\n` });
    const plan = markdownFormat.open(files.map(([path, content]) => ({ path: `specs/1/${path}`, text: content })));
    const edits = [{ ...replace('old', 'new'), file: `specs/1/${name}` }];
    expect(plan.refine({ edits, lines: [], answered: [] }).violations).toHaveLength(count);
  });
});

test('no sequence of edits changes a protected passage, or a byte outside its target', () => {
  const fragments = [
    'x',
    ' ',
    '\n',
    '\n\n',
    '\r\n',
    '```',
    '<!--',
    '-->',
    '> ',
    '## ',
    '- ',
    '    ',
    '---',
    '===',
    '$&',
    'é',
  ];
  const anyText = fc.array(fc.constantFrom(...fragments), { maxLength: 5 }).map((parts) => parts.join(''));
  const anyEdit = fc.record({
    kind: fc.constantFrom('replace', 'insert', 'add-test'),
    start: fc.noBias(fc.nat(PLAN.length - 1)),
    length: fc.integer({ min: 1, max: 24 }),
    text: anyText,
  });
  const anyLineEnds = fc.constantFrom(['\n'], ['\r\n'], ['\r\n', '\n'], ['\n', '\n', '\r\n']);
  let made = 0;

  const property = fc.property(
    fc.array(anyEdit, { maxLength: 4 }),
    anyLineEnds,
    fc.boolean(),
    (drawn, ends, hasMark) => {
      // One cell for each character of the plan, holding its bytes as saved. The edits are made again on these.
      let line = 0;
      const cells = PLAN.split('').map((character) => (character === '\n' ? ends[line++ % ends.length] : character));
      const mark = hasMark ? '\uFEFF' : '';
      const saved = mark + cells.join('');
      let offset = 0;
      const ownWords = PIECES.flatMap(([text, isOwn]) => {
        offset += text.length;
        return isOwn ? cells.slice(offset - text.length, offset).join('') : [];
      });
      const usable = drawn.filter(({ start, length }) => PLAN.slice(start, start + length).trim() !== '');
      const edits = usable.map(({ kind, start, length, text }) =>
        (kind === 'replace' ? replace : insert)(PLAN.slice(start, start + length), text, kind),
      );

      const { files, violations } = refine(edits, saved);
      const { text } = files[0];
      for (const passage of ownWords) expect(text).toContain(passage);
      expect(listOwn(text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n'))).toEqual(listOwn(PLAN));
      if (violations.some((violation) => violation.startsWith('The edits'))) {
        expect(text).toBe(saved);
        return;
      }

      const inserted = cells.map(() => '');
      for (const [at, { kind, start, length, text: given }] of usable.entries()) {
        if (violations.some((violation) => violation.startsWith(`edits[${at}]`))) continue;
        made++;
        const added = given.replaceAll('\r\n', '\n');
        if (kind === 'replace') cells.fill('', start, start + length)[start] = added.replaceAll('\n', ends[0]);
        else {
          const lineEnd = PLAN.indexOf('\n', start + PLAN.slice(start, start + length).trimEnd().length);
          inserted[lineEnd] += `\n${added.replace(/\n$/, '')}`.replaceAll('\n', ends[0]);
        }
      }
      expect(text).toBe(mark + cells.map((cell, at) => inserted[at] + cell).join(''));
    },
  );
  fc.assert(property, { seed: 16, numRuns: 1000 });
  expect(made).toBeGreaterThan(150);
});

describe('the rules', () => {
  const FINDING = {
    id: 'F1',
    title: 'A race',
    severity: 'P2',
    location: 'plan.md:19',
    failure: 'Two writers.',
    fix: 'Lock.',
  };
  const TEST = insert('Join the fields.', '- [ ] T003 Test two writers.', 'add-test');
  const PATCH = replace('then write it.', 'then write it. Lock first.');
  function check(edits, { finding = {}, judgement = {} } = {}) {
    const assignment = {
      ...{ plan: open(), findings: [{ ...FINDING, ...finding }], decisions: [], severities: [] },
      ...{ insisted: new Set(), amendments: new Map() },
    };
    const findings = [{ id: 'F1', consistency: 'new-how', note: 'Two writers', ...judgement }];
    return findViolations(assignment, { decisions: [], findings, edits });
  }

  test('a P1 or P2 needs a change and a test, and edits may not overlap', () => {
    expect(check([PATCH, TEST])).toEqual([]);
    expect(check([PATCH], { finding: { severity: 'P3' } })).toEqual([]);
    expect(check([PATCH])).toEqual([expect.stringContaining('new test')]);
    expect(check([TEST])).toEqual([expect.stringContaining('changes a task')]);
    expect(check([TEST], { finding: { title: 'No test covers two writers' } })).toEqual([]);
    expect(check([PATCH, TEST, replace('exists, then', 'then')])).toEqual([
      expect.stringContaining('overlaps edits[0]'),
    ]);
  });

  test('a fault of structure replaces the passage that it quotes', () => {
    const finding = { failure: 'Race Condition. Two writers.', quote: 'Check that the target exists' };
    for (const patch of [PATCH, replace('Monday', 'Friday')])
      expect(check([patch, TEST], { finding })).toEqual([expect.stringContaining('may not be folded')]);
    expect(
      check([replace('Check that the target exists, then write it.', 'Create it exclusively.'), TEST], { finding }),
    ).toEqual([]);
  });

  test.each([
    ['contradicts-user', 'No new dependencies', 'P2', 0],
    ['contradicts-user', 'Ship on Monday', 'P2', 1],
    ['contradicts-spec', 'It opens in a spreadsheet', 'P2', 0],
    ['contradicts-spec', 'Ship on Monday', 'P2', 1],
    ['contradicts-spec', 'Ship on Monday', 'P3', 0],
  ])('a deferral as %s on %j, for a %s, breaks %i rules', (consistency, note, severity, count) => {
    expect(check([], { finding: { severity }, judgement: { consistency, note } })).toHaveLength(count);
  });
});

describe('the notes', () => {
  test.each(['# Plan', '# Plan\n', '# Plan\n\n', '\uFEFF# Plan\r\n'])('follow %j, and stay text', (text) => {
    const noted = addNotes(addNotes(text, ['One\n## <b>']), ['One\n## <b>', 'Two']);
    const expected = `${text.trimEnd()}\n\n## Notes from review\n\n- One ## &lt;b>\n- Two\n`;
    expect(noted).toBe(text.includes('\r') ? expected.replaceAll('\n', '\r\n') : expected);
    expect(readNotes(noted)).toHaveLength(2);
  });

  test('go into the section that exists, and never into a delta spec if another file will do', () => {
    const text = '# Plan\n\n## Notes from review\n\n- One\n\n## Later\n';
    expect(addNotes(text, ['Two'])).toBe(text.replace('One', 'One\n- Two'));
    const choose = (...paths) =>
      chooseNotesFile(paths.map((path) => ({ path, text: path === 'noted.md' ? text : '' }))).path;
    expect(choose('changes/x/specs/a/spec.md', 'changes/x/z.md')).toBe('changes/x/z.md');
    expect(choose('design.md', 'plan.md', 'tasks.md')).toBe('plan.md');
    expect(choose('noted.md', 'plan.md')).toBe('noted.md');
  });
});

test.each(['\n', '\r\n'])('feedback sections are put back whole, wherever they were (%j)', (lineEnd) => {
  const convert = (text) => text.replaceAll('\n', lineEnd);
  const middle = convert(`# Plan\n\nOne.\n\n${withMarkers('a'.repeat(12), 'First')}\n\nTwo.\n`);
  const saved = withSections(middle, [{ id: 'b'.repeat(12), shape: 'inline', body: 'Second' }], () => true);
  const edited = convert('# The plan\nZero.\n\nOne!\n\nTwo.\nThree.\n');
  const text = putSectionsBack(edited, saved, markedIn(saved));
  expect(text).toMatch(/One!.*First.*Two\.\s+Three.*Second/s);
  expect(withoutSections(text, markedIn(text))).toBe(edited);
});
