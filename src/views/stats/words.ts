import { SEVERITIES } from '../../core/review.js';
import { counted, tally } from '../../core/text.js';
import { knownSum, type Share } from './arithmetic.js';
import type { Score } from './scorecard.js';

/* The scorecard in words, the same in a terminal and on the page. */

/** A value, and the sample that it rests on. */
export type Figure = [value: string, sample?: string];

/** With fewer decided findings, a share's 95% interval can be wider than 40 points. */
const SMALL_SAMPLE = 20;

// The first formatter takes long to make, and `review` loads this file without needing one.
const compact = (count: number): string =>
  count.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });
const listed = (words: string[]): string => new Intl.ListFormat('en-GB').format(words);

export const FIGURES = {
  Rounds: ({ rounds }) => [rounds.toLocaleString('en')],
  Findings: ({ findings, undecided }) => [findings.toLocaleString('en'), undecided > 0 ? `${undecided} undecided` : ''],
  Upheld: ({ upheld }) => shareFigure(upheld),
  Rebutted: ({ rebutted }) => shareFigure(rebutted),
  'Upheld, raised by no other': ({ sole_upheld: sole, upheld }) => [String(sole), `of ${upheld.count}`],
  'Quotes that did not exist': ({ missing_quotes: quotes }) => shareFigure(quotes),
  'Failed calls': ({ failures }) => shareFigure(failures),
  'Median time': ({ time: { median_seconds: seconds, calls } }) =>
    seconds === null ? ['unknown'] : [duration(seconds), counted(calls, 'call')],
  Tokens: ({ tokens: { input, output, calls }, failures }) =>
    total(knownSum([input, output]), compact, calls, failures.of),
  Cost: ({ cost, failures }) => total(cost.usd, dollars, cost.calls, failures.of),
  'Cost per upheld finding': ({ cost_per_upheld: { usd, rounds, upheld } }) => {
    if (rounds === 0) return ['unknown'];
    return [usd === null ? '–' : dollars(usd), `${upheld} in ${counted(rounds, 'round')}`];
  },
} satisfies Record<string, (score: Score) => Figure>;

export function dollars(usd: number): string {
  return `$${usd > 0 && usd < 0.1 ? usd.toPrecision(2) : usd.toFixed(2)}`;
}

export function duration(seconds: number): string {
  if (seconds < 100) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 6000 ? `${(seconds / 60).toFixed(1)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** What dropping a reviewer would have saved. */
export function savedWords({ if_dropped: dropped, cost, tokens, failures }: Score): string {
  const { saved_usd: usd, saved_tokens: count, saved_seconds: seconds } = dropped;
  const floor = (calls: number): string => (calls < failures.of ? 'at least ' : '');
  const savings = [
    usd === null ? 'an unknown cost' : usd > 0 && `${floor(cost.calls)}${dollars(usd)}`,
    count && `${floor(tokens.calls)}${compact(count)} tokens`,
    seconds >= 1 && `${duration(seconds)} of waiting`,
  ];
  return listed(savings.flatMap((words) => words || [])) || 'nothing';
}

/** What dropping a reviewer would have missed. */
export function missedWords({ if_dropped: { missed, sole_objections: objections } }: Score): string {
  const severities = missed.map(({ severity }) => severity);
  const findings =
    missed.length > 0
      ? `${counted(missed.length, 'upheld finding')} (${tally(SEVERITIES, severities)})`
      : 'no upheld finding';
  return objections > 0 ? `${findings}; it alone asked for changes in ${counted(objections, 'round')}` : findings;
}

/** A caution that names the reviewers whose shares say little yet, or null. */
export function smallSampleWords(scores: Score[]): string | null {
  const names = scores.filter(({ upheld }) => upheld.of < SMALL_SAMPLE).map(({ reviewer }) => reviewer);
  if (names.length === 0) return null;
  return `Small samples: ${listed(names)} ${names.length === 1 ? 'has' : 'have'} fewer than ${SMALL_SAMPLE} decided findings.`;
}

function shareFigure({ count, of, share }: Share): Figure {
  return [share === null ? '–' : `${Math.round(share * 100)}%`, `${count} of ${of}`];
}

function total(value: number | null, format: (value: number) => string, known: number, calls: number): Figure {
  if (value === null) return ['unknown'];
  return known < calls ? [`≥ ${format(value)}`, `${known} of ${calls} calls`] : [format(value), counted(calls, 'call')];
}
