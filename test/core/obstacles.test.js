import { describe, expect, test } from 'vitest';
import { listObstacles } from '../../src/core/obstacles.js';
import { isOvertaken } from '../../src/review/decide/outcome.js';
import { byPerson, byRound, caseFrom, raising, received, roundStarted, verdict, vote } from './events.js';

const inTheWay = (kase, policy = {}) =>
  listObstacles({ digest: 'A', cases: [kase], past: [] }, policy).map(({ kind }) => kind);

describe('a round that was cut short after the content was approved', () => {
  const start = [verdict('v', 'A', byRound(vote('claude'))), roundStarted('r2', 'A')];
  const request = received('c', 'r2', 'changes');

  test.each([
    ['a blocker', { severity: 'blocker' }, ['interrupted']],
    ['a choice for a person', { severity: 'minor', needs_person: true }, ['interrupted']],
    ['a minor finding', { severity: 'minor' }, []],
  ])('in which a reviewer approved and raised %s', (_, finding, expected) => {
    expect(inTheWay(caseFrom(...start, received('c', 'r2', 'approve', [finding])))).toEqual(expected);
  });

  test('keeps its request until a person approves this content, after the request', () => {
    const approval = verdict('p', 'A', byPerson);
    expect(inTheWay(caseFrom(...start, request, approval))).toEqual([]);
    expect(inTheWay(caseFrom(...start, approval, request))).toEqual(['interrupted']);
    expect(inTheWay(caseFrom(...start, request, verdict('p', 'B', byPerson)))).toEqual(['interrupted']);
    expect(inTheWay(caseFrom(...start, request, { ...approval, carries: 'v' }))).toEqual(['interrupted']);
  });
});

describe('a round on other content than was approved', () => {
  const change = (digest, files) => ({
    kind: 'change',
    digest,
    paths: Object.entries(files).map(([path, id]) => ({ path, old: null, new: { mode: '100644', id } })),
  });
  const approval = verdict('v', 'A', byRound(vote('claude')), { subject: change('A', { a: '1', b: '2' }) });
  const roundOn = (files) => ({ ...roundStarted('r2', 'B'), subject: change('B', files) });

  test.each([
    ['a part of the change', { b: '2' }, ['open'], ['interrupted']],
    ['another revision', { a: '1', b: '3' }, [], []],
    ['more than the change', { a: '1', b: '2', c: '3' }, [], []],
  ])('that later objects to %s', (_, files, ifFinished, ifCutShort) => {
    expect(inTheWay(caseFrom(approval, roundOn(files), raising('c', 'r2')))).toEqual(ifFinished);
    expect(inTheWay(caseFrom(approval, roundOn(files), received('c', 'r2', 'changes')))).toEqual(ifCutShort);
  });

  test('is in the way if it came first, in a clone whose clock had counted further', () => {
    const late = { ...approval, at: new Date(60_000).toISOString() };
    expect(inTheWay(caseFrom(late, roundOn({ a: '0' }), raising('c', 'r2')))).toEqual(['open']);
  });
});

test("an approving round is out of date once a finding that it never knew of is in its approval's way", () => {
  const closing = (id, round, more) => ({ ...raising(id, round), raised: [], outcome: 'approved', ...more });
  const theirs = [
    roundStarted('r1', 'A'),
    raising('c1', 'r1'),
    roundStarted('r2', 'B'),
    closing('c2', 'r2', { follow_ups: [{ id: 'f', status: 'withdrawn', why: '' }] }),
  ];
  const ours = [roundStarted('r3', 'A'), received('a', 'r3', 'approve'), closing('c3', 'r3')];
  const isOutOfDate = (cleared) => {
    const kase = caseFrom(...theirs, ...ours, verdict('v', 'A', byRound(vote('codex')), { cleared }));
    return isOvertaken(kase, kase.rounds.at(-1), { digest: 'A', cases: [kase], past: [] });
  };
  expect([isOutOfDate([]), isOutOfDate(['f@c1'])]).toEqual([true, false]);
});

test('two models of one named reviewer do not stand in for another', () => {
  const [claude, codex] = ['claude', 'codex'].map((text) => ({ kind: 'spec', text }));
  const kase = caseFrom(verdict('v', 'A', byRound(vote('a', 'claude:opus'), vote('b', 'claude:haiku'))));
  expect(inTheWay(kase, { reviewers: [claude, codex] })).toEqual(['policy']);
  expect(inTheWay(kase, { reviewers: [claude, codex], quorum: 1 })).toEqual([]);
  expect(inTheWay(kase, { reviewers: [claude], quorum: 2 })).toEqual([]);
});
