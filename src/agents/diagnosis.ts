import type { Environment } from './agent.js';
import type { Failure } from './backend.js';

/** What a CLI or an API said went wrong. CLIs often give the status only in their words. */
export interface Fault {
  message: string;
  status?: number | null | undefined;
  /** The wait that the server asked for. */
  retryAfterMs?: number | undefined;
  /** The model, or a filter in front of it, declined to answer. */
  refused?: boolean | undefined;
  /** The model wrote something that its provider could not read, such as a malformed tool call. */
  garbled?: boolean | undefined;
}

const STATUS_IN_WORDS = /\b(?:status|code|error|http)[":\s]{1,4}([45]\d\d)\b/i;
const SIGNED_OUT =
  /not logged in|log ?in again|sign in again|refresh token|api key not valid|(?:invalid|incorrect) (?:x-)?api[ -]key|auth(?:entication)? method|client is no longer supported/i;
const NO_SUCH_MODEL = /model.{0,80}(?:not found|not exist|not supported|retired|deprecated|no longer available)/i;
const NO_QUOTA =
  /insufficient_quota|current quota|quota exceeded|usage limit reached|credit balance|hit your .{0,20}limit/i;
/** Google words a limit per minute like a spent quota. It gives a wait for both, and also for a quota of nothing. */
const RETRY_IN = /retry in (\d+(?:\.\d+)?) ?s/i;
const NEVER_HAD_QUOTA = /limit: 0(?!\.?\d)/i;
const DAILY_QUOTA = /per ?day|daily/i;
const TOO_LONG =
  /prompt is too long|prompt budget|context (?:window|length|size)|exceeds the maximum (?:length|number of tokens)/i;
const CUT_OFF = /output token maximum|max_output_tokens/i;
const OVERLOADED = /overloaded|high demand|at capacity/i;
const LOST_CONNECTION = /ECONNRESET|EPIPE|terminated|other side closed|disconnected before the reply/i;
const NO_CONNECTION =
  /ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ENETUNREACH|fetch failed|(?:cannot|unable to) connect|connection (?:error|failed|refused)|error sending request|disconnected/i;

export const NO_NETWORK = {
  cause: "no network in Codex's sandbox",
  cure: 'Approve running this command outside the sandbox',
};

/** Whether Gainsay itself is running in Codex's sandbox, where no retry can help. */
export function hasNoNetwork(env: Environment): boolean {
  return Boolean(env.CODEX_SANDBOX_NETWORK_DISABLED);
}

/** Names the cause of a fault and its cure, and says whether a retry may help. `signIn` is the cure for a refused login. */
export function diagnose(fault: Fault, signIn: string, env: Environment): Failure {
  const { message } = fault;
  const status = fault.status ?? Number(STATUS_IN_WORDS.exec(message)?.[1] ?? 0);
  const retryAfterMs = fault.retryAfterMs ?? (Number(RETRY_IN.exec(message)?.[1]) * 1000 || undefined);
  const failure = (what: string, cure: string, more: Partial<Failure> = {}): Failure => ({
    ...{ ok: false, cause: `${what}${status ? ` (${status})` : ''}: ${message}`, cure },
    ...more,
  });
  const unavailable = { unavailable: true } as const;
  const patiently = { retry: 'until-deadline', retryAfterMs } as const;

  if (fault.refused) return failure('the model refused', 'Use another reviewer, or give this one a fallback');
  if (fault.garbled) return failure('the model failed', 'Run the command again', { retry: 'briefly' });
  if (status === 401 || SIGNED_OUT.test(message)) return failure('not signed in', signIn, unavailable);
  if (NEVER_HAD_QUOTA.test(message)) {
    const cure = 'Turn on billing for the key, or name a model that it may use after the colon, such as a flash model';
    return failure('this key has no quota for the model', cure, unavailable);
  }
  if (
    status === 402 ||
    DAILY_QUOTA.test(status === 429 ? message : '') ||
    (NO_QUOTA.test(message) && retryAfterMs === undefined)
  ) {
    return failure('out of quota', 'Wait for the quota to reset, add credit, or use another reviewer', unavailable);
  }
  if (status === 413 || (status === 429 ? /request too large/i : TOO_LONG).test(message)) {
    return failure('too large for the model', 'Review less at once, lower its max_bytes, or name a larger model');
  }
  if (status === 429 || (!status && retryAfterMs)) {
    return failure('rate limited', 'Run the command again later, or allow longer with --timeout', patiently);
  }
  if (!status && CUT_OFF.test(message)) return failure('the reply was cut off', 'Review less at once');
  if (status === 404 || NO_SUCH_MODEL.test(message)) {
    return failure(
      'unknown or retired model',
      'Name a current model after the colon, and check any base URL',
      unavailable,
    );
  }
  if (status === 403) return failure('access refused', 'Check that this account may use this model');
  if (status === 408 || (status >= 500 && status !== 501) || OVERLOADED.test(message)) {
    return failure('the service failed', 'Run the command again later', patiently);
  }
  if (!status && hasNoNetwork(env)) {
    return failure(NO_NETWORK.cause, NO_NETWORK.cure);
  }
  const checkNetwork = 'Check the network, and any proxy or base URL';
  if (LOST_CONNECTION.test(message)) return failure('the connection broke', checkNetwork, patiently);
  if (NO_CONNECTION.test(message)) return failure('no connection', checkNetwork, { retry: 'briefly' });
  return { ok: false, cause: status ? `request refused (${status}): ${message}` : message };
}
