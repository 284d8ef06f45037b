import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replay } from '../../src/core/replay.js';
import { standingOf } from '../../src/core/standing.js';
import { finding } from '../support/reviewers.js';

const NAME = { id: 'case', slug: 'plan' };
const SUBJECT = { kind: 'document', digest: 'doc-v1:a', path: 'plan.md' };

const small = fc.integer({ min: 1, max: 3 });
/** Events take their ids from their places, so these name earlier and later events, of any type. */
const eventId = fc.nat(7).map((at) => `e${at}`);
const findingId = small.map((number) => `f${number}`);
const raised = small.map((number) => ({
  finding: `f${number}`,
  number: number % 2,
  claims: [{ ...finding('No backup'), reviewer: 'a', position: 1, grounding: 'none' }],
}));
const of = (fixed, varying) => fc.record(varying).map((fields) => ({ ...fixed, ...fields }));
const body = fc.oneof(
  of({ type: 'round.started', subject: SUBJECT, panel: [] }, { number: small }),
  of(
    { type: 'round.closed', reviews: [], reason: null },
    {
      round: eventId,
      raised: fc.array(raised, { maxLength: 2 }),
      follow_ups: fc.array(of({ why: '' }, { id: findingId, status: fc.constantFrom('fixed', 'stands', 'withdrawn') })),
      outcome: fc.constantFrom('approved', 'changes'),
    },
  ),
  of({ type: 'findings.imported' }, { raised: fc.array(raised, { maxLength: 2 }) }),
  of(
    { type: 'finding.answered' },
    {
      finding: findingId,
      disposition: of({ workflow: 'respond' }, { answer: fc.constantFrom('addressed', 'rebutted') }),
    },
  ),
  of(
    { type: 'verdict.recorded', subject: SUBJECT, source: { kind: 'person' }, cleared: [] },
    { cycle: small, verdict: fc.constantFrom('approved', 'rejected'), supersedes: fc.array(eventId) },
  ),
);
// Few clocks, so that many events tie, as they do when clones write offline.
const history = fc
  .array(fc.tuple(body, small), { minLength: 1, maxLength: 20, size: 'max' })
  .map((pairs) => pairs.map(([one, clock], at) => ({ ...one, id: `e${at}`, clock, slug: 'plan', at: '2026-12-01' })));
const reordered = history.chain((events) =>
  fc.subarray(events).chain((repeats) => {
    const all = [...events, ...repeats];
    return fc.tuple(fc.constant(events), fc.shuffledSubarray(all, { minLength: all.length }));
  }),
);

test('events replay the same in any order, and duplicated', () => {
  fc.assert(
    fc.property(reordered, ([events, shuffled]) => {
      expect(replay(NAME, shuffled)).toEqual(replay(NAME, events));
    }),
    { seed: 7, numRuns: 300 },
  );
});

test('content with no finding stands approved exactly when it has an approval, and every rejection was set aside by one', () => {
  const states = new Set();
  fc.assert(
    fc.property(history, (all) => {
      const events = all.map((event) => ({ ...event, raised: [] }));
      const given = (verdict) => events.filter((event) => event.verdict === verdict);
      const setAside = given('approved').flatMap(({ supersedes }) => supersedes);
      const { state } = standingOf({ digest: SUBJECT.digest, cases: [replay(NAME, events)], past: [] }, {});
      states.add(state);
      expect(state === 'approved').toBe(
        given('approved').length > 0 && given('rejected').every(({ id }) => setAside.includes(id)),
      );
    }),
    { seed: 7, numRuns: 300 },
  );
  expect([...states].sort()).toEqual(['approved', 'inconclusive', 'never-reviewed', 'rejected']);
});
