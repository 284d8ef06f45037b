import type { FindingView, ReviewView } from '../core/public-views.js';
import { counted, oneLine, tally } from '../core/text.js';
import { dollars } from './stats/words.js';

/* Phrases that read the same in a terminal and on the page. */

/** Such as `src/a.js:12`, `line 12`, or `tasks[0].title (spec.json:12)`. */
export function placeText(
  place: Pick<FindingView, 'path' | 'line'> & { location?: string | null | undefined },
): string {
  const { path, line, location } = place;
  const inFile = `${path ?? ''}${line === null ? '' : `${path ? ':' : 'line '}${line}`}`;
  return oneLine(location ? `${location} (${inFile})` : inFile);
}

/** A review's rating, tokens and cost, as far as they are known. */
export function usageWords({ rating, usage }: ReviewView): string[] {
  return [
    rating !== null && `${rating}/5`,
    usage.input_tokens !== null && counted(usage.input_tokens + (usage.output_tokens ?? 0), 'token'),
    usage.cost_usd !== null && dollars(usage.cost_usd),
  ].filter((words) => words !== false);
}

/** The statuses of a requirement, those that need attention first. */
export const STATUS_ORDER = ['deviates', 'missing', 'partial', 'unconfirmed', 'later', 'done'];

/** Such as `1 missing, 3 done`. */
export function countStatuses(requirements: { status: string }[]): string {
  const statuses = requirements.map(({ status }) => status);
  return tally(STATUS_ORDER, statuses);
}
