import type { Figure } from '../../views/stats/words.js';
import { Legend } from './progress.js';
import type { Html } from './words.js';

export interface Bar {
  name: string;
  /** Laid end to end. None for a value that is unknown. */
  parts: [value: number, tone: string][];
  interval?: [low: number, high: number];
  figure: Figure;
}

interface Props {
  title: string;
  note: string;
  bars: Bar[];
  /** The value of a full bar. By default the largest. */
  full?: number;
  legend?: [name: string, tone: string][];
}

/** Each bar's figure is beside it in words, so the drawing itself is only for the eye. */
export function BarChart({ title, note, bars, full, legend }: Props): Html {
  const barLength = (parts: Bar['parts']): number => parts.reduce((length, [value]) => length + value, 0);
  const longest = full ?? (Math.max(...bars.map(({ parts }) => barLength(parts))) || 1);
  const x = (value: number): string => `${((100 * value) / longest).toFixed(2)}%`;
  return (
    <figure class="card">
      <figcaption>
        <h2>{title}</h2>
        <p class="note">{note}</p>
      </figcaption>
      <dl class="bars">
        {bars.map(({ name, parts, interval, figure: [value, sample] }) => (
          <div>
            <dt>{name}</dt>
            <dd>
              <svg aria-hidden="true" class={parts.length === 0 ? 'unknown' : undefined}>
                {parts.map(([length, tone], at) => (
                  <rect class={tone} x={x(barLength(parts.slice(0, at)))} width={x(length)} height="100%" />
                ))}
                {interval && <line x1={x(interval[0])} x2={x(interval[1])} y1="50%" y2="50%" />}
                {interval?.map((end) => (
                  <line x1={x(end)} x2={x(end)} y1="25%" y2="75%" />
                ))}
              </svg>
            </dd>
            <dd>
              <b>{value}</b> <span class="note">{sample && `(${sample})`}</span>
            </dd>
          </div>
        ))}
      </dl>
      {legend && <Legend items={legend} />}
    </figure>
  );
}
