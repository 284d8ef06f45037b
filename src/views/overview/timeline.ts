import { type FindingState, stateAfter } from '../../core/answer.js';
import type { Case, Round } from '../../core/case.js';
import type { Event } from '../../core/events.js';
import { summarizeFinding } from '../../core/finding.js';
import type { Trial } from '../../core/proof.js';
import { type RoundView, roundView, type VerdictView, verdictView } from '../../core/public-views.js';
import { caseBefore } from '../../core/replay.js';
import type { Severity } from '../../core/review.js';
import type { WorkflowName } from '../../core/run.js';
import type { UnfinishedRound } from '../unfinished-round.js';
import { findGivingRound } from './revisions.js';
import { type DecisionText, readDecision } from './runs.js';

export interface RoundEntry extends RoundView {
  label: string;
  isRunning: boolean;
  /** The severities of the findings that were open once it had closed. Null until it does. */
  open: Severity[] | null;
  /** The reviewers that have not answered at all. */
  awaited: string[];
  /** The cycles of the verdicts that it gave. */
  cycles: string[];
}

export type TimelineEntry = { id: string; at: string } & (
  | { kind: 'round'; round: RoundEntry }
  | { kind: 'answers'; by: string; states: Map<string, FindingState> }
  | { kind: 'imported'; source: string; count: number }
  | { kind: 'trial'; finding: string; result: Trial['result'] | 'reproduced' }
  | { kind: 'run'; workflow: WorkflowName }
  | ({ kind: 'decision'; by: string } & DecisionText)
  | { kind: 'verdict'; verdict: VerdictView }
);

/** What happened in a case, oldest first. Answers that one person or workflow gave in a row are one entry. */
export function buildTimeline(kase: Case, unfinished: UnfinishedRound | null = null): TimelineEntry[] {
  const labels = new Map(kase.findings.map(({ id, label }) => [id, label]));
  const entries: TimelineEntry[] = [];
  for (const event of kase.events) {
    const entry = toEntry(kase, event, labels, unfinished);
    const last = entries.at(-1);
    if (entry?.kind === 'answers' && last?.kind === 'answers' && last.by === entry.by) {
      for (const [label, state] of entry.states) last.states.set(label, state);
    } else if (entry) entries.push(entry);
  }
  return entries;
}

function toEntry(
  kase: Case,
  event: Event,
  labels: Map<string, string>,
  unfinished: UnfinishedRound | null,
): TimelineEntry | null {
  const { id, at, by } = event;
  const finding = 'finding' in event && labels.get(event.finding);
  switch (event.type) {
    case 'round.started':
      return {
        id,
        at,
        kind: 'round',
        round: roundEntry(kase, kase.rounds.find((round) => round.id === id) as Round, unfinished),
      };
    case 'finding.answered': {
      const { disposition } = event;
      const who = ['respond', 'decide'].includes(disposition.workflow) ? by : disposition.workflow;
      return finding
        ? { id, at, kind: 'answers', by: who, states: new Map([[finding, stateAfter(disposition)]]) }
        : null;
    }
    case 'findings.imported':
      return { id, at, kind: 'imported', source: event.source, count: event.raised.length };
    case 'finding.reproduced':
    case 'reproduction.ran': {
      const result = event.type === 'finding.reproduced' ? 'reproduced' : event.trial.result;
      return finding ? { id, at, kind: 'trial', finding, result } : null;
    }
    case 'run.started':
      return { id, at, kind: 'run', workflow: event.workflow };
    case 'step.completed': {
      const run = event.doer.kind === 'person' && kase.runs.find((one) => one.id === event.run);
      const decided = run && readDecision(run, event.step);
      return decided ? { id, at, kind: 'decision', by, ...decided } : null;
    }
    case 'verdict.recorded': {
      const stored = kase.verdicts.find((one) => one.id === id);
      // A round's own verdict is part of that round's entry.
      if (!stored || findGivingRound(event)) return null;
      const verdict = verdictView(kase, stored);
      return { id, at: verdict.at, kind: 'verdict', verdict };
    }
    default:
      return null;
  }
}

function roundEntry(kase: Case, round: Round, unfinished: UnfinishedRound | null): RoundEntry {
  const closing = kase.events.findLast((event) => event.type === 'round.closed' && event.round === round.id);
  const findings = closing && caseBefore(kase, { clock: closing.clock + 1 }).findings;
  return {
    ...roundView(round),
    label: round.label,
    isRunning: unfinished?.round === round.number && unfinished.state === 'running',
    open:
      findings?.filter(({ state }) => state === 'open').map((finding) => summarizeFinding(finding).severity) ?? null,
    awaited: round.panel
      .map(({ name }) => name)
      .filter((name) => !round.reviews.some(({ reviewer }) => reviewer === name)),
    cycles: kase.verdicts.filter((verdict) => findGivingRound(verdict) === round.id).map(({ label }) => label),
  };
}
