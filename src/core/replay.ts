import { type Disposition, stateAfter } from './answer.js';
import type { Answer, Case, CaseName, Finding, Objection, UnusableEvent } from './case.js';
import type { Event, EventOf, Raised } from './events.js';
import { isVouchedFor } from './finding.js';
import { suffixClashes } from './labels.js';
import { takesEffect, undoBackdating } from './signing.js';
import { subjectPlace } from './subject.js';
import { migrateRun } from './version-1-runs/migrate.js';

/** The state of a case. The order of `events`, and any repeats among them, make no difference. */
export function replay(name: CaseName, events: Event[], problems: UnusableEvent[] = []): Case {
  const distinct = [...new Map(events.map((event) => [event.id, event])).values()];
  const ordered = undoBackdating(distinct.sort((a, b) => a.clock - b.clock || (a.id < b.id ? -1 : 1)));
  const slug = ordered[0]?.slug ?? name.slug;
  const kase: Case = {
    id: name.id,
    slug,
    label: slug,
    place: null,
    subject: null,
    rounds: [],
    findings: [],
    verdicts: [],
    runs: [],
    events: ordered,
    problems,
    losses: [],
  };
  const findings = new Map<string, Finding>();
  for (const event of ordered) if (takesEffect(kase, event)) apply(kase, findings, event);
  kase.findings = [...findings.values()];
  for (const items of [kase.rounds, kase.findings, kase.verdicts]) suffixClashes(items);
  for (const run of kase.runs) if (run.version === 1) migrateRun(run, kase);
  return kase;
}

/** The case as it stood just before `event`. */
export function caseBefore(kase: Case, event: { clock: number }): Case {
  const earlier = kase.events.filter(({ clock }) => clock < event.clock);
  return { ...replay(kase, earlier), label: kase.label, losses: kase.losses };
}

/** An event that refers to a missing event is skipped. The missing one is reported in the case's `problems`. */
function apply(kase: Case, findings: Map<string, Finding>, event: Event): void {
  switch (event.type) {
    case 'case.opened':
      kase.place ??= event.place;
      break;
    case 'case.moved':
      kase.place = subjectPlace(event.subject);
      kase.subject = event.subject;
      break;
    case 'round.started':
      kase.subject = event.subject;
      kase.rounds.push({
        ...event,
        label: String(event.number),
        reviews: [],
        counted: new Set(),
        outcome: null,
        reason: null,
        feedback: null,
      });
      break;
    case 'reviewer.added': {
      const round = findById(kase.rounds, event.round);
      // Two clones may each have added it.
      if (round?.panel.every(({ name }) => name !== event.member.name)) round.panel = [...round.panel, event.member];
      break;
    }
    case 'review.received':
      findById(kase.rounds, event.round)?.reviews.push(event);
      break;
    case 'round.closed':
      closeRound(kase, findings, event);
      break;
    case 'findings.imported':
      for (const raised of event.raised)
        raise(findings, raised, { round: null }, toObjection(event, event.about?.digest ?? null));
      break;
    case 'finding.answered': {
      const finding = findings.get(event.finding);
      if (finding) answer(finding, event);
      break;
    }
    case 'finding.reproduced':
    case 'finding.not-reproduced':
    case 'reproduction.ran': {
      const finding = findings.get(event.finding);
      if (finding) applyProof(finding, event);
      break;
    }
    case 'verdict.recorded':
      kase.subject = event.subject ?? kase.subject;
      kase.verdicts.push({ ...event, label: String(event.cycle), file: null });
      break;
    case 'run.started': {
      const { id, number, workflow, version = 1, input, kept = [], at } = event;
      kase.runs.push({ id, number, workflow, version, input, kept, at, steps: new Map(), ending: null });
      break;
    }
    case 'step.completed': {
      const { step, result, doer: actor, at, question } = event;
      const steps = findById(kase.runs, event.run)?.steps;
      if (!steps?.has(step)) steps?.set(step, { result, actor, at, question });
      break;
    }
    case 'run.ended': {
      const run = findById(kase.runs, event.run);
      if (run) run.ending ??= event.ending;
      break;
    }
    case 'feedback.placed': {
      const round = findById(kase.rounds, event.round);
      if (round) round.feedback = event.target;
      break;
    }
    case 'cycle.filed': {
      const verdict = findById(kase.verdicts, event.verdict);
      if (verdict) verdict.file = event.path;
      break;
    }
  }
}

function findById<Entry extends { id: string }>(entries: Entry[], id: string): Entry | undefined {
  return entries.findLast((entry) => entry.id === id);
}

function closeRound(kase: Case, findings: Map<string, Finding>, event: EventOf<'round.closed'>): void {
  const round = findById(kase.rounds, event.round);
  if (!round) return;
  round.outcome = event.outcome;
  round.reason = event.reason;
  for (const id of event.reviews) round.counted.add(id);
  const { digest } = round.subject;
  const objection = toObjection(event, digest);
  const origin = event.signer ? ({ round: round.id, vouched: true } as const) : { round: round.id };
  for (const raised of event.raised) raise(findings, raised, origin, objection);
  for (const { id, status, why } of event.follow_ups) {
    const finding = findings.get(id);
    // Only a signer can change how a finding was settled.
    if (!finding || (event.unsigned && finding.settled && status !== 'stands')) continue;
    followUp(finding, toAnswer(event, { workflow: 'review', status, text: why }, round.id));
    if (status === 'stands') addObjection(finding, objection);
    // What an unsigned round lets go is only answered. A signed round is still shown it.
    else if (!event.unsigned) settle(finding, digest);
  }
  if (event.outcome !== 'approved' || event.unsigned) return;
  for (const finding of findings.values()) {
    // A deferred finding does stand. Reviewers who say so and approve have accepted the deferral.
    if (finding.state === 'deferred') finding.disputed = false;
    if (finding.state !== 'open' && !finding.disputed && !finding.settled) settle(finding, digest);
  }
}

function toObjection({ id, type, clock, at }: Event, digest: string | null): Objection {
  return { event: id, clock, at, digest, fromOutside: type !== 'round.closed' };
}

function toAnswer({ by, at, clock, unsigned }: Event, disposition: Disposition, round: string | null = null): Answer {
  return { disposition, round, by, at, clock, unsigned };
}

type Origin = Pick<Finding['claims'][number], 'round' | 'vouched'>;

function raise(findings: Map<string, Finding>, raised: Raised, origin: Origin, objection: Objection): void {
  const { finding: id, number, claims } = raised;
  const finding = findings.get(id) ?? {
    id,
    number,
    label: `F${number}`,
    claims: [],
    answers: [],
    disposition: null,
    state: 'open',
    disputed: false,
    settled: false,
    settledOn: null,
    awaitsPerson: false,
    objections: [],
    reproduction: null,
    notReproduced: null,
  };
  finding.claims.push(...claims.map((claim) => ({ ...claim, ...origin })));
  finding.awaitsPerson ||= claims.some((claim) => claim.needs_person);
  addObjection(finding, objection);
  findings.set(id, finding);
}

function addObjection(finding: Finding, objection: Objection): void {
  if (finding.objections.at(-1)?.event !== objection.event) finding.objections.push(objection);
  finding.settled = false;
}

function settle(finding: Finding, digest: string): void {
  finding.settled = true;
  finding.settledOn = digest;
}

function answer(finding: Finding, event: EventOf<'finding.answered'>): void {
  const { disposition, signer } = event;
  finding.answers.push(toAnswer(event, disposition));
  if (disposition.workflow === 'decide' && signer && !isVouchedFor(finding))
    finding.claims = finding.claims.map((claim) => ({ ...claim, vouched: true }));
  setDisposition(finding, disposition);
  finding.disputed = false;
  finding.settled = false;
  if (disposition.workflow === 'decide') finding.awaitsPerson = false;
  if (disposition.workflow === 'decide' && disposition.override && finding.reproduction)
    finding.reproduction.overridden = true;
  if (finding.state === 'open') addObjection(finding, toObjection(event, null));
}

/**
 * Reviewers can reopen what was said to be fixed, or a decision that the subject does not follow. They cannot undo the
 * author's refusal: that is a dispute.
 */
function followUp(finding: Finding, given: Answer): void {
  finding.answers.push(given);
  const stands = stateAfter(given.disposition) === 'open';
  const isAnswered = finding.state !== 'open' && finding.disposition?.workflow !== 'review';
  finding.disputed = stands && isAnswered && finding.state !== 'addressed' && finding.state !== 'decided';
  if (!isAnswered || (stands && !finding.disputed)) setDisposition(finding, given.disposition);
}

/** A finding keeps its first reproduction, so that a weaker one cannot take its place. */
function applyProof(
  finding: Finding,
  event: EventOf<'finding.reproduced' | 'finding.not-reproduced' | 'reproduction.ran'>,
): void {
  if (event.type === 'finding.not-reproduced') {
    finding.notReproduced = { reason: event.reason, run: event.run };
    return;
  }
  const { digest, trial } = event;
  if (event.type === 'finding.reproduced') {
    const { id, base, unsigned } = event;
    // Anyone can backdate an unsigned one, so it gives way to a signed one.
    if (finding.reproduction?.unsigned && !unsigned) finding.reproduction = null;
    finding.reproduction ??= { ...event.reproduction, id, base, unsigned, trials: [], overridden: false };
    addObjection(finding, { ...toObjection(event, digest), fromOutside: false });
  }
  const { reproduction } = finding;
  if (reproduction?.id !== (event.type === 'reproduction.ran' ? event.reproduced : event.id)) return;
  if (event.unsigned && trial.result === 'passes') {
    if (!reproduction.unsigned) return;
    // This is only the author's word, so the finding stays in the way until a signed approval takes account of it.
    addObjection(finding, toObjection(event, digest));
  }
  reproduction.trials.push({ ...trial, digest });

  const { result } = trial;
  if (result === 'unclear' || (result === 'fails' && reproduction.overridden)) return;
  const isKnown = finding.disposition?.workflow === 'prove' && finding.disposition.result === result;
  const isNowChecked = event.signer && finding.answers.at(-1)?.unsigned;
  if (isKnown && !isNowChecked) return;
  const text = `Gainsay ran its reproduction, which ${result}: ${reproduction.command}`;
  const disposition: Disposition = { workflow: 'prove', result, proof: null, text };
  finding.answers.push(toAnswer(event, disposition));
  setDisposition(finding, disposition);
  finding.disputed = false;
  if (result === 'fails') finding.settled = false;
}

function setDisposition(finding: Finding, disposition: Disposition): void {
  finding.disposition = disposition;
  finding.state = stateAfter(disposition);
}
