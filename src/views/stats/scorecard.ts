import type { Case, Finding, Round } from '../../core/case.js';
import { bySeverity, isStandIn, summarizeFinding } from '../../core/finding.js';
import type { Severity } from '../../core/review.js';
import { collectReviews, isModel } from '../../core/round.js';
import { isUpheld } from '../../core/ruling.js';
import { computeShare, knownSum, median, type Share, sum } from './arithmetic.js';

/* These shapes are public, and docs/ui.md defines each figure. Null is unknown, never zero. */

export interface MissedFinding {
  case: string;
  id: string;
  severity: Severity;
  title: string;
}

export interface Score {
  reviewer: string;
  backends: string[];
  rounds: number;
  findings: number;
  /** These three are shares of the findings that have been decided. */
  upheld: Share;
  rebutted: Share;
  not_applicable: Share;
  undecided: number;
  /** Upheld findings that nobody else raised. */
  sole_upheld: number;
  missing_quotes: Share;
  failures: Share;
  /** `calls` is the number that each of these three figures rests on. */
  time: { median_seconds: number | null; calls: number };
  tokens: { input: number | null; output: number | null; calls: number };
  cost: { usd: number | null; calls: number };
  /** Over the rounds in which each of its calls stated a cost. */
  cost_per_upheld: { usd: number | null; rounds: number; upheld: number };
  if_dropped: {
    saved_usd: number | null;
    saved_tokens: number | null;
    /** How much longer than the next slowest reviewer it kept rounds waiting. */
    saved_seconds: number;
    missed: MissedFinding[];
    /** Rounds in which it alone asked for changes. */
    sole_objections: number;
  };
}

export interface Scorecard {
  cases: number;
  rounds: number;
  reviewers: Score[];
}

type FindingOutcome = 'upheld' | 'rebutted' | 'not-applicable' | 'undecided';

type CaseRound = { kase: Case; round: Round };

/** Scores each reviewer over the rounds that started at `since` or later. The most useful comes first. */
export function buildScorecard(cases: Case[], since: Date | null): Scorecard {
  const held = cases.flatMap((kase) =>
    kase.rounds.filter(({ at }) => since === null || new Date(at) >= since).map((round) => ({ kase, round })),
  );
  const names = new Set(held.flatMap(({ round }) => round.panel.map(({ name }) => name)));
  return {
    cases: new Set(held.map(({ kase }) => kase)).size,
    rounds: held.length,
    reviewers: [...names]
      .map((name) => scoreReviewer(name, held))
      .sort((a, b) => b.upheld.count - a.upheld.count || a.reviewer.localeCompare(b.reviewer, 'en')),
  };
}

/** Whether a reproduction or `receive` found it to be real, fixed or not. */
export function isConfirmed({ disposition, reproduction }: Finding): boolean {
  return Boolean(reproduction) || (disposition?.workflow === 'receive' && isUpheld(disposition.verdict));
}

/** A finding that is deferred, or confirmed and not yet fixed, was accepted as real. */
function classifyFinding(finding: Finding): FindingOutcome {
  const { state } = finding;
  if (state === 'addressed' || state === 'deferred' || state === 'decided' || isConfirmed(finding)) return 'upheld';
  return state === 'open' ? 'undecided' : state;
}

function scoreReviewer(name: string, held: CaseRound[]): Score {
  const own = held.filter(({ round }) => round.panel.some((member) => member.name === name));
  const rounds = [...new Map(own.map(({ round }) => [round.id, round])).values()];
  const ids = new Set<string | null>(rounds.map(({ id }) => id));
  const members = own.flatMap(({ round }) => round.panel).filter((member) => member.name === name);
  const raised = [...new Set(own.map(({ kase }) => kase))].flatMap((kase) =>
    kase.findings.flatMap((finding) => {
      if (isStandIn(finding)) return [];
      const claims = finding.claims.filter(({ reviewer, round }) => reviewer === name && ids.has(round));
      return claims.length > 0 ? { kase, finding, claims, outcome: classifyFinding(finding) } : [];
    }),
  );
  const decided = raised.filter(({ outcome }) => outcome !== 'undecided');
  const upheld = decided.filter(({ outcome }) => outcome === 'upheld');
  const sole = upheld.filter(({ finding }) => finding.claims.every(({ reviewer }) => reviewer === name));
  const quotes = raised.flatMap(({ claims }) => claims).filter(({ quote }) => quote?.trim());

  const calls = rounds.flatMap((round) => listCalls(name, round));
  const answered = calls.filter(({ reading }) => reading.verdict !== 'none');
  const input = knownSum(calls.map(({ usage }) => usage.input_tokens));
  const output = knownSum(calls.map(({ usage }) => usage.output_tokens));
  const usd = knownSum(calls.map(({ usage }) => usage.cost_usd));
  const upheldIn = upheld.map(({ claims }) => claims[0]?.round ?? '');

  return {
    reviewer: name,
    backends: [...new Set(members.map(({ backend }) => backend))].sort(),
    rounds: rounds.length,
    findings: raised.length,
    upheld: computeShare(decided, ({ outcome }) => outcome === 'upheld'),
    rebutted: computeShare(decided, ({ outcome }) => outcome === 'rebutted'),
    not_applicable: computeShare(decided, ({ outcome }) => outcome === 'not-applicable'),
    undecided: raised.length - decided.length,
    sole_upheld: sole.length,
    missing_quotes: computeShare(quotes, ({ grounding }) => grounding === 'missing'),
    failures: computeShare(calls, ({ reading }) => reading.verdict === 'none'),
    time: { median_seconds: median(answered.map(({ seconds }) => seconds)), calls: answered.length },
    tokens: { input, output, calls: calls.filter(({ usage }) => usage.input_tokens !== null).length },
    cost: { usd, calls: calls.filter(({ usage }) => usage.cost_usd !== null).length },
    cost_per_upheld: costPerUpheld(name, rounds, upheldIn),
    if_dropped: {
      saved_usd: usd,
      saved_tokens: knownSum([input, output]),
      saved_seconds: sum(rounds.map((round) => delayBy(name, round))),
      missed: sole.map(({ kase, finding }) => describeMissed(kase, finding)).sort(bySeverity),
      sole_objections: rounds.filter((round) => objectedAlone(name, round)).length,
    },
  };
}

/** Lint calls no model, so it is known to be free. */
function listCalls(name: string, round: Round): Round['reviews'] {
  const calls = round.reviews.filter(({ reviewer }) => reviewer === name);
  const isFree = round.panel.some((member) => member.name === name && !isModel(member));
  return isFree ? calls.map((call) => ({ ...call, usage: { input_tokens: 0, output_tokens: 0, cost_usd: 0 } })) : calls;
}

/** A round of unknown cost is left out together with its findings, or they would seem to have come free. */
function costPerUpheld(name: string, rounds: Round[], upheldIn: string[]): Score['cost_per_upheld'] {
  const prices = new Map<string, number>();
  for (const round of rounds) {
    const costs = listCalls(name, round).map(({ usage }) => usage.cost_usd);
    if (costs.length > 0 && costs.every((cost) => cost !== null)) prices.set(round.id, sum(costs));
  }
  const upheld = upheldIn.filter((round) => prices.has(round)).length;
  return { usd: upheld > 0 ? sum([...prices.values()]) / upheld : null, rounds: prices.size, upheld };
}

/** Reviewers work at the same time, so only the slowest costs any. */
function delayBy(name: string, { reviews }: Round): number {
  const longest = (own: boolean): number =>
    Math.max(0, ...reviews.filter(({ reviewer }) => (reviewer === name) === own).map(({ seconds }) => seconds));
  return Math.max(0, longest(true) - longest(false));
}

function objectedAlone(name: string, round: Round): boolean {
  const objectors = collectReviews(round).filter(({ verdict }) => verdict === 'changes');
  return objectors.length === 1 && objectors[0]?.member.name === name;
}

function describeMissed(kase: Case, finding: Finding): MissedFinding {
  const { severity, title } = summarizeFinding(finding);
  return { case: kase.label, id: finding.label, severity, title };
}
