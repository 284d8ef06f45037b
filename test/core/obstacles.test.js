import { describe, expect, test } from 'vitest';
import { listObstacles } from '../../src/core/obstacles.js';
import { byPerson, byRound, caseFrom, received, roundStarted, verdict, vote } from './events.js';

const inTheWay = (kase, policy = {}) =>
  listObstacles({ digest: 'A', cases: [kase], past: [] }, policy).map(({ kind }) => kind);

describe('a round that was cut short after the content was approved', () => {
  const start = [verdict('v', 'A', byRound(vote('claude'))), roundStarted('r2', 'A')];
  const request = received('c', 'r2', 'changes');

  test.each([
    ['a blocker', { severity: 'blocker' }, ['too-few-votes']],
    ['a choice for a person', { severity: 'minor', needs_person: true }, ['too-few-votes']],
    ['a minor finding', { severity: 'minor' }, []],
  ])('in which a reviewer approved and raised %s', (_, finding, expected) => {
    expect(inTheWay(caseFrom(...start, received('c', 'r2', 'approve', [finding])))).toEqual(expected);
  });

  test('keeps its request until a person approves this content, after the request', () => {
    const approval = verdict('p', 'A', byPerson);
    expect(inTheWay(caseFrom(...start, request, approval))).toEqual([]);
    expect(inTheWay(caseFrom(...start, approval, request))).toEqual(['too-few-votes']);
    expect(inTheWay(caseFrom(...start, request, verdict('p', 'B', byPerson)))).toEqual(['too-few-votes']);
    expect(inTheWay(caseFrom(...start, request, { ...approval, carries: 'v' }))).toEqual(['too-few-votes']);
  });
});

test('two models of one named reviewer do not stand in for another', () => {
  const [claude, codex] = ['claude', 'codex'].map((text) => ({ kind: 'spec', text }));
  const kase = caseFrom(verdict('v', 'A', byRound(vote('a', 'claude:opus'), vote('b', 'claude:haiku'))));
  expect(inTheWay(kase, { reviewers: [claude, codex] })).toEqual(['policy']);
  expect(inTheWay(kase, { reviewers: [claude, codex], quorum: 1 })).toEqual([]);
  expect(inTheWay(kase, { reviewers: [claude], quorum: 2 })).toEqual([]);
});
