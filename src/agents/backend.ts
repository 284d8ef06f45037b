import { setTimeout } from 'node:timers/promises';
import { errorMessage } from '../core/errors.js';
import { addUsage, NO_USAGE, type Usage } from '../core/review.js';
import { maskCredentials } from '../credentials/mask.js';
import type { Agent, AgentRequest, AgentResult } from './agent.js';
import { formatError, withoutSecrets } from './error-text.js';

export const KIB = 1024;
export const MIB = 1024 * KIB;
export const MAX_REPLY_BYTES = 4 * MIB;

const BACK_OFF_MS = [500, 2000];
const LONGEST_WAIT_MS = 30_000;
/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Failure {
  ok: false;
  /** What happened, perhaps in the backend's own words, at any length. */
  cause: string;
  cure?: string | undefined;
  /** Whether the same call may succeed a moment later. */
  temporary?: boolean | undefined;
  /** How long the server asked us to wait. */
  retryAfterMs?: number | undefined;
  output?: string | undefined;
  usage?: Usage | undefined;
}

/** The result of one try. */
export type Attempt = Extract<AgentResult, { ok: true }> | Failure;

/** What a CLI, an API or a command supplies. `callBackend` adds what they all share, which makes it an `Agent`. */
export interface Backend extends Omit<Agent, 'call'> {
  /** Values to hide in errors. */
  secrets: string[];
  /** One try. It must settle soon after `stop` aborts, with its processes gone. */
  attempt(request: AgentRequest, stop: AbortSignal): Promise<Attempt>;
}

export const REPLY_TOO_LARGE: Failure = {
  ok: false,
  cause: `the reply is larger than ${MAX_REPLY_BYTES / MIB} MiB`,
  cure: 'Check that the reviewer prints only its review',
};

/** The packet as a message. The first line keeps it from being empty, or from starting with a CLI's slash command. */
export function userMessage({ packet }: { packet: string }): string {
  return `Follow your instructions. Any material for them is below.\n\n${packet}`;
}

/** Masks credentials in both directions, retries temporary faults within one deadline, and makes errors fit to publish. */
export async function callBackend({ attempt, secrets }: Backend, unmasked: AgentRequest): Promise<AgentResult> {
  const request = { ...unmasked, prompt: maskCredentials(unmasked.prompt), packet: maskCredentials(unmasked.packet) };
  request.signal?.throwIfAborted();
  const allowedMs = Math.min(Math.ceil(request.timeoutSeconds * 1000), LONGEST_TIMER_MS);
  const endsAt = performance.now() + allowedMs;
  const deadline = AbortSignal.timeout(allowedMs);
  const stop = AbortSignal.any(request.signal ? [deadline, request.signal] : [deadline]);
  let usage = NO_USAGE;

  const failed = (failure: Failure): AgentResult => ({
    ok: false,
    error: formatError(failure.cause, failure.cure, secrets),
    output: withoutSecrets(failure.output ?? '', secrets).slice(0, MAX_REPLY_BYTES),
    usage,
  });

  for (let retries = 0; ; retries++) {
    const result = await attempt(request, stop).catch((error): Failure => ({ ok: false, cause: errorMessage(error) }));
    request.signal?.throwIfAborted();
    usage = addUsage(usage, result.usage ?? NO_USAGE);
    if (deadline.aborted) {
      const cause = `timed out after ${request.timeoutSeconds} s`;
      return failed({ ok: false, cause, cure: 'Allow longer with --timeout', output: result.ok ? '' : result.output });
    }
    if (result.ok) {
      if (Buffer.byteLength(result.text) > MAX_REPLY_BYTES) return failed(REPLY_TOO_LARGE);
      return { ...result, text: maskCredentials(result.text), usage };
    }
    const wait = Math.max(BACK_OFF_MS[retries] ?? Infinity, result.retryAfterMs ?? 0);
    // After a partial run with write access, a second would start from files that the first has changed.
    const repeatable = result.temporary && request.access.kind !== 'write';
    if (!repeatable || wait > Math.min(LONGEST_WAIT_MS, endsAt - performance.now())) return failed(result);
    await setTimeout(wait, null, { signal: request.signal });
  }
}
