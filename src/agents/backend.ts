import { errorMessage } from '../core/errors.js';
import { NO_USAGE, type Usage } from '../core/review.js';
import { maskCredentials } from '../credentials/mask.js';
import type { Agent, AgentRequest, AgentResult } from './agent.js';
import { formatError, withoutSecrets } from './error-text.js';

export const KIB = 1024;
export const MIB = 1024 * KIB;
export const MAX_REPLY_BYTES = 4 * MIB;

/** Node fires a longer timer at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Failure {
  ok: false;
  /** What happened, perhaps in the backend's own words, at any length. */
  cause: string;
  cure?: string | undefined;
  /** Whether the same request may succeed later: a busy service will recover, and a closed port probably will not. */
  retry?: 'until-deadline' | 'briefly' | undefined;
  /** How long the server asked us to wait. */
  retryAfterMs?: number | undefined;
  unavailable?: true | undefined;
  output?: string | undefined;
  usage?: Usage | undefined;
}

export type BackendResult = Extract<AgentResult, { ok: true }> | Failure;

export interface Deadline {
  /** Aborts at the deadline, or when the user interrupts. */
  stop: AbortSignal;
  /** On the clock of `performance.now()`. */
  endsAt: number;
  /** The longest to spend waiting between tries of one request. */
  patienceMs: number;
}

/** What a CLI, an API or a command supplies. `callBackend` adds what they all share, which makes it an `Agent`. */
export interface Backend extends Omit<Agent, 'call' | 'usesFiles'> {
  /** Values to hide in errors. */
  secrets: string[];
  /** It must settle soon after `deadline.stop` aborts, with its processes gone. */
  ask(request: AgentRequest, deadline: Deadline): Promise<BackendResult>;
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

/** The one way to a model. It masks credentials in both directions, sets the deadline, and makes errors fit to publish. */
export async function callBackend({ ask, secrets }: Backend, given: AgentRequest): Promise<AgentResult> {
  const { signal, timeoutSeconds, patienceSeconds = Infinity } = given;
  signal?.throwIfAborted();
  const request = {
    ...given,
    prompt: maskCredentials(given.prompt),
    packet: maskCredentials(given.packet),
    schema: given.schema && withoutPatterns(given.schema),
  };
  const allowedMs = Math.min(Math.ceil(timeoutSeconds * 1000), LONGEST_TIMER_MS);
  const timeout = AbortSignal.timeout(allowedMs);
  const stop = AbortSignal.any(signal ? [timeout, signal] : [timeout]);
  const deadline = { stop, endsAt: performance.now() + allowedMs, patienceMs: patienceSeconds * 1000 };

  const result = await ask(request, deadline).catch((error): Failure => ({ ok: false, cause: errorMessage(error) }));
  signal?.throwIfAborted();
  const fail = ({ cause, cure, output = '', unavailable }: Failure): AgentResult => ({
    ok: false,
    error: formatError(cause, cure, secrets),
    output: withoutSecrets(output, secrets).slice(0, MAX_REPLY_BYTES),
    usage: result.usage ?? NO_USAGE,
    ...(unavailable && { unavailable }),
  });
  if (timeout.aborted) {
    const last = result.ok ? null : result;
    const cause = `timed out after ${timeoutSeconds} s${last?.retry ? `; ${last.cause}` : ''}`;
    return fail({ ok: false, cause, cure: 'Allow longer with --timeout', output: last?.output });
  }
  if (!result.ok) return fail(result);
  if (Buffer.byteLength(result.text) > MAX_REPLY_BYTES) return fail(REPLY_TOO_LARGE);
  const warning = result.warning && withoutSecrets(result.warning, secrets);
  return { ...result, text: maskCredentials(result.text), ...(warning && { warning }) };
}

/**
 * A server that turns a schema into a grammar matches a pattern with the whole string, so `\S` would allow only one
 * character. Callers check every reply against their own schema, patterns included.
 */
function withoutPatterns(schema: Record<string, unknown>): Record<string, unknown> {
  const isPattern = (key: string, value: unknown): boolean => key === 'pattern' && typeof value === 'string';
  return JSON.parse(JSON.stringify(schema, (key, value) => (isPattern(key, value) ? undefined : value)));
}
