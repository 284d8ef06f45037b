import { expect, test } from 'vitest';
import { readScoredReply } from '../../../src/workflows/consult/flow/score.js';
import prompt from '../../../src/workflows/consult/prompts/review.md?raw';
import { reply } from './script.js';

test.each([
  [
    'APPROVED with notes',
    reply(5, 'APPROVED', [], 'Tidy plan.'),
    { verdict: 'approve', rating: 5, findings: [], notes: ['Tidy plan.'] },
  ],
  [
    'REVISE at 5/5',
    reply(5, 'REVISE', ['No header row'], 'Tidy.'),
    { verdict: 'changes', findings: [{ title: 'No header row', needs_person: false }] },
  ],
  [
    'BLOCKERS',
    reply(2, 'BLOCKERS', ['No header row', 'Who may export?']),
    { findings: [{ needs_person: false }, { needs_person: true }] },
  ],
  ['BLOCKERS that does not say which', reply(3, 'BLOCKERS', ['No header row']), { findings: [{ needs_person: true }] }],
  [
    'a decision under any verdict',
    reply(5, 'APPROVED', ['Who may export?']),
    { verdict: 'changes', findings: [{ needs_person: true }] },
  ],
  ['CRLF', reply(4, 'REVISE', ['No header row']).replaceAll('\n', '\r\n'), { verdict: 'changes', rating: 4 }],
  ['JSON', '{"verdict":"approve","rating":5,"summary":"Sound.","findings":[]}', { verdict: 'approve', rating: 5 }],
])('%s is a review', (_, text, reading) => {
  expect(readScoredReply(text)).toMatchObject(reading);
});

test.each([
  ['no rating', 'VERDICT: APPROVED\nACTIONABLE COMMENTS: 0'],
  ['a rating of 4.5', reply(4.5, 'APPROVED')],
  ['a rating of 6', reply(6, 'APPROVED')],
  ['no count', 'RATING: 5/5\nVERDICT: APPROVED'],
  [
    'a count that is too low',
    reply(3, 'REVISE', ['No header row', 'No quoting']).replace('COMMENTS: 2', 'COMMENTS: 1'),
  ],
  ['a count that is too high', reply(3, 'REVISE', ['No header row']).replace('COMMENTS: 1', 'COMMENTS: 2')],
  ['a count with no list', reply(3, 'REVISE').replace('COMMENTS: 0', 'COMMENTS: 1')],
  ['REVISE with nothing to revise', reply(5, 'REVISE')],
  ['APPROVED with a correction', reply(5, 'APPROVED', ['No header row'])],
  ['APPROVED at 2/5', reply(2, 'APPROVED')],
  ['COMMENT', reply(5, 'COMMENT')],
  ['the prompt echoed', prompt],
  ['an error', 'Error: quota exceeded'],
])('%s is no review', (_, text) => {
  expect(readScoredReply(text)).toMatchObject({ verdict: 'none', findings: [], error: expect.any(String) });
});
