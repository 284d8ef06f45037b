import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replay } from '../../../src/core/replay.ts';
import { buildScorecard } from '../../../src/views/stats/scorecard.ts';

/* Random histories are told twice: as events for the scorecard, and as plain rows that this file counts by itself. */

const NAMES = ['a', 'b', 'c'];
const answer = (word) => ({ workflow: 'respond', answer: word, text: '' });
const ruling = (verdict) => ({ workflow: 'receive', verdict, proof: null, text: '' });
const ENDINGS = [
  ['undecided', null],
  ['upheld', answer('addressed')],
  ['upheld', answer('deferred')],
  ['rebutted', answer('rebutted')],
  ['moot', answer('not-applicable')],
  ['upheld', ruling('Narrowed')],
  ['rebutted', ruling('Disproved')],
  ['undecided', ruling('Unverifiable')],
];

const call = fc.record({
  verdict: fc.constantFrom('approve', 'changes', 'none'),
  seconds: fc.integer({ min: 1, max: 99 }),
  cents: fc.option(fc.nat(50), { freq: 3 }),
});
const raised = fc.record({
  by: fc.subarray(NAMES, { minLength: 1 }),
  ending: fc.constantFrom(...ENDINGS),
  grounding: fc.constantFrom('found', 'moved', 'missing', 'none'),
});
const history = fc.array(
  fc.record({
    day: fc.integer({ min: 1, max: 9 }),
    calls: fc.record({ a: call, b: call, c: call }),
    findings: fc.array(raised),
  }),
  { minLength: 1, maxLength: 6 },
);

function caseOf(rounds) {
  const bodies = rounds.flatMap(({ day, calls, findings }, at) => {
    const round = `round-${at}`;
    const panel = NAMES.map((name) => ({ name, backend: 'cmd', parts: [{}] }));
    const claim = (reviewer, grounding) => ({
      reviewer,
      grounding,
      severity: 'major',
      title: 'A fault',
      why: '',
      quote: grounding === 'none' ? null : 'x',
    });
    return [
      { type: 'round.started', id: round, number: at + 1, at: `2026-01-0${day}T00:00:00Z`, panel, subject: {} },
      ...Object.entries(calls).map(([reviewer, { verdict, seconds, cents }]) => ({
        type: 'review.received',
        ...{ round, reviewer, part: 0, seconds },
        reading: { verdict, rating: null, earlier: [], notes: [] },
        usage: { input_tokens: seconds, output_tokens: 1, cost_usd: cents === null ? null : cents / 100 },
      })),
      {
        type: 'round.closed',
        ...{ round, reviews: [], follow_ups: [] },
        raised: findings.map(({ by, grounding }, n) => ({
          finding: `${at}-${n}`,
          number: at * 100 + n,
          claims: by.map((name) => ({ title: 'A defect', ...claim(name, grounding) })),
        })),
      },
      ...findings.flatMap(({ ending: [, disposition] }, n) =>
        disposition ? { type: 'finding.answered', finding: `${at}-${n}`, disposition } : [],
      ),
    ];
  });
  const events = bodies.map((body, clock) => ({ id: `event-${clock}`, slug: 'case', clock, ...body }));
  return replay({ id: 'case', slug: 'case' }, events);
}

function expected(name, rounds) {
  const n = new Proxy({}, { get: (counts, key) => counts[key] ?? 0 });
  const times = [];
  for (const { calls, findings } of rounds) {
    const { verdict, seconds, cents } = calls[name];
    const others = NAMES.filter((other) => other !== name).map((other) => calls[other]);
    if (verdict === 'none') n.failed++;
    else times.push(seconds);
    if (cents !== null) n.priced++;
    if (verdict === 'changes' && others.every((other) => other.verdict !== 'changes')) n.objections++;
    n.cents += cents;
    n.tokens += seconds + 1;
    n.waited += Math.max(0, Math.min(...others.map((other) => seconds - other.seconds)));
    for (const { by, ending, grounding } of findings.filter((one) => one.by.includes(name))) {
      for (const key of ['findings', ending[0], grounding]) n[key]++;
      if (ending[0] === 'upheld' && by.length === 1) n.sole++;
      if (ending[0] === 'upheld' && cents !== null) n.pricedUpheld++;
    }
  }
  times.sort((a, b) => a - b);
  while (times.length > 2) times.splice(0, times.length, ...times.slice(1, -1));
  const decided = n.findings - n.undecided;
  const usd = n.priced ? expect.closeTo(n.cents / 100, 8) : null;
  return {
    rounds: rounds.length,
    findings: n.findings,
    upheld: { count: n.upheld, of: decided, share: decided ? n.upheld / decided : null },
    rebutted: { count: n.rebutted, of: decided },
    not_applicable: { count: n.moot, of: decided },
    undecided: n.undecided,
    sole_upheld: n.sole,
    missing_quotes: { count: n.missing, of: n.findings - n.none },
    failures: { count: n.failed, of: rounds.length },
    time: { median_seconds: times.length ? (times[0] + times.at(-1)) / 2 : null },
    cost: { usd, calls: n.priced },
    cost_per_upheld: { usd: n.pricedUpheld ? expect.closeTo(n.cents / 100 / n.pricedUpheld, 8) : null },
    if_dropped: { saved_usd: usd, saved_tokens: n.tokens, saved_seconds: n.waited, sole_objections: n.objections },
  };
}

test('the scorecard of any history equals a count made from its rows', () => {
  const property = fc.property(history, fc.integer({ min: 1, max: 5 }), (rounds, from) => {
    const counted = rounds.filter(({ day }) => day >= from);
    const { reviewers } = buildScorecard([caseOf(rounds)], new Date(`2026-01-0${from}`));
    expect(reviewers).toHaveLength(counted.length > 0 ? NAMES.length : 0);
    for (const score of reviewers) expect(score).toMatchObject(expected(score.reviewer, counted));
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
