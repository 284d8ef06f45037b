import type { Environment } from './agent.js';
import type { Failure } from './backend.js';

/** What a CLI or an API said went wrong. CLIs often give the status only in their words. */
export interface Fault {
  message: string;
  status?: number | null | undefined;
}

const STATUS_IN_WORDS = /\b(?:status|code|error)[":\s]{1,4}([45]\d\d)\b/i;
const SIGNED_OUT =
  /not logged in|log ?in again|sign in again|refresh token|api key not valid|auth(?:entication)? method/i;
const NO_SUCH_MODEL = /model.{0,80}(?:not found|not exist|not supported|retired|deprecated|no longer available)/i;
const NO_QUOTA =
  /insufficient_quota|current quota|quota exceeded|usage limit reached|credit balance|hit your .{0,20}limit/i;
const TOO_LONG = /prompt is too long|context (?:window|length)|exceeds the maximum (?:length|number of tokens)/i;
const CUT_OFF = /output token maximum|max_output_tokens/i;
const OVERLOADED = /overloaded|high demand|at capacity/i;
const NO_CONNECTION =
  /ECONN|ENOTFOUND|EAI_AGAIN|ETIMEDOUT|ENETUNREACH|fetch failed|(?:cannot|unable to) connect|connection (?:error|failed|refused)|error sending request|disconnected|terminated|other side closed/i;

/** Names the cause of a fault and its cure, and says whether a retry may help. `signIn` is the cure for a refused login. */
export function diagnose(fault: Fault, signIn: string, env: Environment): Failure {
  const { message } = fault;
  const status = fault.status ?? Number(STATUS_IN_WORDS.exec(message)?.[1] ?? 0);
  const failure = (what: string, cure: string, temporary = false): Failure => ({
    ok: false,
    cause: `${what}${status ? ` (${status})` : ''}: ${message}`,
    cure,
    temporary,
  });

  if (status === 401 || SIGNED_OUT.test(message)) return failure('not signed in', signIn);
  if (status === 402 || NO_QUOTA.test(message)) {
    return failure('out of quota', 'Wait for the quota to reset, add credit, or use another reviewer');
  }
  if (status === 429) return failure('rate limited', 'Wait a little, then run the command again', true);
  if (status === 413 || TOO_LONG.test(message)) {
    return failure('too large for the model', 'Review less at once, or name a model with a larger context');
  }
  if (!status && CUT_OFF.test(message)) return failure('the reply was cut off', 'Review less at once');
  if (status === 404 || NO_SUCH_MODEL.test(message)) {
    return failure('unknown or retired model', 'Name a current model after the colon, and check any base URL');
  }
  if (status === 403) return failure('access refused', 'Check that this account may use this model');
  if (status === 408 || status >= 500 || OVERLOADED.test(message)) {
    return failure('the service failed', 'Run the command again later', true);
  }
  if (!status && env.CODEX_SANDBOX_NETWORK_DISABLED) {
    return failure("no network in Codex's sandbox", 'Approve running this command outside the sandbox');
  }
  if (NO_CONNECTION.test(message)) {
    return failure('no connection', 'Check the network, and any proxy or base URL', true);
  }
  return { ok: false, cause: status ? `request refused (${status}): ${message}` : message };
}
