import type { Child } from 'hono/jsx';
import type { ReviewView } from '../../core/public-views.js';
import { counted } from '../../core/text.js';
import type { Revision } from '../../views/overview/revisions.js';
import type { RoundEntry, TimelineEntry } from '../../views/overview/timeline.js';
import { duration } from '../../views/stats/words.js';
import { usageWords } from '../../views/words.js';
import { unescaped } from '../markdown.js';
import { Badge, type Html, PlainText, When, withoutAddress } from './words.js';

export function Timeline({ entries, revisions }: { entries: TimelineEntry[]; revisions: Revision[] }): Html {
  const describeRevision = (digest: string | null): string => {
    const revision = revisions.find(({ subject }) => subject.digest === digest);
    return revision ? `revision ${revision.number}` : 'no content';
  };
  return (
    <ol class="timeline">
      {entries.map((entry) => {
        const [heading, body] = describeEntry(entry, describeRevision);
        return (
          <li class={entry.kind}>
            <p class="byline">
              {heading}
              <When at={entry.at} />
            </p>
            {body}
          </li>
        );
      })}
    </ol>
  );
}

export function ReviewBadge({ review, round }: { review: ReviewView; round: RoundEntry }): Html {
  const { reviewer, backend, verdict } = review;
  if (round.awaited.includes(reviewer)) return <Badge word="reviewing">no reply yet</Badge>;
  if (backend === 'lint' && verdict === 'comment') return <Badge word="passed" />;
  return <Badge word={verdict === 'none' ? 'failed' : verdict} />;
}

function describeEntry(
  entry: TimelineEntry,
  describeRevision: (digest: string | null) => string,
): [heading: Child, body?: Child] {
  switch (entry.kind) {
    case 'round': {
      const { label, outcome, digest, phase, incremental, cycles } = entry.round;
      const facts = [
        describeRevision(digest),
        phase,
        incremental && 'incremental',
        ...cycles.map((one) => `cycle ${one}`),
      ];
      return [
        <>
          <b>Round {label}</b>
          <Badge word={outcome ?? 'reviewing'}>{outcome ?? 'not finished'}</Badge>
          {facts.filter(Boolean).join(' · ')}
        </>,
        <Reviews round={entry.round} />,
      ];
    }
    case 'answers':
      return [
        <b>
          {withoutAddress(entry.by)} answered {counted(entry.states.size, 'finding')}
        </b>,
        <p class="states">
          {[...entry.states].map(([id, state]) => (
            <a href={`#${id}`}>
              <Badge word={state}>{`${id} ${state.replace('-', ' ')}`}</Badge>
            </a>
          ))}
        </p>,
      ];
    case 'imported':
      return [<b>{`${counted(entry.count, 'finding')} came from ${entry.source}`}</b>];
    case 'run':
      return [<b>A run of {entry.workflow} began</b>];
    case 'decision':
      return [
        <b>{withoutAddress(entry.by)} decided</b>,
        <>
          {entry.question && <PlainText text={unescaped(entry.question)} />}
          <blockquote>
            <PlainText text={entry.option === null ? entry.words : unescaped(entry.option)} />
          </blockquote>
        </>,
      ];
    case 'verdict': {
      const { label, verdict, origin, digest, message, repeats } = entry.verdict;
      return [
        <>
          <b>Cycle {label}</b>
          <Badge word={verdict} />
          {`by ${withoutAddress(origin)}, for ${describeRevision(digest)}${repeats ? `, repeating cycle ${repeats}` : ''}`}
        </>,
        message && (
          <blockquote>
            <PlainText text={message} />
          </blockquote>
        ),
      ];
    }
  }
}

function Reviews({ round }: { round: RoundEntry }): Html {
  return (
    <ul class="reviews">
      {round.reason && <li>{`It is inconclusive: ${round.reason}.`}</li>}
      {round.reviews.map((review) => {
        const { reviewer, summary, error, notes, seconds } = review;
        const facts = [seconds > 0 && duration(seconds), ...usageWords(review)];
        const words = round.awaited.includes(reviewer) ? [] : [summary, error, ...notes];
        return (
          <li>
            <p class="byline">
              <b>{reviewer}</b>
              <ReviewBadge review={review} round={round} />
              <span class="facts">{facts.filter(Boolean).join(' · ')}</span>
            </p>
            {words.map((text) => text && <PlainText text={text} />)}
          </li>
        );
      })}
    </ul>
  );
}
