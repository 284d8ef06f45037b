import { scaleLinear } from 'd3-scale';
import { line, stack } from 'd3-shape';
import type { Child } from 'hono/jsx';
import { SEVERITIES, type Severity } from '../../core/review.js';
import type { RoundEntry } from '../../views/overview/timeline.js';
import type { Html } from './words.js';

/* A case's rounds, plotted. */

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [176, 104, 12, 16, 18];
const SERIES_COLOURS = 6;
const MAX_LABELS = 6;
const MAX_BAR_WIDTH = 34;

export function OpenChart({ rounds }: { rounds: RoundEntry[] }): Html {
  const x = layOutBands(rounds);
  const y = scaleLinear([0, Math.max(1, ...rounds.map(({ open }) => open?.length ?? 0))], [HEIGHT - BOTTOM, TOP]);
  const layers = stack<RoundEntry, Severity>()
    .keys(SEVERITIES)
    .value(({ open }, severity) => open?.filter((one) => one === severity).length ?? 0)(rounds)
    .filter((layer) => layer.some(([low, high]) => high > low));
  const width = Math.min(x.width * 0.7, MAX_BAR_WIDTH);
  const description = rounds.map(({ label, open }) => `${open?.length ?? 'unknown'} after round ${label}`).join(', ');
  return (
    <Chart title="Open findings" description={description} rounds={rounds} legend={layers.map(({ key }) => [key, key])}>
      <line class="rule" x1={LEFT} x2={WIDTH} y1={y(0)} y2={y(0)} />
      {layers.map((layer) =>
        layer.map(({ 0: low, 1: high, data }) => (
          <rect class={layer.key} x={x.centre(data) - width / 2} y={y(high)} width={width} height={y(low) - y(high)} />
        )),
      )}
      {labelled(rounds).map((round) => (
        <text class="value" x={x.centre(round)} y={y(round.open?.length ?? 0) - 5}>
          {round.open?.length ?? '…'}
        </text>
      ))}
    </Chart>
  );
}

export function RatingChart({ rounds }: { rounds: RoundEntry[] }): Html {
  const x = layOutBands(rounds);
  const y = scaleLinear([1, 5], [HEIGHT - BOTTOM - 4, TOP - 8]).clamp(true);
  const ratings = rounds.flatMap((round) =>
    round.reviews.flatMap(({ reviewer, rating }) => (rating === null ? [] : { round, reviewer, rating })),
  );
  const names = [...new Set(ratings.map(({ reviewer }) => reviewer))];
  const series = names.map((name, at) => ({
    name,
    tone: `series-${at % SERIES_COLOURS}`,
    // Reviewers often agree, so each is set a little to one side.
    points: ratings
      .filter(({ reviewer }) => reviewer === name)
      .map(({ round, rating }): [number, number] => [x.centre(round) + (at - (names.length - 1) / 2) * 7, y(rating)]),
  }));
  const description = ratings
    .map(({ round, reviewer, rating }) => `${reviewer} ${rating} in round ${round.label}`)
    .join(', ');
  return (
    <Chart
      title="Rating"
      description={description}
      rounds={rounds}
      legend={series.map(({ name, tone }) => [name, tone])}
    >
      {[1, 3, 5].map((rating) => (
        <>
          <line class="rule" x1={LEFT} x2={WIDTH} y1={y(rating)} y2={y(rating)} />
          <text x={4} y={y(rating) + 3.5}>
            {rating}
          </text>
        </>
      ))}
      {series.map(({ tone, points }) => (
        <g class={tone}>
          <path d={line()(points) ?? ''} />
          {points.map(([cx, cy]) => (
            <circle cx={cx} cy={cy} r={3.5} />
          ))}
        </g>
      ))}
    </Chart>
  );
}

export function Legend({ items }: { items: [name: string, tone: string][] }): Html {
  return (
    <ul class="legend">
      {items.map(([name, tone]) => (
        <li class={tone}>{name}</li>
      ))}
    </ul>
  );
}

/** `description` gives the same figures in words. */
type ChartProps = {
  title: string;
  description: string;
  rounds: RoundEntry[];
  legend: [string, string][];
  children: Child;
};

function Chart({ title, description, rounds, legend, children }: ChartProps): Html {
  const x = layOutBands(rounds);
  return (
    <figure class="card">
      <figcaption class="label">{title}</figcaption>
      <svg class="plot" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={`${title}: ${description}`}>
        {children}
        {labelled(rounds).map((round) => (
          <text x={x.centre(round)} y={HEIGHT - 3}>
            {rounds.length <= 3 ? `Round ${round.round}` : round.round}
          </text>
        ))}
      </svg>
      <Legend items={legend} />
    </figure>
  );
}

function layOutBands(rounds: RoundEntry[]): { width: number; centre(round: RoundEntry): number } {
  const width = (WIDTH - LEFT) / rounds.length;
  return { width, centre: (round) => LEFT + width * (rounds.indexOf(round) + 0.5) };
}

/** The rounds that get a label: as many as fit, always including the last. */
function labelled(rounds: RoundEntry[]): RoundEntry[] {
  return rounds.filter((_, at) => (rounds.length - 1 - at) % Math.ceil(rounds.length / MAX_LABELS) === 0);
}
