import * as z from 'zod';
import { asText, foreignId, overrideVerdict, type RecordedVerdict, readTime, tryFields } from './verdict.js';

const common = { event_id: z.string(), at: z.string() };
const transitionSchema = z.object({
  ...common,
  from_lane: z.string(),
  to_lane: z.string(),
  review_ref: z.string().nullish(),
  review_result: z
    .object({
      reviewer: z.string(),
      verdict: z.enum(['approved', 'changes_requested']),
      reference: z.string(),
      feedback_path: z.string().nullish(),
    })
    .nullish(),
});
const annotationSchema = z.object({
  ...common,
  kind: z.literal('annotation'),
  delta: z.object({ review: z.record(z.string(), z.unknown()).nullish() }),
});
const eventSchema = z.union([annotationSchema, transitionSchema]);
type Transition = z.infer<typeof transitionSchema>;
type LogEvent = z.infer<typeof eventSchema>;

/** The verdicts and overrides that `status.events.jsonl` holds for one work package, oldest first. */
export function readEventLog(
  text: string,
  folder: string,
  wpId: string,
): { logged: RecordedVerdict[]; problems: string[] } {
  const { events, problems } = readEvents(text, wpId);
  const logged: RecordedVerdict[] = [];
  let standing: RecordedVerdict | null = null;
  let overrides: RecordedVerdict[] = [];
  let rolledBackAt: string | null = null;
  for (const event of events) {
    if ('delta' in event) {
      const { review } = event.delta;
      if (!review) continue;
      const override = readOverride(review, folder);
      if (override) {
        overrides.push(override);
        logged.push(override);
      } else {
        for (const cleared of overrides) cleared.withdrawn = true;
        overrides = [];
      }
    } else if (isRollback(event) || event.at !== rolledBackAt) {
      if (isRollback(event)) rolledBackAt = event.at;
      const verdict = readLoggedVerdict(event, folder);
      if (verdict) {
        standing = verdict;
        logged.push(verdict);
      } else if (standing && event.from_lane === 'in_review') standing.withdrawn = true;
    }
  }
  return { logged, problems };
}

function readEvents(text: string, wpId: string): { events: LogEvent[]; problems: string[] } {
  const byId = new Map<string, LogEvent>();
  const problems: string[] = [];
  for (const [index, line] of text.split('\n').entries()) {
    if (line.trim() === '') continue;
    const fields = tryFields(() => JSON.parse(line.trim()));
    if (fields && (fields.wp_id !== wpId || 'event_type' in fields || 'type' in fields)) continue;
    const event = eventSchema.safeParse(fields).data;
    if (!event) problems.push(`status.events.jsonl line ${index + 1} was left out: it is not a readable event.`);
    else if (!byId.has(event.event_id)) byId.set(event.event_id, event);
  }
  // Spec Kitty compares times as text, and puts annotations after transitions of the same time.
  const key = (event: LogEvent) => `${event.at}\0${Number('delta' in event)}${event.event_id}`;
  return { events: [...byId.values()].sort((a, b) => (key(a) < key(b) ? -1 : 1)), problems };
}

/** A return from review to work. It overrules any other transition with the same time. */
function isRollback({ from_lane, to_lane }: Transition): boolean {
  return to_lane === 'in_progress' && (from_lane === 'for_review' || from_lane === 'in_review');
}

function readLoggedVerdict(event: Transition, folder: string): RecordedVerdict | null {
  const result = event.review_result;
  if (!result) return null;
  const pointers = [result.reference, result.feedback_path, event.review_ref];
  return {
    verdict: {
      foreignId: foreignId(folder, 'event', event.event_id),
      verdict: result.verdict === 'approved' ? 'approved' : 'rejected',
      override: false,
      by: result.reviewer.trim() || 'unknown',
      at: readTime(event.at),
      message: result.reference,
      file: null,
    },
    names: pointers.flatMap((pointer) => /(?:^|[/\\])(review-cycle-\d+\.md)$/.exec(pointer ?? '')?.[1] ?? []),
  };
}

/** Null unless all four fields are filled. */
function readOverride(review: Record<string, unknown>, folder: string): RecordedVerdict | null {
  if (!['at', 'actor', 'wp_id', 'reason'].every((key) => asText(review[key]) !== '')) return null;
  const override = { by: asText(review.actor), at: readTime(review.at), message: asText(review.reason), file: null };
  return { verdict: overrideVerdict(folder, override), names: [] };
}
