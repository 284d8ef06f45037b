import { setTimeout } from 'node:timers/promises';
import { addUsage, NO_USAGE, type Usage } from '../core/review.js';
import type { Deadline, Failure } from './backend.js';

const FIRST_WAIT_MS = 500;
const LONGEST_BACK_OFF_MS = 30_000;
const BRIEF_TRIES = 3;

/** How long to wait after the `tries`th try has failed, or null to give up. The server's own figure is taken as it is. */
export function chooseWait({ retry, retryAfterMs }: Failure, tries: number, msLeft: number): number | null {
  if (!retry || (retry === 'briefly' && tries >= BRIEF_TRIES)) return null;
  const backOff = Math.min(FIRST_WAIT_MS * 2 ** (tries - 1), LONGEST_BACK_OFF_MS);
  // A server that keeps asking for a short wait is overloaded too, so the back-off wins after a few tries.
  const wait = Math.max(retryAfterMs ?? backOff, tries > 5 ? backOff : FIRST_WAIT_MS);
  return wait < msLeft ? wait : null;
}

/** Tries until it succeeds, fails for good, or has no time left to wait. The result's usage is that of every try. */
export async function withRetries<Success extends { ok: true; usage: Usage }>(
  { stop, endsAt, patienceMs }: Deadline,
  tryOnce: () => Promise<Success | Failure>,
): Promise<Success | Failure> {
  const givesUpAt = Math.min(endsAt, performance.now() + patienceMs);
  let usage = NO_USAGE;
  let earlier: Failure | undefined;
  for (let tries = 1; ; tries++) {
    const result = await tryOnce();
    usage = addUsage(usage, result.usage ?? NO_USAGE);
    // A try that the deadline cut short says less than the one before it.
    if (stop.aborted && earlier) return { ...earlier, usage };
    if (!result.ok) earlier = result;
    const wait = result.ok ? null : chooseWait(result, tries, givesUpAt - performance.now());
    if (wait !== null) await setTimeout(wait, null, { signal: stop }).catch(() => {});
    if (wait === null || stop.aborted) return { ...result, usage };
  }
}
