import type { Child } from 'hono/jsx';
import type { ReviewView } from '../../core/public-views.js';
import { counted } from '../../core/text.js';
import type { CasePageData } from '../../views/overview/case-page.js';
import type { RoundEntry, TimelineEntry } from '../../views/overview/timeline.js';
import { duration } from '../../views/stats/words.js';
import { usageWords } from '../../views/words.js';
import { unescaped } from '../markdown.js';
import { Badge, type Html, PlainText, When, withoutAddress } from './words.js';

export function Timeline({ timeline, revisions }: Pick<CasePageData, 'timeline' | 'revisions'>): Html {
  const describeRevision = (event: string): string => {
    const revision = revisions.find(({ events }) => events.some(({ id }) => id === event));
    return revision ? `revision ${revision.number}` : 'no content';
  };
  return (
    <ol class="timeline">
      {timeline.map((entry) => {
        const [heading, body] = describeEntry(entry, describeRevision(entry.id));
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
  if (round.awaited.includes(reviewer))
    return round.isRunning ? <Badge word="reviewing">no reply yet</Badge> : <Badge word="no reply" />;
  if (backend === 'lint' && verdict === 'comment') return <Badge word="passed" />;
  return <Badge word={verdict === 'none' ? 'failed' : verdict} />;
}

function describeEntry(entry: TimelineEntry, revision: string): [heading: Child, body?: Child] {
  switch (entry.kind) {
    case 'round': {
      const { label, outcome, phase, incremental, cycles, isRunning } = entry.round;
      const facts = [revision, phase, incremental && 'incremental', ...cycles.map((one) => `cycle ${one}`)];
      return [
        <>
          <b>Round {label}</b>
          {isRunning ? <Badge word="reviewing">in review</Badge> : <Badge word={outcome ?? 'interrupted'} />}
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
    case 'trial':
      return [
        <>
          <b>
            Gainsay ran the reproduction of <a href={`#${entry.finding}`}>{entry.finding}</a>
          </b>
          <Badge word={entry.result} />
        </>,
      ];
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
      const { label, verdict, origin, message, repeats } = entry.verdict;
      return [
        <>
          <b>Cycle {label}</b>
          <Badge word={verdict} />
          {`by ${withoutAddress(origin)}, for ${revision}${repeats ? `, repeating cycle ${repeats}` : ''}`}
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
