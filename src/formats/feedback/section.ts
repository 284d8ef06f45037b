import type { AnswerKind } from '../../core/answer.js';
import type { Case, Finding, Round } from '../../core/case.js';
import type { Claim, FeedbackTarget } from '../../core/events.js';
import { inline } from '../../core/markdown.js';
import { isModel, type Review, reviewsOf } from '../../core/round.js';
import { shortened } from '../../core/text.js';

const LABELS: Record<AnswerKind, string> = {
  addressed: 'Addressed',
  rebutted: 'Rebutted',
  deferred: 'Deferred',
  'not-applicable': 'N/A',
};

/** A concern is a summary. `gainsay show` has the rest. */
const WHY_LENGTH = 400;

/** One round's concerns and what became of them, by reviewer. */
export function renderSection(kase: Case, round: Round, shape: FeedbackTarget['shape']): string {
  const title = `${inline(round.phase)} (Round ${round.label})`;
  const [heading, level] =
    shape === 'inline'
      ? [`## Consultation: ${title}`, '###']
      : [`### ${title[0]?.toUpperCase()}${title.slice(1)}`, '####'];
  const reviews = reviewsOf(round).map((review) => [
    `${level} ${inline(review.seat.name)}`,
    ...linesOf(kase, round, review),
  ]);
  return [heading, ...reviews.map((lines) => lines.join('\n'))].join('\n\n');
}

function linesOf(kase: Case, round: Round, review: Review): string[] {
  const concerns = kase.findings
    .flatMap((finding) => finding.claims.map((claim) => ({ finding, claim })))
    .filter(({ claim }) => claim.round === round.id && claim.reviewer === review.seat.name)
    .sort((a, b) => a.claim.position - b.claim.position)
    .flatMap(({ finding, claim }) => [concernLine(finding, claim), `  - ${answerLine(finding, round)}`]);
  const followUps = (round.blind ? [] : review.earlier).map(({ id, status, why }) =>
    `- Earlier finding ${inline(id)}: ${status}. ${inline(shortened(why, WHY_LENGTH))}`.trimEnd(),
  );
  const failure = review.error ? [`- Consultation failed — see raw output (${inline(review.error)})`] : [];
  const lines = [...concerns, ...followUps, ...failure];
  const held = review.earlier.some(({ status }) => status === 'stands');
  return concerns.length > 0 || review.error || held ? lines : [`- ${silenceOf(review)}`, ...lines];
}

function silenceOf({ seat, verdict, summary }: Review): string {
  if (verdict === 'approve' || !isModel(seat)) return 'No concerns raised';
  return summary
    ? `Comment: ${inline(shortened(summary, WHY_LENGTH))}`
    : 'No structured concerns extracted — see raw review';
}

function concernLine({ label }: Finding, { title, why, severity }: Claim): string {
  const detail = shortened(why, WHY_LENGTH);
  const words = why.includes(title.replace(/…$/, '')) ? detail : [title, detail].filter(Boolean).join(' — ');
  return `- **Concern**: ${inline(words)} (${label}, ${severity})`;
}

function answerLine({ state, disposition, disputed }: Finding, round: Round): string {
  if (state === 'open') return round.outcome === 'approved' ? '**N/A** — approved' : '_Awaiting an answer_';
  return `**${LABELS[state]}**: ${inline(disposition?.text ?? '')}${disputed ? ' _(disputed)_' : ''}`;
}
