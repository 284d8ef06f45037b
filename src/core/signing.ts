import type { Case, Verdict } from './case.js';
import type { Event, EventBody } from './events.js';

/*
 * The rules of `policy.signers`: an event with no good signature may close a gate, and never opens one. Anyone who can
 * push can write any event, so each type says what it is allowed to do unsigned. See docs/teams.md.
 */

/** What a key vouches for. The signers file can allow a key just one of the two. */
export type Namespace = 'gainsay-round' | 'gainsay-person';

type Rule =
  /** It is never signed, since nothing that it says can open a gate. */
  | 'harmless'
  /** It is applied unsigned too. Whatever reads it checks `unsigned` before letting it remove an obstacle. */
  | 'limited'
  /** Unsigned, it is applied only to a round that is unsigned itself. */
  | 'like-its-round'
  | 'needs-signature';

const RULES: Record<EventBody['type'], Rule> = {
  'case.opened': 'harmless',
  'case.closed': 'harmless',
  'case.moved': 'limited',
  'round.started': 'limited',
  'reviewer.added': 'like-its-round',
  'review.received': 'like-its-round',
  'round.closed': 'like-its-round',
  'findings.imported': 'harmless',
  'finding.answered': 'needs-signature',
  'finding.reproduced': 'limited',
  'finding.not-reproduced': 'harmless',
  'reproduction.ran': 'limited',
  'verdict.recorded': 'limited',
  'feedback.placed': 'harmless',
  'cycle.filed': 'harmless',
  'file.consumed': 'harmless',
  'output.rendered': 'needs-signature',
  // A run goes on only from steps that were recorded in the same clone.
  'run.started': 'harmless',
  'step.completed': 'harmless',
  'run.ended': 'harmless',
};

function findRule(body: EventBody): Rule {
  if (body.type === 'verdict.recorded' && body.source.kind === 'import') return 'harmless';
  if (body.type !== 'finding.answered' || ['decide', 'review'].includes(body.disposition.workflow))
    return RULES[body.type];
  // The author's answer stays in the way until a signed round has seen it. That round is told if a run is unchecked.
  const { disposition } = body;
  return disposition.workflow === 'prove' || ('proof' in disposition && disposition.proof) ? 'limited' : 'harmless';
}

/** The namespaces in which a signature on this event is good. None, if it needs no signature. */
export function listNamespaces(body: EventBody): Namespace[] {
  if (findRule(body) === 'harmless') return [];
  if (body.type === 'output.rendered') return ['gainsay-round', 'gainsay-person'];
  const isPersons =
    (body.type === 'verdict.recorded' && body.source.kind === 'person') ||
    (body.type === 'finding.answered' && body.disposition.workflow === 'decide');
  return [isPersons ? 'gainsay-person' : 'gainsay-round'];
}

/** Whether replay applies the event to its case. */
export function takesEffect({ rounds }: Case, event: Event): boolean {
  if (!event.unsigned) return true;
  const rule = findRule(event);
  if (rule !== 'like-its-round') return rule !== 'needs-signature';
  return rounds.some(({ id, unsigned }) => unsigned && 'round' in event && id === event.round);
}

/**
 * Moves each event that has no signer to after every signed one whose writer did not know it. Its own clock is only its
 * writer's word, whereas a signature covers `after`, and so everything that the signer had seen.
 */
export function undoBackdating(events: Event[]): Event[] {
  if (!events.some(({ signer }) => signer)) return events;
  const byId = new Map(events.map((event) => [event.id, event]));
  const firstKnownAt = new Map<string, number>();
  for (const [position, event] of events.entries()) {
    const known = event.signer ? [event.id] : [];
    for (const id of known) {
      if (firstKnownAt.has(id)) continue;
      firstKnownAt.set(id, position);
      known.push(...(byId.get(id)?.after ?? []));
    }
  }
  const rank = ({ id }: Event): number => firstKnownAt.get(id) ?? events.length;
  return events.toSorted((a, b) => rank(a) - rank(b));
}

/** Whether the event follows from an unsigned round, reproduction or approval. Signing it would vouch for that. */
export function restsOnUnsigned(body: EventBody, earlier: Event[]): boolean {
  const named =
    body.type === 'verdict.recorded'
      ? [body.carries, body.source.kind === 'round' && body.source.round]
      : ['round' in body && body.round, 'reproduced' in body && body.reproduced];
  return earlier.some(({ id, unsigned }) => unsigned && named.includes(id));
}

/**
 * A signer may have worked under another signers file, as CI does for a pull request into a branch of its author's own.
 * So an approval that relied on an event which is unsigned here is unsigned too.
 */
export function withoutMisledApprovals(cases: Case[]): Case[] {
  const unsigned = new Set(cases.flatMap(({ events }) => events.filter((one) => one.unsigned).map(({ id }) => id)));
  const check = (verdict: Verdict): Verdict => {
    const { signer: _, ...rest } = verdict;
    return verdict.relies_on?.some((id) => unsigned.has(id)) ? { ...rest, unsigned: true } : verdict;
  };
  return unsigned.size === 0 ? cases : cases.map((kase) => ({ ...kase, verdicts: kase.verdicts.map(check) }));
}
