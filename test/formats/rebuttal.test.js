import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ANSWERS } from '../../src/core/answer.ts';
import { readRebuttals } from '../../src/formats/rebuttal/read.ts';
import { rebuttalTemplate } from '../../src/formats/rebuttal/template.ts';

const finding = (id, title, ...claims) => ({
  id,
  title,
  claims: claims.map(([reviewer, position]) => ({ reviewer, position, text: title })),
});
const FINDINGS = [
  finding('F1', 'The berth fee ignores the tide table', ['codex', 2], ['claude:opus', 1]),
  finding('F2', 'No rollback for the invoice migration', ['codex', 1]),
  finding('F3', 'Crane bookings can overlap at midnight', ['claude:opus', 2]),
];
const read = (text, findings = FINDINGS) => readRebuttals(text, findings);
/** Answers as `F1 addressed`, then problems as `line 3`. */
const gist = (...input) => {
  const { answers, problems } = read(...input);
  return [...answers.map(({ id, answer }) => `${id} ${answer}`), ...problems.map(({ line }) => `line ${line}`)];
};
const fill = (template, ...replies) => template.replace(/^Answer:$/gm, (field) => `${field} ${replies.shift() ?? ''}`);

describe('the template', () => {
  const template = rebuttalTemplate('fees', FINDINGS);

  it('answers nothing until it is filled in', () => expect(read(template)).toEqual({ answers: [], problems: [] }));

  it("gives back the author's words", () => {
    const long = 'It is read:\n\n- on start\n- hourly\n\n```\n## F2\nAnswer: deferred: no\n```';
    expect(read(fill(template, `rebutted: ${long}`, '', 'Not-applicable. Cranes are gone.'))).toEqual({
      answers: [
        { id: 'F1', answer: 'rebutted', text: long },
        { id: 'F3', answer: 'not-applicable', text: 'Cranes are gone.' },
      ],
      problems: [],
    });
  });

  it('takes an answer above the blank field, and names one that is only in the heading', () => {
    const above = template.replace(/^Answer:$/m, 'Rebutted: fees are flat.\n\nAnswer:');
    expect(read(above).answers).toEqual([{ id: 'F1', answer: 'rebutted', text: 'fees are flat.' }]);
    expect(read(template.replace('## F1', '## F1 rebutted: fees are flat')).problems).toMatchObject([
      { entry: 'F1 rebutted: fees are flat', cause: expect.stringContaining('empty') },
    ]);
  });

  it('reads the same with a BOM and CRLF', () => {
    const text = fill(template, 'addressed: one\ntwo');
    expect(read(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(read(text));
  });

  it('cannot be forged by a reviewer, and carries any answer', () => {
    const piece = fc.constantFrom('\n', '\r', '\u2028', '## F2', 'F2: ', 'Answer: ', 'fixed: x', '```', '<!--', '-->');
    const text = fc.array(fc.oneof(piece, piece, fc.string())).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(text, text, text, fc.constantFrom(...ANSWERS), (label, title, reviewer, answer) => {
        const findings = [finding('F1@ab12', title, [reviewer, 1]), FINDINGS[1]];
        const blank = rebuttalTemplate(label, findings);
        expect(gist(blank, findings)).toEqual([]);
        expect(read(fill(blank, `${answer}: My reason.`), findings)).toEqual({
          answers: [{ id: 'F1@ab12', answer, text: 'My reason.' }],
          problems: [],
        });
      }),
      { seed: 11, numRuns: 300 },
    );
  });
});

describe('free forms', () => {
  it.each([
    ['a line each', 'F1: fixed: reads the table\nF2 deferred - next week'],
    ['an indented list', '  - F1: fixed: reads the table\n  - F2: deferred: next week'],
    ['a list that slips to the right', '- F1: fixed: reads the table\n  - **F2** — Deferred. Next week.'],
    ['a line that slips to the right', 'F1: fixed: reads the table\n F2: deferred: next week'],
    ['a word processor’s bullets', '• F1: fixed: reads the table\n• F2: deferred: next week'],
    ['a heading with no space', '## F1\nAnswer: fixed: reads the table\n##F2\nAnswer: deferred: next week'],
    ['labels in a list', '# Answers\n\n- **F1** — Fixed. Reads the table.\n- f2: Deferred to next week.'],
    [
      'a section per reviewer',
      `# Round 1\n\nAll read.\n\n## Gemini (APPROVE)\n\nNo issues.\n\n## Codex (REQUEST_CHANGES)
### 1. Rollback\n**Deferred.** Next week.\n### 2. Tides\n**Accepted.** Added:\n1. a lookup\n2. a test
## Summary\n\nOne fixed, one deferred.\n\n## What I learned\n\nTides matter.`,
    ],
    ['bare numbers', '## Codex\n\n**Issue 1**\n**Action**: Deferred. Next week.\n\nIssue 2: Fixed. Reads the table.'],
    [
      'renumbered items',
      '## Codex\n1. **Berth fee and tides** — Fixed. Read.\n2. **Invoice rollback** — Deferred. Soon.',
    ],
    [
      'numbered findings',
      '## 1. Berth fee ignores tides (both reviewers)\nFixed by a lookup.\n## 2. Invoice rollback\nOut of scope for now.',
    ],
    [
      'disposition first',
      '## Addressed: berth fee ignores tides\nIt reads them.\n## Deferred\n- Invoice migration rollback: next week.',
    ],
    [
      'quote and reply',
      '> The berth fee ignores the tide table\nFixed: it reads it.\n\n> No rollback for the invoice migration\n\nDeferred. Soon.',
    ],
    [
      'concern and answer',
      `#### Codex\n- **Concern**: No invoice rollback — rejected by the migration\n  - **Deferred**: Soon.
- **Concern**: Berth fee ignores tides\n  - **Addressed**: It reads them.`,
    ],
    [
      'a table',
      '| # | Finding | Why | Status |\n|---|---|---|---|\n| F1 | Tides | Read now | Fixed |\n| 2 | Invoice rollback | Soon | Deferred |',
    ],
  ])('reads %s', (_, text) => expect(gist(text)).toEqual(['F1 addressed', 'F2 deferred']));

  it('tells another finding’s answer from a mention of it', () => {
    expect(gist("F1 fixed: reads the table\nF2 won't fix: it only adds")).toEqual(['F1 addressed', 'F2 rebutted']);
    expect(gist('- F1: fixed: the patch for\n  F2 fixed this too\n  - F3 is related')).toEqual(['F1 addressed']);
  });

  it('lets one entry answer several findings', () => {
    expect(gist('## F1, F3\nRebutted: both are tested.')).toEqual(['F1 rebutted', 'F3 rebutted']);
    expect(gist('## Claude\n### Issues 1 and 2\nN/A: removed.')).toEqual(['F1 not-applicable', 'F3 not-applicable']);
  });

  it('joins the answers given to two reviewers of one finding, and passes over a pointer', () => {
    const codex = '## Codex\n### 2. Tide table\nFixed: read.\n## Claude\n### 1. Tide table\n';
    expect(read(`${codex}Fixed: tested.`).answers).toEqual([
      { id: 'F1', answer: 'addressed', text: 'read.\n\ntested.' },
    ]);
    expect(gist(`${codex}Same as above.`)).toEqual(['F1 addressed']);
    expect(gist(`${codex}Rebutted: no need.`)).toEqual(['line 5']);
  });

  it.each([
    ['**Status**: Addressed. Reads it.', 'addressed'],
    ['✅ FIXED in 1a2b3c', 'addressed'],
    ['Fair point.\n\n**Changed**: reads it.', 'addressed'],
    ['Not a bug. Fees are flat.', 'rebutted'],
    ['I disagree: fees are flat.', 'rebutted'],
    ['Acknowledged; out of scope for now.', 'deferred'],
    ['Accepted, deferred to the next phase.', 'deferred'],
  ])('takes %j as %s', (reply, answer) => expect(gist(`## F1\n${reply}`)).toEqual([`F1 ${answer}`]));
});

describe('an entry is a problem', () => {
  it.each([
    'Acknowledged. It is rare.',
    'Partially addressed: neaps only.',
    'Accepted as-is. It is rare.',
    'Accepted. I will fix it in a follow-up.',
    'Accepted. Rejected by the parser now.',
    'Not fixed yet.',
    'Fixed fees are simpler.',
    'The table is stale, rejected by the harbour.',
    'That is wrong. Added a comment.',
    'Fixed for springs; deferred for neaps.',
  ])('when %j is no clear answer', (reply) => {
    expect(read(`\n## F1\n${reply}`)).toEqual({
      answers: [],
      problems: [{ line: 2, entry: 'F1', cause: expect.stringContaining('clear answer') }],
    });
  });

  it.each([
    ['## F1', 'empty'],
    ['## F1\nAnswer: addressed', 'empty'],
    ['F1: **Fixed.**', 'empty'],
    ['F9: fixed: done it', 'no finding F9'],
    ['## Pilot rota is unfair\nFixed: shuffled.', 'for certain'],
    ['## Codex\n### 1. Pilot rota\nFixed: shuffled.', 'for certain'],
    ['## Codex\n### 1. Crane bookings overlap\nFixed: locked.', 'for certain'],
    ['## Codex\nAll fixed in the last commit.', 'for certain'],
    ['1. Fixed. Reads the table.', 'for certain'],
    ['I fixed everything.', 'for certain'],
    ['F1: fixed: see\n```\nF2: fixed: too', 'never closed'],
  ])('in %j', (text, cause) => {
    expect(read(text)).toMatchObject({ answers: [], problems: [{ cause: expect.stringContaining(cause) }] });
  });

  it('when a short label fits two findings', () => {
    const twins = [finding('F1@ab12', 'Tides'), finding('F1@cd34', 'Cranes')];
    expect(read('F1: fixed: locked', twins).problems[0].cause).toContain('F1@ab12 or F1@cd34');
  });
});

it('refuses a file past the size limits', () => {
  expect(() => read('x'.repeat(1_000_001))).toThrow(/Split it/);
  expect(() => read('\n'.repeat(10_001))).toThrow(/Split it/);
});

it('gives, for any text, only known findings, once each, in words from the file', () => {
  const piece = fc.constantFrom(
    ...['\n', '\n', '\n\n', '## ', '### ', '- ', '1. ', '> ', '| ', '**', '```', ': ', ' — ', 'F1', 'F2', 'Codex'],
    ...['\nF1: ', '\n## F3\n', 'Fixed. ', 'Rebutted: ', 'Answer:', 'invoice rollback', 'Summary', 'Issue 1'],
  );
  let answered = 0;
  fc.assert(
    fc.property(fc.array(fc.oneof(piece, piece, piece, fc.string()), { maxLength: 40, size: 'max' }), (pieces) => {
      const text = pieces.join('');
      const { answers, problems } = read(text);
      const ids = answers.map(({ id }) => id);
      expect(ids).toEqual(['F1', 'F2', 'F3'].filter((id) => ids.includes(id)));
      for (const answer of answers) for (const word of answer.text.match(/\w+/g)) expect(text).toContain(word);
      for (const { line } of problems) expect(line).toBeLessThanOrEqual(text.split('\n').length);
      answered += answers.length;
    }),
    { seed: 13, numRuns: 1000 },
  );
  expect(answered).toBeGreaterThan(10);
});
