import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listObstacles } from '../../src/core/obstacles.js';
import { listNamespaces } from '../../src/core/signing.js';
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
