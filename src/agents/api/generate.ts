import { APICallError, jsonSchema, type LanguageModel, type LanguageModelUsage, Output, streamText } from 'ai';
import * as z from 'zod';
import { errorMessage } from '../../core/errors.js';
import type { Usage } from '../../core/review.js';
import type { AgentRequest } from '../agent.js';
import { type Attempt, MAX_REPLY_BYTES, REPLY_TOO_LARGE, userMessage } from '../backend.js';
import type { Fault } from '../diagnosis.js';

export interface ApiFault extends Fault {
  retryAfterMs?: number | undefined;
}

// The SDK's own logger writes to standard output, which is for results.
globalThis.AI_SDK_LOG_WARNINGS ??= false;

/** One reply. A server that cannot enforce a schema is asked again without it. */
export async function generate(
  model: LanguageModel,
  request: AgentRequest,
  stop: AbortSignal,
): Promise<Attempt | ApiFault> {
  try {
    return await stream(model, request, stop);
  } catch (error) {
    const fault = classifyFault(error);
    const refusesSchema =
      [400, 422].includes(fault.status ?? 0) && /schema|response_format|structured/i.test(fault.message);
    return request.schema && refusesSchema ? generate(model, { ...request, schema: null }, stop) : fault;
  }
}

/** Streamed, because Node gives up on a response that takes more than five minutes to begin. */
async function stream(model: LanguageModel, request: AgentRequest, stop: AbortSignal): Promise<Attempt> {
  const done = new AbortController();
  const { fullStream } = streamText({
    model,
    system: request.prompt,
    prompt: userMessage(request),
    output: request.schema ? unparsedJson(request.schema) : undefined,
    providerOptions: { openai: { store: false } },
    maxRetries: 0,
    abortSignal: AbortSignal.any([stop, done.signal]),
    // Errors arrive in the stream too. Without this the SDK prints them.
    onError: () => {},
  });
  let text = '';
  for await (const part of fullStream) {
    if (part.type === 'error') throw part.error;
    if (part.type === 'text-delta') text += part.text;
    if (part.type === 'finish-step') {
      return { ok: true, text, cutOff: part.finishReason !== 'stop', usage: readUsage(part.usage) };
    }
    if (text.length > MAX_REPLY_BYTES) {
      done.abort();
      return REPLY_TOO_LARGE;
    }
  }
  throw new Error('disconnected before the reply ended');
}

/** `Output.object` would parse the whole reply again on every chunk, and hold back text that is not JSON. */
function unparsedJson(schema: Record<string, unknown>): ReturnType<typeof Output.text> {
  const { responseFormat } = Output.object({ schema: jsonSchema({ ...schema, $schema: undefined }) });
  return { ...Output.text(), responseFormat };
}

function readUsage({ inputTokens, outputTokens, raw }: LanguageModelUsage): Usage {
  // Of these providers only OpenRouter states a cost.
  const cost = typeof raw?.cost === 'number' ? raw.cost : null;
  return { input_tokens: inputTokens ?? null, output_tokens: outputTokens ?? null, cost_usd: cost };
}

/** An error in the middle of a stream is the server's own object, not an `Error`. */
const streamErrorSchema = z.union([
  z.object({ message: z.string() }),
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error),
]);

function classifyFault(error: unknown): ApiFault {
  if (!APICallError.isInstance(error)) {
    return { message: streamErrorSchema.safeParse(error).data?.message ?? errorMessage(error) };
  }
  const seconds = Number(error.responseHeaders?.['retry-after']);
  // A stream that breaks after a good start has the status 200.
  const refused = (error.statusCode ?? 0) >= 400;
  return {
    message: refused || !error.cause ? error.message : `${error.message}: ${errorMessage(error.cause)}`,
    status: refused ? error.statusCode : undefined,
    retryAfterMs: seconds > 0 ? seconds * 1000 : undefined,
  };
}
