// The findings here are model-written.
import { expect, test } from 'vitest';
import { summarizeFinding } from '../../../src/core/finding.ts';
import { groupAndLink } from '../../../src/review/group/link-to-earlier.ts';
import { finding } from '../../support/reviewers.js';

const INJECTION = 'SQL injection: the user name is concatenated into the query';
const REWORDED = 'The query is built from an unescaped user name, which allows SQL injection';
const QUOTED = { path: 'a.js', quote: 'db.query(prefix + name)' };

const claim = (reviewer, title, more) => ({ ...finding(title, more), reviewer, position: 1, grounding: 'found' });
const said = (reviewer, title, { repeats = null, part = 0, ...more } = {}) => ({
  ...{ claim: claim(reviewer, title, more), said: new Map() },
  ...{ repeats, part },
});
const earlier = (id, title, { state = 'open', round = 'one', ...more } = {}) => ({
  ...{ id, state },
  claims: [{ ...claim('a', title, more), round }],
});
const links = (claims, findings) => groupAndLink(claims, findings, 'two').map(({ known }) => known?.id ?? null);

test('of two findings that one reviewer gives one label, the one in its words keeps it', () => {
  const repeats = earlier('F1', INJECTION);
  expect(links([said('a', 'No timeout', { repeats }), said('a', REWORDED, { repeats })], [repeats])).toEqual([
    null,
    'F1',
  ]);
});

test('two findings of one reviewer on a rebutted line are not both the rebutted one', () => {
  const claims = [said('a', 'No timeout', QUOTED), said('a', 'Errors are swallowed', QUOTED)];
  expect(links(claims, [earlier('F1', INJECTION, { ...QUOTED, state: 'rebutted' })])).toEqual(['F1', null]);
});

test('a part that arrives late does not join what its reviewer said earlier in the round, unless it is a copy', () => {
  const known = [earlier('F1', INJECTION, { round: 'two' })];
  expect(links([said('a', REWORDED, { part: 1 })], known)).toEqual([null]);
  expect(links([said('a', INJECTION, { part: 1 })], known)).toEqual(['F1']);
  expect(links([said('b', REWORDED)], known)).toEqual(['F1']);
});

test("one reviewer's findings in two parts are one only if they are copies", () => {
  expect(links([said('a', INJECTION), said('a', REWORDED, { part: 1 })], [])).toHaveLength(2);
  expect(links([said('a', INJECTION), said('a', INJECTION, { part: 1 })], [])).toHaveLength(1);
});

test('like words that name two earlier findings stay two', () => {
  const known = [earlier('F1', 'One'), earlier('F2', 'Two')];
  const claims = [said('a', INJECTION, { repeats: known[0] }), said('b', REWORDED, { repeats: known[1] })];
  expect(links(claims, known)).toEqual(['F1', 'F2']);
});

test('a small remark is not guessed to be a serious finding that was answered', () => {
  const known = [earlier('F1', INJECTION, { state: 'addressed' })];
  expect(links([said('a', REWORDED, { severity: 'minor' })], known)).toEqual([null]);
  expect(links([said('a', REWORDED)], known)).toEqual(['F1']);
});

test('a milder report in a later round neither lowers a finding nor hides its first words', () => {
  const claims = [
    { ...claim('a', INJECTION, { severity: 'blocker', needs_person: true }), round: 'one' },
    { ...claim('b', REWORDED, { severity: 'minor' }), round: 'two' },
  ];
  expect(summarizeFinding({ claims })).toMatchObject({
    ...{ title: REWORDED, severity: 'blocker', needs_person: true },
    also: [{ reviewer: 'a', title: INJECTION }],
  });
});
