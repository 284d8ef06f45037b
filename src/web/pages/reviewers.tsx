import { counted } from '../../core/text.js';
import { confidenceInterval } from '../../views/stats/arithmetic.js';
import type { Score } from '../../views/stats/scorecard.js';
import type { Stats } from '../../views/stats/stats.js';
import { FIGURES, missedWords, savedWords, smallSampleWords } from '../../views/stats/words.js';
import { caseLink } from '../links.js';
import { type Bar, BarChart } from '../parts/bars.js';
import { Empty, type Html, InlineText, Problems } from '../parts/words.js';

const PERIODS = { 'All time': undefined, '90 days': '90d', '30 days': '30d', '7 days': '7d' };
const MISSED_SHOWN = 3;

export function ReviewersPage({ stats, since }: { stats: Stats; since: string | undefined }): Html {
  const { reviewers, rounds, cases } = stats;
  return (
    <div class="column wide">
      <div class="heading">
        <h1>Reviewers</h1>
        <nav class="choices" aria-label="Period">
          {Object.entries(PERIODS).map(([name, span]) => (
            <a
              href={span ? `/reviewers?since=${span}` : '/reviewers'}
              aria-current={span === since ? 'true' : undefined}
            >
              {name}
            </a>
          ))}
        </nav>
        <p>{`${counted(rounds, 'round')} in ${counted(cases, 'case')}. ${smallSampleWords(reviewers) ?? ''}`}</p>
      </div>
      <Problems problems={stats.problems} effect="It is in none of these figures." />
      {reviewers.length === 0 ? (
        <Empty title={since ? 'No rounds in this period' : 'No rounds yet'}>
          <p>Reviewers are scored by what becomes of their findings. Hold a round, and answer what it raises.</p>
          <code class="command">gainsay review</code>
        </Empty>
      ) : (
        <>
          <Charts scores={reviewers} />
          <div class="section">
            <h2>If you dropped one</h2>
          </div>
          <div class="tiles">
            {reviewers.map((score) => (
              <Dropped score={score} />
            ))}
          </div>
          <div class="section">
            <h2 id="figures">Every figure</h2>
          </div>
          <Table scores={reviewers} />
        </>
      )}
    </div>
  );
}

function Charts({ scores }: { scores: Score[] }): Html {
  const bars = (figure: keyof typeof FIGURES, drawn: (score: Score) => Pick<Bar, 'parts' | 'interval'>): Bar[] =>
    scores.map((score) => ({ name: score.reviewer, figure: FIGURES[figure](score), ...drawn(score) }));
  const single = (value: number | null, tone: string): Pick<Bar, 'parts'> => ({
    parts: value === null ? [] : [[value, tone]],
  });
  return (
    <div class="charts">
      <BarChart
        title="What became of its findings"
        note="Upheld means addressed, deferred or confirmed."
        bars={bars('Findings', ({ upheld, sole_upheld: sole, rebutted, not_applicable: moot, undecided }) => ({
          parts: [
            [sole, 'sole'],
            [upheld.count - sole, 'shared'],
            [rebutted.count, 'blocker'],
            [moot.count, 'major'],
            [undecided, 'undecided'],
          ],
        }))}
        legend={[
          ['upheld, raised by no other', 'sole'],
          ['upheld, shared', 'shared'],
          ['rebutted', 'blocker'],
          ['not applicable', 'major'],
          ['undecided', 'undecided'],
        ]}
      />
      <BarChart
        title="Share upheld"
        note="Of its decided findings. The line is the 95% interval."
        full={1}
        bars={bars('Upheld', ({ upheld }) => ({
          ...single(upheld.share, 'shared'),
          ...(upheld.of > 0 && { interval: confidenceInterval(upheld) }),
        }))}
      />
      <BarChart
        title="Cost per upheld finding"
        note="Over the rounds for which it stated a cost."
        bars={bars('Cost per upheld finding', (score) => single(score.cost_per_upheld.usd, 'series-0'))}
      />
      <BarChart
        title="Median time"
        note="Of the calls that gave a review."
        bars={bars('Median time', (score) => single(score.time.median_seconds, 'series-0'))}
      />
    </div>
  );
}

function Dropped({ score }: { score: Score }): Html {
  const { missed } = score.if_dropped;
  return (
    <div class="card dropped">
      <h3>Without {score.reviewer}</h3>
      <dl>
        <dt class="label">Saved</dt>
        <dd>{savedWords(score)}</dd>
        <dt class="label">Missed</dt>
        <dd>{missedWords(score)}</dd>
      </dl>
      {missed.length > 0 && (
        <ul>
          {missed.slice(0, MISSED_SHOWN).map(({ case: name, id, severity, title }) => (
            <li>
              <span class={`severity ${severity}`}>{severity}</span>
              <a href={caseLink(name, {}, id)} data-stop>
                <InlineText text={title} />
              </a>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Table({ scores }: { scores: Score[] }): Html {
  return (
    <section class="card scrolls" tabindex={0} aria-labelledby="figures">
      <table class="figures">
        <thead>
          <tr>
            <td />
            {scores.map(({ reviewer, backends }) => (
              <th scope="col">
                {reviewer} <span class="note">{backends.filter((one) => one !== reviewer).join(', ')}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Object.entries(FIGURES).map(([name, figure]) => (
            <tr>
              <th scope="row">{name}</th>
              {scores.map(figure).map(([value, sample]) => (
                <td>
                  {value} <span class="note">{sample && `(${sample})`}</span>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
