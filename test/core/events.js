import { replay } from '../../src/core/replay.js';

/* Cases built from events in memory, for tests of the gate's rules. */

const document = (digest) => ({ kind: 'document', digest, path: 'plan.md' });
export const vote = (reviewer, backend = reviewer) => ({ reviewer, backend, verdict: 'approve' });

export function verdict(id, digest, source, more) {
  const body = {
    cycle: 1,
    verdict: 'approved',
    message: '',
    supersedes: [],
    cleared: [],
    repeats: null,
    carries: null,
  };
  return { id, type: 'verdict.recorded', subject: document(digest), source, ...body, ...more };
}

export const byRound = (...votes) => ({ kind: 'round', round: 'r', votes, incremental: false });
export const byPerson = { kind: 'person', override: false };

export function roundStarted(id, digest) {
  const panel = [{ name: 'codex', backend: 'codex', settings: '', since: null, parts: [{ covers: [] }] }];
  return { id, type: 'round.started', number: 1, subject: document(digest), panel, quorum: 1, block_on: 'major' };
}

export function received(id, round, given, findings = []) {
  const reading = { verdict: given, rating: null, summary: '', findings, earlier: [], notes: [], error: null };
  return { id, type: 'review.received', round, reviewer: 'codex', part: 0, reading, usage: {}, seconds: 0 };
}

/** Each event is later than the one before it, by clock and by time. */
export function caseFrom(...bodies) {
  const at = (clock) => new Date(clock * 1000).toISOString();
  const after = (clock) => (clock > 0 ? [bodies[clock - 1].id] : []);
  const events = bodies.map((body, clock) => ({
    slug: 'plan',
    clock,
    at: at(clock),
    by: 'Test',
    after: after(clock),
    ...body,
  }));
  return replay({ id: 'plan', slug: 'plan' }, events);
}

export function raising(id, round, severity = 'major') {
  const claims = [
    { reviewer: 'codex', title: 'A wrong sum', severity, grounding: 'none', why: '', fix: '', path: null },
  ];
  const raised = [{ finding: 'f', number: 1, claims }];
  return { id, type: 'round.closed', round, reviews: [], raised, follow_ups: [], outcome: 'changes', reason: null };
}
