import type { AnswerKind } from '../../core/answer.js';
import type { Case, Finding, Round } from '../../core/case.js';
import type { Claim, FeedbackTarget } from '../../core/events.js';
import { isHeldIn, isLintOnly, summarizeFinding } from '../../core/finding.js';
import { inline } from '../../core/markdown.js';
import { collectReviews, isModel, type Review } from '../../core/round.js';
import { shortened } from '../../core/text.js';
import { type Period, roundPeriod } from './history.js';

const LABELS: Record<AnswerKind | 'decided', string> = {
  addressed: 'Addressed',
  decided: 'Decided by a person',
  rebutted: 'Rebutted',
  deferred: 'Deferred',
  'not-applicable': 'N/A',
};

/** A concern is a summary. `gainsay show` has the rest. */
const WHY_LENGTH = 400;

/** One round's concerns and what became of them before the next round, by reviewer. It is laid out as Prettier would. */
export function renderSection(kase: Case, round: Round, shape: FeedbackTarget['shape']): string {
  const title = `${inline(round.phase)} (Round ${round.label})`;
  const [heading, level] =
    shape === 'inline'
      ? [`## Consultation: ${title}`, '###']
      : [`### ${title[0]?.toUpperCase()}${title.slice(1)}`, '####'];
  const period = roundPeriod(kase, round);
  const reviews = collectReviews(round).flatMap((review) => [
    `${level} ${inline(review.member.name)}`,
    reviewLines(period, round, review).join('\n'),
  ]);
  const others = otherAnswerLines(period, round);
  return [heading, ...reviews, ...(others.length > 0 ? [`${level} Earlier findings`, others.join('\n')] : [])].join(
    '\n\n',
  );
}

function reviewLines({ findings }: Period, round: Round, review: Review): string[] {
  const concerns = findings
    .flatMap((finding) => finding.claims.map((claim) => ({ finding, claim })))
    .filter(({ claim }) => claim.round === round.id && claim.reviewer === review.member.name)
    .sort((a, b) => a.claim.position - b.claim.position)
    .flatMap(({ finding, claim }) => [concernLine(finding, claim), `  - ${answerLine(finding, round)}`]);
  const followUps = (round.blind ? [] : review.earlier).flatMap(({ id, status, why }) => {
    const line = `- Earlier finding ${inline(id)}: ${status}. ${inline(shortened(why, WHY_LENGTH))}`.trimEnd();
    const held = status === 'stands' && findings.find(({ label }) => label.toUpperCase() === id.trim().toUpperCase());
    return held ? [line, `  - ${answerLine(held, round)}`] : [line];
  });
  const failure = review.error ? [`- Consultation failed — see raw output (${inline(review.error)})`] : [];
  const lines = [...concerns, ...followUps, ...failure];
  const holdsToOne = review.earlier.some(({ status }) => status === 'stands');
  return concerns.length > 0 || review.error || holdsToOne ? lines : [`- ${noConcernsText(review)}`, ...lines];
}

/** What became of the findings of earlier rounds that no reviewer's subsection answers. */
function otherAnswerLines({ findings, answered, followedUp }: Period, round: Round): string[] {
  return (
    findings
      .filter((finding) => finding.claims[0]?.round && !isHeldIn(finding, round.id))
      // Lint closes its findings without a word in its review.
      .filter((finding) => answered.has(finding.id) || (followedUp.has(finding.id) && isLintOnly(finding)))
      .flatMap((finding) => [
        `- ${finding.label}: ${inline(summarizeFinding(finding).title)}`,
        `  - ${answerLine(finding, round)}`,
      ])
  );
}

function noConcernsText({ member, verdict, summary }: Review): string {
  if (verdict === 'approve' || !isModel(member)) return 'No concerns raised';
  return summary
    ? `Comment: ${inline(shortened(summary, WHY_LENGTH))}`
    : 'No structured concerns extracted — see raw review';
}

function concernLine({ label }: Finding, { title, why, severity }: Claim): string {
  const detail = shortened(why, WHY_LENGTH);
  const words = detail.includes(title.replace(/…$/, '')) ? detail : [title, detail].filter(Boolean).join(' — ');
  return `- **Concern**: ${inline(words)} (${label}, ${severity})`;
}

function answerLine({ state, disposition, disputed }: Finding, round: Round): string {
  if (state === 'open') return round.outcome === 'approved' ? '**N/A** — approved' : '_Awaiting an answer_';
  return `**${LABELS[state]}**: ${inline(disposition?.text ?? '')}${disputed ? ' _(disputed)_' : ''}`;
}
