import type { Case, Finding, Round } from '../../core/case.js';
import type { Event } from '../../core/events.js';
import { replay } from '../../core/replay.js';

/** What one round's section covers: the time from that round until the next one that writes to the same file. */
export interface Period {
  /** The case's findings as they stood at the end of it. */
  findings: Finding[];
  /** The ids of the findings that the author answered during it. */
  answered: Set<string>;
  /** The ids of the earlier findings that the round closed or held to. */
  followedUp: Set<string>;
}

/** Each answer falls in one period, so a later answer never changes an earlier section. */
export function roundPeriod(kase: Case, round: Round): Period {
  const inFile = new Set(
    kase.rounds.flatMap(({ id, feedback }) => (feedback?.path === round.feedback?.path ? id : [])),
  );
  const closesRound = (event: Event): boolean => event.type === 'round.closed' && event.round === round.id;
  // A round closes again when a failed call is repeated.
  const last = kase.events.findLastIndex(closesRound);
  const end = kase.events.findIndex(
    (event, at) => at > last && event.type === 'round.closed' && inFile.has(event.round),
  );
  const events = end < 0 ? kase.events : kase.events.slice(0, end);
  const during = events.slice(events.findIndex(closesRound));
  // A label gains a suffix once two clones are found to have used it, so the labels are today's.
  const labels = new Map(kase.findings.map(({ id, label }) => [id, label]));
  return {
    findings: (end < 0 ? kase : replay(kase, events)).findings.map((finding) => ({
      ...finding,
      label: labels.get(finding.id) ?? finding.label,
    })),
    answered: new Set(during.flatMap((event) => (event.type === 'finding.answered' ? event.finding : []))),
    followedUp: new Set(
      during.flatMap((event) =>
        event.type === 'round.closed' && event.round === round.id ? event.follow_ups.map(({ id }) => id) : [],
      ),
    ),
  };
}
