import type { Disposition, FindingState } from './answer.js';
import { GainsayError } from './errors.js';
import type { Claim, Event, EventOf, FeedbackTarget, Outcome } from './events.js';
import type { CheckRun, KeptReproduction } from './proof.js';
import type { Run } from './run.js';
import { type Subject, subjectPlace } from './subject.js';
import { sha256 } from './text.js';

export interface Round extends EventOf<'round.started'> {
  label: string;
  reviews: EventOf<'review.received'>[];
  /** The ids of the reviews that have been turned into findings and an outcome. */
  counted: Set<string>;
  /** Null until it first closes. */
  outcome: Outcome | null;
  reason: string | null;
  feedback: FeedbackTarget | null;
}

export interface Answer {
  disposition: Disposition;
  /** The round whose reviewers gave it, if they did. */
  round: string | null;
  by: string;
  at: string;
  clock: number;
  /** It speaks for reviewers or for Gainsay's own run, and lacks the signature that policy asks for. */
  unsigned?: true | undefined;
}

/** An event that raised a finding, or held that it stands. */
export interface Objection {
  event: string;
  clock: number;
  at: string;
  /** The content that it was about, where that is known. */
  digest: string | null;
  /** Whether it came from anywhere but a round. */
  fromOutside: boolean;
}

export interface Finding {
  id: string;
  number: number;
  label: string;
  /**
   * Every reviewer's words, oldest first. `round` is null for a finding from outside. A claim is `vouched` if a signed
   * round made it, or a signed decision was about it.
   */
  claims: (Claim & { round: string | null; vouched?: true })[];
  /** Everything said about it since, oldest first. */
  answers: Answer[];
  /** The answer that decides its state. */
  disposition: Disposition | null;
  state: FindingState;
  /** The author declined it, and a reviewer has since held to it. */
  disputed: boolean;
  /** Reviewers no longer hold to it, so later packets leave it out. */
  settled: boolean;
  /** The digest of the content that they were reviewing when it was settled. */
  settledOn: string | null;
  /** A reviewer said that only a person may settle it, and no person has since. */
  awaitsPerson: boolean;
  /** Oldest first. */
  objections: Objection[];
  reproduction: KeptReproduction | null;
  /** Why the last attempt to reproduce it came to nothing. */
  notReproduced: { reason: string; run?: CheckRun | undefined } | null;
}

export interface Verdict extends EventOf<'verdict.recorded'> {
  label: string;
  /** Its cycle file, if it has one. */
  file: string | null;
}

/** An event that cannot be used. It closes its case's gate. */
export interface UnusableEvent {
  kind: 'damaged' | 'newer';
  /** The event's path in the ledger. */
  path: string;
  message: string;
}

/** An event that `fsck --repair` could not restore. It may have been a rejection, so only an approval that names it counts. */
export interface Loss {
  id: string;
  /** Whether the index lists it under the key by which the case was found. */
  listed: boolean;
}

/** What it takes to add events to a case, which need not exist yet. */
export interface CaseName {
  id: string;
  slug: string;
}

export interface Case extends CaseName {
  label: string;
  /** The file or branch of its subject. Null if the user named the case. */
  place: string | null;
  /** The latest revision that had a round or a verdict. */
  subject: Subject | null;
  rounds: Round[];
  findings: Finding[];
  verdicts: Verdict[];
  runs: Run[];
  events: Event[];
  problems: UnusableEvent[];
  losses: Loss[];
}

/** Names match whatever their letter case. */
export function slugKey(slug: string): string {
  return sha256(slug.normalize('NFC').toLowerCase()).slice(0, 32);
}

/** The id comes from the name and the subject, so two clones that open one case offline open the same one. */
export function newCaseName(slug: string, subject: Subject | null): CaseName {
  if (!/^[\p{L}\p{N}][\p{L}\p{M}\p{N}._/-]{0,119}$/u.test(slug)) {
    throw new GainsayError(
      'bad-case-name',
      `"${slug}" cannot name a case. Use up to 120 letters, digits and . _ / -, starting with a letter or a digit.`,
    );
  }
  const anchor = subject?.kind === 'change' ? 'change' : subject ? subjectPlace(subject) : '';
  return { id: sha256(`${slugKey(slug)}\n${anchor}`).slice(0, 32), slug };
}

/** The round that gave a verdict, if one did. */
export function findRoundBehind({ rounds }: Case, { source }: Verdict): Round | undefined {
  return rounds.find(({ id }) => source.kind === 'round' && id === source.round);
}

export function lastActivity(kase: Case): string {
  return kase.events.at(-1)?.at ?? '';
}

/** Whether it was closed, and has had no new work since. Answering an old finding is not new work. */
export function isClosed({ events }: Case): boolean {
  const types = ['case.closed', 'round.started', 'verdict.recorded', 'findings.imported', 'run.started'];
  return events.findLast(({ type }) => types.includes(type))?.type === 'case.closed';
}

/** The events that say what the case is about, oldest first. */
export function listSubjectEvents({ events }: Case): (Event & { subject: Subject })[] {
  return events.flatMap((event) => ('subject' in event && event.subject ? { ...event, subject: event.subject } : []));
}
