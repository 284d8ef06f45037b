import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readingSchema } from '../../../src/core/review.ts';
import { readReply } from '../../../src/review/read/read-reply.ts';

const holds = (arbitrary, check) => fc.assert(fc.property(arbitrary, check), { seed: 1, numRuns: 500 });

const PIECES = [
  ...['VERDICT:', '## Verdict', 'KEY_ISSUES:', 'SUMMARY:', 'ACTIONABLE COMMENTS: 1', 'RATING:', 'Notes:', 'Fix:'],
  ...['{"verdict":', '"findings":[', '{', '}', ']', '"', ',', '\\', 'null', '```', '**', '---', '<verdict>'],
  ...['\n', '\n', '\n- ', '\n1. ', '[x] ', ' ', '[P1] ', 'a.js:3', 'REJECT', 'COMMENT', '\uD800', '\0'],
];
const soup = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' }).map((parts) => parts.join(''));

it('gives a valid reading, and no approval, for noise', () => {
  holds(fc.oneof(soup(PIECES), fc.string({ unit: 'binary' }), fc.json()), (noise) => {
    expect(readingSchema.parse(readReply(noise)).verdict).not.toBe('approve');
  });
});

it('gives a valid reading whatever the fields of a JSON reply hold', () => {
  const anyOf = (...keys) => Object.fromEntries(keys.map((key) => [key, fc.jsonValue({ maxDepth: 1 })]));
  const finding = fc.record(anyOf('title', 'severity', 'path', 'line', 'quote', 'why', 'needs_person', 'repeats'));
  const reply = fc.record({
    ...anyOf('rating', 'summary', 'earlier', 'notes'),
    findings: fc.array(finding, { maxLength: 2 }),
  });
  holds(reply, (fields) => {
    expect(readingSchema.parse(readReply(JSON.stringify({ verdict: 'changes', ...fields }))).verdict).toBe('changes');
  });
});

it('never approves after a rejection in the same round', () => {
  holds(soup([...PIECES, 'APPROVE', '\nVERDICT: APPROVE\n', '{"verdict":"approve","findings":[]}']), (noise) => {
    expect(readReply(`VERDICT: REJECT\n\n${noise}`).verdict).not.toBe('approve');
  });
});

it('never approves JSON that is cut off, wherever the cut falls', () => {
  const reply = JSON.stringify(
    { verdict: 'approve', summary: 'Fine {}.', findings: [{ title: 'A `typo`', severity: 'minor' }] },
    null,
    1,
  );
  expect(readReply(reply).verdict).toBe('approve');
  for (let length = 0; length < reply.length; length++) expect(readReply(reply.slice(0, length)).verdict).toBe('none');
});

it('survives deep nesting', () => {
  expect(readReply(`{"verdict":"approve","findings":${'['.repeat(50_000)}`).verdict).toBe('none');
});
