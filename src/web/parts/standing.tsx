import type { ObstacleView } from '../../verdicts/in-the-way.js';
import type { CasePageData, PlacedFinding } from '../../views/overview/case-page.js';
import type { RoundEntry } from '../../views/overview/timeline.js';
import { placeText } from '../../views/words.js';
import { caseLink, queryLink } from '../links.js';
import { unescaped } from '../markdown.js';
import { Command } from './command.js';
import { ReviewBadge } from './timeline.js';
import { type Html, InlineText, PlainText, withoutAddress } from './words.js';

/* The top of a case: whether its gate is open, what to do next, and all that is in the way. */

const OBSTACLES_SHOWN = 7;

/** These depend on the content as it is now, which a finding's own state does not know. */
const NEEDS: Partial<Record<ObstacleView['kind'], string>> = {
  'reproduction-fails': 'a proven fix',
  'fix-undone': 'its fix to be restored',
  'needs-person': "a person's decision",
};

interface Props {
  casePage: CasePageData;
  /** The round whose reviews are listed. */
  round: RoundEntry | undefined;
  isServed: boolean;
  asOfRound: string | undefined;
}

export function Standing({ casePage, round, isServed, asOfRound }: Props): Html {
  const { waiting, gate, because, shown, revisions } = casePage;
  const isOpen = gate === 'approved';
  const isEarlier = shown !== null && shown.number < revisions.length;
  const idle = isOpen ? 'An approval stands for this content.' : asOfRound ? '' : 'Nothing is waiting.';
  const label = asOfRound
    ? `After round ${asOfRound}, the gate was ${isOpen ? 'open' : 'closed'}`
    : `The gate is ${isOpen ? 'open' : 'closed'}`;
  return (
    <div class={`card standing ${isEarlier ? 'plain' : isOpen ? 'good' : 'bad'}`}>
      <div class="next-step">
        <p class="label">{isEarlier ? 'An earlier revision' : label}</p>
        {isEarlier ? (
          <p class="lead">
            This is revision {shown.number}.{' '}
            <a href={isServed ? caseLink(casePage.case) : queryLink({ revision: revisions.length })}>
              Go to the latest
            </a>
          </p>
        ) : (
          <p class="lead">{waiting?.what ?? idle}</p>
        )}
        {waiting?.question && <PlainText text={unescaped(waiting.question)} />}
        {waiting?.command && <Command text={waiting.command} />}
      </div>
      {!isEarlier && <Obstacles casePage={casePage} isServed={isServed} />}
      <div class="grounds">
        <p class="note">{withoutAddress(because)}</p>
        {round && (
          <ul class="panel" aria-label={`Reviews in round ${round.label}`}>
            {round.reviews.map((review) => (
              <li>
                {review.reviewer} <ReviewBadge review={review} round={round} />
              </li>
            ))}
          </ul>
        )}
      </div>
    </div>
  );
}

function Obstacles({ casePage, isServed }: Pick<Props, 'casePage' | 'isServed'>): Html | null {
  const findings = new Map(casePage.findings.map((finding) => [finding.id, finding]));
  const items = casePage.in_the_way.map((obstacle) => {
    const isOwn = obstacle.case === casePage.case;
    const finding = isOwn ? findings.get(obstacle.finding ?? '') : undefined;
    if (finding) return <FindingObstacle finding={finding} kind={obstacle.kind} />;
    return <OtherObstacle obstacle={obstacle} href={isOwn ? '#timeline' : isServed ? linkToCase(obstacle) : null} />;
  });
  if (items.length === 0) return null;
  return (
    <nav class="in-the-way" aria-labelledby="in-the-way">
      <h2 class="label" id="in-the-way">
        In the way <span class="tally">{items.length}</span>
      </h2>
      <ol>{items.slice(0, OBSTACLES_SHOWN)}</ol>
      {items.length > OBSTACLES_SHOWN && (
        <details id="more-in-the-way">
          <summary>{`${items.length - OBSTACLES_SHOWN} more`}</summary>
          <ol start={OBSTACLES_SHOWN + 1}>{items.slice(OBSTACLES_SHOWN)}</ol>
        </details>
      )}
    </nav>
  );
}

function FindingObstacle({ finding, kind }: { finding: PlacedFinding; kind: ObstacleView['kind'] }): Html {
  const { id, severity, title, anchor, waiting } = finding;
  const { path, line } = anchor ?? finding;
  return (
    <li>
      <a href={`#${id}`} data-finding={id}>
        <b>{id}</b>
        <span class={`severity ${severity}`}>{severity}</span>
        <span class="what">
          <InlineText text={title} />{' '}
          <span class="place">{anchor && placeText({ path: path?.replace(/^.*\//, '') ?? null, line })}</span>
        </span>
        <span class={`need ${waiting?.on ?? ''}`}>needs {NEEDS[kind] ?? waiting?.what ?? 'another round'}</span>
      </a>
    </li>
  );
}

function OtherObstacle({ obstacle, href }: { obstacle: ObstacleView; href: string | null }): Html {
  const text = <span class="sentence">{withoutAddress(obstacle.text)}</span>;
  return <li>{href ? <a href={href}>{text}</a> : <div>{text}</div>}</li>;
}

function linkToCase({ case: name, finding }: ObstacleView): string | null {
  return name && caseLink(name, {}, finding ?? '');
}
