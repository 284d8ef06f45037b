import { expect, test } from 'vitest';
import { listRequirements } from '../../src/subjects/rules/requirements.js';
import { KIRO_FILES, OPENSPEC_FILES, SPEC_KIT, SPEC_KIT_FILES } from '../support/plan-folders.js';

const list = (files) => listRequirements(Object.entries(files).map(([path, text]) => ({ path, text })));
const rows = (files) => list(files).map(({ id, text, ticked }) => [id, text, ticked]);
const ids = (files) => list(files).map(({ id }) => id);

test('Spec Kit: requirements and tasks by id, and no checklist, example or mention', () => {
  const files = {
    ...SPEC_KIT_FILES,
    [`${SPEC_KIT}/checklists/requirements.md`]: '- [x] No implementation details\n',
    [`${SPEC_KIT}/research.md`]: '## R1: Which library\n\nThe standard one.\n',
    [`${SPEC_KIT}/quickstart.md`]: '- [x] Open the page\n- UTF-8 is used\n\n```md\n- [x] T009 Example\n```\n',
    [`${SPEC_KIT}/plan.md`]:
      'T002 comes last.\n\n| Id | By |\n|-|-|\n| FR-001 | T001 |\n\n<!--\n- **FR-009**: Sample\n-->\n',
  };
  expect(rows(files)).toEqual([
    ['FR-001', 'The system MUST write one CSV file.', null],
    ['FR-002', 'The system MUST keep exports for 30 days.', null],
    ['T001', 'Write the exporter', false],
    ['T002', '[P] Expire old files', false],
  ]);
  expect(list(files)[1]).toMatchObject({ path: `${SPEC_KIT}/spec.md`, line: 4 });
});

test('OpenSpec: requirements by name, and tasks by number', () => {
  expect(rows(OPENSPEC_FILES)).toEqual([
    ['csv-export', 'CSV export: The system SHALL write CSV.', null],
    ['xml-export', 'Remove "XML export"', null],
    ['1.1', 'Write the exporter', true],
    ['1.2', 'Test it', false],
  ]);
});

test('Kiro: a criterion and a task with one number stay apart', () => {
  expect(ids(KIRO_FILES)).toEqual(['R1.1', 'R1.2', '1', '1.1', '1.2']);
});

test.each(['要件1', 'Requisito 1: Exportar', 'Yêu cầu 1'])('Kiro: criteria under %j are listed too', (heading) => {
  const text = `### ${heading}\n\n#### 基準 7\n\n1. WHEN A THEN B\n2. WHEN C THEN D\n`;
  const tasks = { '.kiro/specs/a/tasks.md': '- [ ] 1. Build\n' };
  expect(ids({ '.kiro/specs/a/requirements.md': text, ...tasks })).toEqual(['R1.1', 'R1.2', '1']);
  expect(ids({ '.kiro/specs/a/design.md': text, ...tasks })).toEqual(['1']);
});

test('a plan with no ids is listed by item, less what is not work', () => {
  const text =
    '---\ntags:\n- a\n---\n# Plan\n\n## Context\n\n- It is slow\n\n## Steps\n\n1. Add a cache\n   - in memory\n2. Expire\n   it\n\n## Out of scope\n\n- Redis\n\n## Verify\n\n* [X] Run it\n';
  expect(rows({ 'plan.md': text })).toEqual([
    ['item-1', 'Add a cache', null],
    ['item-2', 'Expire it', null],
    ['item-3', 'Run it', true],
  ]);
  expect(ids({ 'plan.md': '# Plan\n\nJust do it.\n' })).toEqual([]);
});

test('no-break spaces hide nothing', () => {
  const pasted = Object.entries(KIRO_FILES).map(([path, text]) => [path, text.replaceAll(' ', '\u00a0')]);
  expect(rows(Object.fromEntries(pasted))).toEqual(rows(KIRO_FILES));
});

test('no task is lost to a repeated or a missing id', () => {
  const tasks = '- [ ] T001 One\n- [x] T001 Two\n- [x] Three\n';
  expect(rows({ 'tasks.md': tasks })).toEqual([
    ['T001', 'One', false],
    ['T001@2', 'Two', true],
    ['item-1', 'Three', true],
  ]);
});
