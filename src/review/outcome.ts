import type { Finding, Round } from '../core/case.js';
import type { Outcome, Vote } from '../core/events.js';
import { currentGist } from '../core/finding.js';
import { isModel, reviewsOf } from '../core/round.js';
import { counted } from '../core/text.js';

/** `findings` are the case's, with this round's follow-ups applied. */
export function outcomeOf(round: Round, findings: Finding[]): { outcome: Outcome; reason: string | null } {
  if (reviewsOf(round).some(({ verdict }) => verdict === 'changes')) return { outcome: 'changes', reason: null };
  const reason = doubtAbout(round, findings);
  return { outcome: reason ? 'inconclusive' : 'approved', reason };
}

/** The models that gave a usable review of the whole subject. */
export function votesOf(round: Round): Vote[] {
  return reviewsOf(round)
    .filter(({ seat, missing }) => isModel(seat) && missing.length === 0)
    .map(({ seat, verdict }) => ({ reviewer: seat.name, backend: seat.backend, verdict }));
}

/** The paths that are in a part which no model reviewed, when the subject was split. */
export function unreviewedPaths(round: Round): string[] {
  const models = reviewsOf(round).filter(({ seat }) => isModel(seat));
  if (models.every(({ seat }) => seat.parts.length === 1)) return [];
  const missed = models.map(({ seat, missing }) => new Set(missing.flatMap((part) => seat.parts[part]?.covers ?? [])));
  return [...(missed[0] ?? [])].filter((path) => missed.every((paths) => paths.has(path)));
}

function doubtAbout(round: Round, findings: Finding[]): string | null {
  const models = round.panel.filter(isModel).length;
  if (models === 0) return 'no model reviewed it, and lint alone never approves';
  const unreviewed = unreviewedPaths(round);
  if (unreviewed.length > 0) return `nobody reviewed all of ${unreviewed.join(', ')}`;
  const votes = votesOf(round);
  if (votes.length < round.quorum) {
    return `${votes.length} of ${counted(models, 'model')} gave a review, and the quorum is ${round.quorum}`;
  }
  if (!votes.some(({ verdict }) => verdict === 'approve')) return 'the reviewers commented, and none approved';
  const blockers = findings.filter(
    (finding) => finding.state === 'open' && currentGist(finding).severity === 'blocker',
  );
  return blockers.length > 0
    ? `an earlier blocker is still open: ${blockers.map(({ label }) => label).join(', ')}`
    : null;
}
