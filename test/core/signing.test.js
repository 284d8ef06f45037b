import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseEvent } from '../../src/core/events.js';
import { summarizeFinding } from '../../src/core/finding.js';
import { listObstacles } from '../../src/core/obstacles.js';
import { countRoundsSinceApproval } from '../../src/core/round.js';
import { listNamespaces } from '../../src/core/signing.js';
import { listEarlierFindings } from '../../src/review/packet/earlier-findings.js';
import { describeSettled } from '../../src/review/packet/settled-findings.js';
import { byPerson, byRound, caseFrom, raising, received, roundStarted, verdict, vote } from './events.js';

const inTheWay = (bodies) =>
  listObstacles({ digest: 'A', cases: [caseFrom(...bodies)], past: [] }, { signers: 'signers' }).map(
    ({ kind }) => kind,
  );
const signed = (body) => ({ ...body, signer: 'ci' });
const unsigned = (body) => (listNamespaces(body).length > 0 ? { ...body, unsigned: true } : body);

const approval = verdict('v', 'A', byRound(vote('codex')));
const rejection = verdict('no', 'A', byPerson, { verdict: 'rejected' });
const answered = (disposition) => ({
  type: 'finding.answered',
  finding: 'f',
  disposition: { text: '', ...disposition },
});
const reproduced = (id) => ({ id, type: 'finding.reproduced', finding: 'f', digest: 'A', trial: { result: 'fails' } });
const passed = (of) => ({
  type: 'reproduction.ran',
  finding: 'f',
  reproduced: of,
  digest: 'A',
  trial: { result: 'passes' },
});
const lettingGo = (round) => ({
  ...raising('', round),
  ...{ raised: [], reviews: ['c'], outcome: 'approved', follow_ups: [{ id: 'f', status: 'withdrawn', why: '' }] },
});

/** Each has a signed approval and something in its way, which `mark` signs or leaves unsigned. */
const CLOSED = [
  (mark) => [signed(approval), mark(rejection)],
  (mark) => [signed(approval), mark(roundStarted('r2', 'A')), mark(raising('x', 'r2'))],
  (mark) => [signed(approval), mark(roundStarted('r2', 'A')), mark(received('c', 'r2', 'changes'))],
  (mark) => [
    signed(approval),
    signed(roundStarted('r2', 'A')),
    signed(raising('x', 'r2', 'minor')),
    mark(reproduced('p')),
  ],
];

const everything = { supersedes: ['no'], cleared: ['f@x', 'f@p'] };
const FORGERIES = [
  verdict('', 'A', byPerson, everything),
  verdict('', 'B', byPerson, everything),
  verdict('', 'A', byRound(vote('codex')), { ...everything, carries: 'v' }),
  lettingGo('r2'),
  received('', 'r2', 'approve'),
  answered({ workflow: 'decide', override: true }),
  answered({ workflow: 'respond', answer: 'rebutted' }),
  answered({ workflow: 'review', status: 'withdrawn' }),
  answered({ workflow: 'prove', result: 'passes' }),
  passed('p'),
  reproduced(''),
  raising('', 'r2', 'question'),
  roundStarted('', 'B'),
  { type: 'reviewer.added', round: 'r2', member: { name: 'spare', parts: [], replaces: 'codex' } },
  { type: 'case.moved', subject: { kind: 'document', digest: 'B', path: 'other.md' } },
  { type: 'case.closed' },
];

test('no unsigned events open a closed gate, wherever they are put in its history', () => {
  expect(inTheWay([signed(approval)])).toEqual([]);
  const forgery = fc.tuple(fc.constantFrom(...FORGERIES), fc.nat(6));
  const property = fc.property(
    fc.constantFrom(...CLOSED),
    fc.constantFrom(signed, unsigned),
    fc.array(forgery, { maxLength: 5 }),
    (make, mark, forged) => {
      const bodies = make(mark);
      for (const [at, [body, place]] of forged.entries())
        bodies.splice(place, 0, unsigned({ ...body, id: `forged-${at}` }));
      expect(inTheWay(bodies)).not.toEqual([]);
    },
  );
  fc.assert(property, { seed: 17, numRuns: 2000 });
});

test('an unsigned reproduction does not take the place of a signed one', () => {
  const start = [signed(roundStarted('r', 'A')), signed(raising('x', 'r'))];
  const bodies = [
    ...start,
    unsigned(reproduced('weak')),
    signed(reproduced('p')),
    signed({ ...passed('weak'), id: 'y' }),
  ];
  expect(inTheWay(bodies)).toContain('reproduction-fails');
});

test('a signed round seats no fallback that an unsigned event names', () => {
  const added = { id: 'a', type: 'reviewer.added', round: 'r', member: { name: 'spare', replaces: 'codex' } };
  const seats = (mark) => caseFrom(signed(roundStarted('r', 'A')), mark(added)).rounds[0].panel.length;
  expect([seats(signed), seats(unsigned)]).toEqual([2, 1]);
});

describe('a person’s decision stays about the words that they saw', () => {
  const decision = signed({ ...answered({ workflow: 'decide', override: true }), id: 'd' });
  const claims = [{ ...raising().raised[0].claims[0], title: 'Anyone can sign in' }];
  const rewording = { id: 'w', type: 'findings.imported', raised: [{ finding: 'f', number: 1, claims }] };

  test.each([
    ['a signed round, reworded before it', signed, [rewording, decision]],
    ['a signed round, reworded after it', signed, [decision, rewording]],
    ['an unsigned round, reworded after it', unsigned, [decision, rewording]],
    ['an unsigned round, with a backdated rewording', unsigned, [rewording, { ...decision, after: ['x'] }]],
  ])('from %s', (_, mark, later) => {
    const [finding] = caseFrom(mark(roundStarted('r', 'A')), mark(raising('x', 'r')), ...later).findings;
    expect(summarizeFinding(finding)).toMatchObject({ title: 'A wrong sum', also: [{ title: 'Anyone can sign in' }] });
  });
});

test('later reviewers are told only of what a signed round withdrew', () => {
  const raised = raising('x', 'r');
  raised.raised[0].claims[0].path = 'a.js';
  const round = (id, mark, status) => [
    mark(roundStarted(id, 'B')),
    mark({ ...lettingGo(id), id: `${id}-end`, follow_ups: status ? [{ id: 'f', status, why: 'No fault' }] : [] }),
  ];
  const told = (...rounds) =>
    describeSettled([caseFrom(signed(roundStarted('r', 'A')), signed(raised), ...rounds.flat())], ['a.js']);
  expect(told(round('r2', signed, 'withdrawn'))).toHaveLength(1);
  expect(told(round('r2', signed, 'fixed'), round('r3', unsigned, 'withdrawn'))).toEqual([]);
  expect(told(round('r2', unsigned, 'withdrawn'), round('r3', signed))).toEqual([]);
});

test('reviewers are told when a passing run is only the author’s word', () => {
  const told = (mark) => {
    const run = { ...answered({ workflow: 'prove', result: 'passes', text: 'Gainsay saw it pass' }), id: 'y' };
    const kase = caseFrom(signed(roundStarted('r', 'A')), signed(raising('x', 'r')), mark(run));
    return listEarlierFindings(kase, { digest: 'A', cases: [kase], past: [] }, {})[0].text;
  };
  expect(told(signed)).toMatch(/\n {2}Gainsay saw it pass$/);
  expect(told(unsigned)).toContain("The author's claim, which nobody has checked: Gainsay saw it pass");
});

test('an unsigned approval buys no more signed rounds', () => {
  const round = [signed(roundStarted('r', 'A')), signed(received('c', 'r', 'changes'))];
  const count = (mark) => countRoundsSinceApproval(caseFrom(...round, mark(approval)));
  expect([count(signed), count(unsigned)]).toEqual([0, 1]);
});

test('a clock too high to count on from is unreadable, since later events would lose their order', () => {
  const event = { v: 1, case: 'c', slug: 'plan', after: [], at: '', by: '', type: 'case.closed' };
  expect([9, 1e300].map((clock) => parseEvent({ ...event, clock }).body)).toEqual([{ type: 'case.closed' }, null]);
});
