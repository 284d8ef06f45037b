import { describe, expect, it } from 'vitest';
import { readingSchema } from '../../../src/core/review.ts';
import { declaredCount, listedCount, readReply } from '../../../src/review/read/read-reply.ts';
import { REPLY_SCHEMA } from '../../../src/review/read/schema.ts';

const titles = (reply) => readReply(reply).findings.map(({ title }) => title);

const FINDING = {
  title: 'No rollback',
  severity: 'major',
  path: 'plan.md',
  line: 12,
  quote: 'drop the `users` table }',
  why: 'A failed run loses data.',
  fix: 'Back up first.',
  needs_person: false,
  repeats: 'F2',
};
const REPLY = {
  verdict: 'changes',
  rating: 3,
  summary: 'One gap.',
  findings: [FINDING],
  earlier: [{ id: 'F1', status: 'fixed', why: 'The index is there.' }],
  notes: ['Well written.'],
};
const JSON_REPLY = JSON.stringify(REPLY, null, 2);

const CODEV = `I read the plan.

---
VERDICT: REQUEST_CHANGES
SUMMARY: Two gaps.
CONFIDENCE: HIGH
---
KEY_ISSUES:
- **No rollback**: \`plan.md:12\` says "drop the users table" with no backup.
  - The old rows are needed for billing.
- Minor: the flag has two names.
- None otherwise.

Everything else holds:
- The tests are thorough.
`;

const CONSULTANT = `RATING: 2/5
VERDICT: BLOCKERS
ACTIONABLE COMMENTS: 2

1. Retention is undecided.
Evidence: "keep exports for a while"
Decision needed: choose 30 or 90 days.

Either choice changes the storage bill.

2. **The export has no size limit.**
   - Evidence: Approach names none.
   - Correction: cap it at 1 GB.

Optional notes:
1. The outcome is clear.
`;

describe('JSON', () => {
  it.each([
    ['bare', JSON_REPLY],
    ['fenced', `\`\`\`json\n${JSON_REPLY}\n\`\`\``],
    ['amid prose', `I checked \`{"a": 1\` first. My review: ${JSON_REPLY} Thank you.`],
    ['wrapped', `{"review": ${JSON_REPLY}}`],
    ['with a trailing comma', JSON_REPLY.replace(/\n}$/, ',\n}')],
  ])('is read whole when %s', (_, reply) => {
    expect(readReply(reply)).toEqual({ ...REPLY, error: null });
  });

  it.each([{ severity: 'blocker' }, { severity: 'Critical' }, { needs_person: true }])(
    'asks for changes when an approval or a comment lists %j',
    (fields) => {
      for (const verdict of ['approve', 'comment']) {
        expect(readReply(JSON.stringify({ verdict, findings: [{ ...FINDING, ...fields }] })).verdict).toBe('changes');
      }
    },
  );

  it('keeps the findings of a rejection that was cut off', () => {
    expect(titles(JSON_REPLY.slice(0, JSON_REPLY.indexOf('"earlier"')))).toEqual(['No rollback']);
  });

  it("reads other tools' field names", () => {
    const finding = {
      severity: 'high',
      file: 'a.js',
      lines: '7-9',
      message: 'It leaks. Badly.',
      suggestion: 'Close it.',
    };
    expect(readReply(JSON.stringify({ findings: [finding], result: { ready_to_merge: false } }))).toMatchObject({
      verdict: 'changes',
      findings: [{ title: 'It leaks', severity: 'major', path: 'a.js', line: 7, fix: 'Close it.' }],
    });
  });

  it('leaves an earlier finding standing when its status is not understood, and adds no finding for it', () => {
    expect(
      readReply('{"verdict":"changes","summary":"As before.","earlier":[{"id":"F1","status":"partly"}]}'),
    ).toMatchObject({
      earlier: [{ id: 'F1', status: 'stands' }],
      findings: [],
    });
  });

  it('is asked for with every field of a reading required, and no other allowed', () => {
    const { error: _, requirements: __, ...fields } = readingSchema.shape;
    const { findings, earlier } = REPLY_SCHEMA.properties;
    for (const [schema, shape] of [
      [REPLY_SCHEMA, fields],
      [findings.items, fields.findings.element.shape],
      [earlier.items, fields.earlier.element.shape],
    ]) {
      expect(schema).toMatchObject({ required: Object.keys(shape), additionalProperties: false });
    }
  });
});

describe("Codev's block", () => {
  it('has a finding for each top-level item of KEY_ISSUES', () => {
    expect(readReply(CODEV)).toMatchObject({
      summary: 'Two gaps.',
      findings: [
        { title: 'No rollback', severity: 'major', path: 'plan.md', line: 12, quote: 'drop the users table' },
        { title: 'the flag has two names', severity: 'minor', path: null, quote: null },
      ],
    });
  });

  it.each([
    ['None', []],
    ['[]', []],
    ['\n- None blocking.', []],
    ['\n- No other blockers in this phase.', []],
    ['\n- None of the errors is logged', ['None of the errors is logged']],
    ['\n- No tests cover the retry', ['No tests cover the retry']],
    ['The lock leaks', ['The lock leaks']],
    ['1) The lock leaks 2) The name is wrong', ['The lock leaks', 'The name is wrong']],
    ['\n1. The lock leaks\n\n2. The name is wrong\n---\n1. Unrelated', ['The lock leaks', 'The name is wrong']],
  ])('reads KEY_ISSUES: %j', (list, expected) => {
    expect(titles(`VERDICT: COMMENT\nSUMMARY: Fine.\nKEY_ISSUES: ${list}`)).toEqual(expected);
  });

  it('falls back to the summary, then to a pointer, but only for a request for changes', () => {
    expect(titles('VERDICT: REQUEST_CHANGES\nSUMMARY: The lock leaks.')).toEqual(['The lock leaks']);
    expect(titles('VERDICT: REQUEST_CHANGES')).toEqual([expect.stringContaining('see raw review')]);
    expect(readReply('VERDICT: APPROVE\nSUMMARY: Sound.')).toMatchObject({ summary: 'Sound.', findings: [] });
  });
});

describe("the Consultant's shape", () => {
  it('has a rating, findings with evidence, and notes that are not findings', () => {
    expect(readReply(CONSULTANT)).toMatchObject({
      verdict: 'changes',
      rating: 2,
      findings: [
        { title: 'Retention is undecided', quote: 'keep exports for a while', needs_person: true },
        { title: 'The export has no size limit', fix: 'cap it at 1 GB.', needs_person: false },
      ],
      notes: ['The outcome is clear.'],
    });
  });

  it('needs a person for every finding when BLOCKERS does not say which', () => {
    const { findings } = readReply(CONSULTANT.replace('Decision needed', 'Correction'));
    expect(findings.map((finding) => finding.needs_person)).toEqual([true, true]);
  });

  it.each(['Notes:', '## Optional informational notes', '**Notes (not actionable)**', 'Informational notes'])(
    'keeps what is under %j out of an approval',
    (title) => {
      const reply = `**RATING:** 5/5\n**VERDICT:** APPROVED\n**ACTIONABLE COMMENTS:** 0\n\n${title}\n- Nice.`;
      expect(readReply(reply)).toMatchObject({ verdict: 'approve', rating: 5, findings: [], notes: ['Nice.'] });
    },
  );

  it.each(['%. ', '%) ', '- ', '### %. ', 'Finding %: ', '**%.** '])('counts findings that open with %j', (marker) => {
    const items = ['One gap', 'Another gap'].map(
      (title, at) => `${marker.replace('%', at + 1)}${title}\nFix: close it.`,
    );
    const reply = `RATING: 4/5\nVERDICT: REVISE\nACTIONABLE COMMENTS: 2\n${items.join('\n')}\nNote: tidy.`;
    expect(titles(reply)).toEqual(['One gap', 'Another gap']);
  });

  it.each(['7/5', '4/10', '0/5', 'X/5', '4/50'])('has no rating in %s', (rating) => {
    expect(readReply(`RATING: ${rating}\nVERDICT: REVISE`).rating).toBeNull();
  });

  it('declares a count', () => {
    const replies = [CONSULTANT, '{"verdict":"approve","actionable_comments":0}', CODEV];
    expect(replies.map(declaredCount)).toEqual([2, 0, null]);
  });
});

it('counts only the findings that a reply lists itself', () => {
  expect([CONSULTANT, 'VERDICT: REVISE\nSUMMARY: Thin.', ''].map(listedCount)).toEqual([2, 0, 0]);
});

it.each([
  ['{"verdict":"approve","findings":[', true],
  ['{"summary":"Mostly fi', true],
  ['VERDICT: APPROVE\nKEY_ISSUES:', true],
  ['VERDICT: APPROVED\nACTIONABLE COMMENTS: 2', true],
  ['{"verdict":"approve",}', false],
  ['Looks fine.', false],
])('knows whether %j was cut off', (reply, expected) => {
  expect(readReply(reply).error.includes('cut off')).toBe(expected);
});

describe('free forms', () => {
  const item = (priority) => `- [P${priority}] Close the file — /repo/src/a.js:7-9\n  It stays open on error.\n`;

  it("reads Codex's list, printed twice, once", () => {
    expect(readReply(`It leaks.\n\nFull review comments:\n\n${item(1)}`.repeat(2))).toMatchObject({
      verdict: 'changes',
      findings: [{ title: 'Close the file', severity: 'blocker', path: '/repo/src/a.js', line: 7 }],
    });
    expect(readReply(item(2)).verdict).toBe('comment');
  });

  it.each([
    '## Findings\n1. The lock leaks\n2. The name is wrong\n\n## Strengths\n- Tests',
    '## Issue 1: The lock leaks\n**Severity**: High\n\n## Issue 2: The name is wrong\nIt misleads.',
    'P2 — `a.js:3` — The lock leaks\n\nFix: release it.\n\nP3 — The name is wrong',
    '- **Severity**: Major\n- **Problem**: The lock leaks\n- **Suggestion**: Free it\n\n- **Severity**: Low\n- **Problem**: The name is wrong',
    '- The lock leaks\n- The name is wrong',
  ])('finds both items of %j', (body) => {
    expect(titles(`Verdict: REJECT\n\n${body}`)).toEqual(['The lock leaks', 'The name is wrong']);
  });
});

describe.each([JSON_REPLY, CODEV, CONSULTANT])('reply %#', (reply) => {
  it.each([
    ['a byte order mark', (text) => `\uFEFF${text}`],
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['lower-case labels', (text) => text.replace(/^[A-Z_ ]+:(?: [A-Z_]+$)?/gm, (label) => label.toLowerCase())],
    ['a title and blank lines', (text) => `\n\n# Review\n\n${text}\n\n`],
    ['trailing spaces', (text) => text.replaceAll('\n', '  \n')],
  ])('reads the same with %s', (_, vary) => {
    expect(readReply(vary(reply))).toEqual(readReply(reply));
  });
});
