import { DEFAULT_BLOCK_ON } from './blocking.js';
import type { Case, Round } from './case.js';
import type { PanelMember, Vote } from './events.js';
import { LINT } from './finding.js';
import { majority } from './policy.js';
import { addUsage, isAtLeast, NO_USAGE, type Reading, type ReviewVerdict, type Usage } from './review.js';
import { counted } from './text.js';

/** One reviewer's answer to a whole round, put together from its answers to each part. */
export interface Review extends Omit<Reading, 'findings'> {
  member: PanelMember;
  /** The parts, by index, that have no usable answer. */
  missing: number[];
  /** Digests of the raw replies. */
  replies: string[];
  /** Of every call, failed ones too. */
  usage: Usage;
  seconds: number;
}

export function isModel(member: { backend: string }): boolean {
  return member.backend !== LINT;
}

/** The models that the round started with, which leaves out lint and the fallbacks. */
export function listChosenModels({ panel }: Round): PanelMember[] {
  return panel.filter((member) => isModel(member) && !member.replaces);
}

export function collectReviews(round: Round): Review[] {
  return round.panel.map((member) => {
    const calls = round.reviews.filter(({ reviewer }) => reviewer === member.name);
    const usable = calls.filter(({ reading }) => reading.verdict !== 'none');
    const answered = new Set(usable.map(({ part }) => part));
    const missing = [...member.parts.keys()].filter((part) => !answered.has(part));
    const failure = calls.findLast(({ part }) => !answered.has(part));
    const readings = usable.map(({ reading }) => reading);
    const ratings = readings.flatMap(({ rating }) => rating ?? []);
    return {
      member,
      missing,
      verdict: jointVerdict(readings, missing.length === 0),
      rating: ratings.length > 0 ? Math.min(...ratings) : null,
      summary: [...new Set(readings.map(({ summary }) => summary))].join(' ').trim(),
      earlier: readings.flatMap(({ earlier }) => earlier),
      notes: readings.flatMap(({ notes }) => notes),
      error: missing.length > 0 ? (failure?.reading.error ?? 'it has not answered yet') : null,
      replies: [...usable, ...(failure ? [failure] : [])].flatMap(({ reply }) => reply ?? []),
      usage: calls.map(({ usage }) => usage).reduce(addUsage, NO_USAGE),
      seconds: calls.reduce((sum, { seconds }) => sum + seconds, 0),
    };
  });
}

/** A request for changes to any part is a request for changes. An approval needs every part approved. */
function jointVerdict(readings: Reading[], whole: boolean): ReviewVerdict {
  if (readings.some(({ verdict }) => verdict === 'changes')) return 'changes';
  if (!whole || readings.length === 0) return 'none';
  return readings.every(({ verdict }) => verdict === 'approve') ? 'approve' : 'comment';
}

export function isIncremental(round: Round): boolean {
  return round.panel.some(({ since }) => since !== null);
}

/** The models that gave a usable review of the whole subject. */
export function collectVotes(round: Round): Vote[] {
  return collectReviews(round)
    .filter(({ member, missing }) => isModel(member) && missing.length === 0)
    .map(({ member, verdict }) => ({ reviewer: member.name, backend: member.backend, verdict }));
}

/** The paths that are in a part which no model reviewed, when the subject was split. */
export function unreviewedPaths(round: Round): string[] {
  const models = collectReviews(round).filter(({ member }) => isModel(member));
  if (models.every(({ member }) => member.parts.length === 1)) return [];
  const missed = models.map(
    ({ member, missing }) => new Set(missing.flatMap((part) => member.parts[part]?.covers ?? [])),
  );
  return [...(missed[0] ?? [])].filter((path) => missed.every((paths) => paths.has(path)));
}

/** The paths that an `ignore` list kept from the round's reviewers. */
export function listIgnoredPaths(round: Round | undefined): string[] {
  return (round?.left_out ?? []).filter(({ reason }) => reason === 'ignored').map(({ path }) => path);
}

/** The paths that the round's reviewers were spared, because they were generated at the base. */
export function listGeneratedPaths(round: Round | undefined): string[] {
  const generated = (round?.left_out ?? []).filter(({ reason }) => reason === 'generated');
  return generated.filter((file) => !file.needs_review).map(({ path }) => path);
}

/** The paths that needed no review on the round's base, and may need one on another. */
export function listExcusedPaths(round: Round | undefined): string[] {
  return [...listIgnoredPaths(round), ...listGeneratedPaths(round)];
}

/** Why a round that gives no verdict here does not. Null if it has not finished. */
export function explainNoVerdict(round: Round): string | null {
  if (round.outcome !== 'approved' || listExcusedPaths(round).length === 0) return round.reason;
  const excuse = listGeneratedPaths(round).length > 0 ? 'ignore or mark as generated' : 'ignore';
  return `its reviewers were kept from a file that the base does not ${excuse}`;
}

/** The votes that the round needs. A default panel's quorum is that of the members which turned out to be available. */
function countQuorum(round: Round): number {
  const models = listChosenModels(round);
  const unavailable = models.filter(({ name, optional }) => {
    const calls = round.reviews.filter(({ reviewer }) => reviewer === name);
    const isReplaced = round.panel.some(({ replaces }) => replaces === name);
    return optional && !isReplaced && calls.length > 0 && calls.every((call) => call.unavailable);
  });
  return unavailable.length > 0 ? majority(models.length - unavailable.length) : round.quorum;
}

/** Why the round's votes are too few for an approval, or null if they are enough. */
export function missingVotes(round: Round): string | null {
  const models = round.panel.filter(isModel).length;
  if (models === 0) return 'no model reviewed it, and lint alone never approves';
  const unreviewed = unreviewedPaths(round);
  if (unreviewed.length > 0) return `nobody reviewed all of ${unreviewed.join(', ')}`;
  const votes = collectVotes(round);
  const quorum = countQuorum(round);
  if (votes.length < quorum) {
    return `${votes.length} of ${counted(models, 'model')} gave a review, and the quorum is ${quorum}`;
  }
  return votes.every(({ verdict }) => verdict === 'comment') ? 'the reviewers commented, and none approved' : null;
}

/** The models' reviews that ask for changes or raise a blocking finding, and that the round has not yet taken in. */
export function listUncountedRequests({ reviews, counted, block_on = DEFAULT_BLOCK_ON }: Round): Round['reviews'] {
  const objects = ({ verdict, findings }: Reading): boolean =>
    verdict === 'changes' || findings.some((one) => one.needs_person || isAtLeast(one.severity, block_on));
  return reviews.filter(({ id, reviewer, reading }) => reviewer !== LINT && !counted.has(id) && objects(reading));
}

export const DEFAULT_MAX_ROUNDS = 3;

/** What `policy.max_rounds` limits. A round in which no model answered cost the author no work, and does not count. */
export function countRoundsSinceApproval({ verdicts, rounds }: Case): number {
  const approvals = verdicts.filter(({ verdict }) => verdict === 'approved');
  // Otherwise an unsigned approval would buy as many signed rounds as it takes to get a lucky one.
  const isPast = (round: Round): boolean =>
    approvals.some(({ clock, unsigned }) => clock >= round.clock && (round.unsigned || !unsigned));
  // A consultation has a limit of its own.
  const own = rounds.filter((round) => !isPast(round) && !round.occasion);
  return own.filter((round) => collectVotes(round).length > 0).length;
}
