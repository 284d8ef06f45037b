import type { Case } from '../../core/case.js';
import { GainsayError } from '../../core/errors.js';
import { viewLedger } from '../../ledger/view.js';
import { type Context, openWorkspace } from '../../workspace/workspace.js';
import { buildScorecard, type Scorecard } from './scorecard.js';

export interface Stats extends Scorecard {
  since: string | null;
  /** Events that could not be read, and so are in no figure. */
  problems: string[];
}

/** What each reviewer found, what became of it, and what it cost. */
export function stats(options: Context & { since?: string | undefined }): Stats {
  return computeStats(viewLedger(openWorkspace(options).store).all(), options.since);
}

export function computeStats(cases: Case[], typedSince: string | undefined): Stats {
  const since = typedSince === undefined ? null : parseSince(typedSince, new Date());
  return {
    since: since?.toISOString() ?? null,
    ...buildScorecard(cases, since),
    problems: [...new Set(cases.flatMap(({ problems }) => problems.map(({ message }) => message)))],
  };
}

const HOUR = 60 * 60 * 1000;
const UNITS: Record<string, number> = { h: HOUR, d: 24 * HOUR, w: 7 * 24 * HOUR };
const SPAN = /^(\d{1,5}) ?(h|hours?|d|days?|w|weeks?)(?: ago)?$/i;
const DATE_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/i;

/** A span before `now`, or a date with an optional time. Like the ledger's own, a time with no zone is in UTC. */
export function parseSince(text: string, now: Date): Date {
  const [, count, unit = ''] = SPAN.exec(text.trim()) ?? [];
  if (count) return new Date(now.getTime() - Number(count) * (UNITS[unit.charAt(0).toLowerCase()] ?? 0));
  const [, day, time = '00:00', zone = 'Z'] = DATE_TIME.exec(text.trim()) ?? [];
  const moment = new Date(`${day}T${time}${zone.toUpperCase()}`);
  // `Date` takes 30 February for a day in March.
  if (day && moment.toJSON() && new Date(day).toJSON().startsWith(day)) return moment;
  throw new GainsayError(
    'bad-since',
    `"${text}" is not a time. Give a date such as 2026-03-01, or a span such as 12h, 30d or 8w.`,
  );
}
