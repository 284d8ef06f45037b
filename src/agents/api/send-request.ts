import { jsonSchema, type LanguageModelUsage, type ModelMessage, Output, streamText, type ToolSet } from 'ai';
import * as z from 'zod';
import type { Usage } from '../../core/review.js';
import { MAX_REPLY_BYTES, REPLY_TOO_LARGE } from '../backend.js';
import type { Fault } from '../diagnosis.js';
import type { Connection, Tuning } from './connection.js';
import { readFault } from './read-fault.js';

export interface ApiRequest {
  system: string;
  messages: ModelMessage[];
  tools: ToolSet | null;
  schema: Record<string, unknown> | null;
  tuning: Tuning;
}

/** One turn of the model. */
export interface Turn {
  ok: true;
  text: string;
  cutOff: boolean;
  toolCalls: { toolCallId: string; toolName: string; input: unknown }[];
  /** The turn as the provider must be sent it again, with any signed reasoning. */
  messages: ModelMessage[];
  usage: Usage;
}

// The SDK's own logger writes to standard output, which is for results.
globalThis.AI_SDK_LOG_WARNINGS ??= false;

/** The SDK does not read this field of Chat Completions. */
const refusalSchema = z.object({ choices: z.tuple([z.object({ delta: z.object({ refusal: z.string() }) })]) });

/** Makes one request, once. It is streamed, because gateways close a connection that stays silent. */
export async function sendRequest(
  { configure, cacheMark }: Connection,
  { system, messages, tools, schema, tuning }: ApiRequest,
  stop: AbortSignal,
): Promise<Turn | (Fault & { ok: false; usage?: Usage })> {
  const done = new AbortController();
  // Writing to a cache costs extra, so the packet is cached only when tool calls will send it again.
  const isCached = (index: number): boolean => tools !== null && (index === 0 || index === messages.length - 1);
  const result = streamText({
    ...configure(tuning),
    system: { role: 'system', content: system, providerOptions: cacheMark },
    messages: messages.map((message, index) =>
      isCached(index) ? { ...message, providerOptions: cacheMark } : message,
    ),
    tools: tools ?? undefined,
    output: schema ? unparsedJson(schema) : undefined,
    maxRetries: 0,
    includeRawChunks: true,
    abortSignal: AbortSignal.any([stop, done.signal]),
    // Errors arrive in the stream too. Without this the SDK prints them.
    onError: () => {},
  });
  let [text, refusal] = ['', ''];
  try {
    for await (const part of result.fullStream) {
      if (part.type === 'error') throw part.error;
      if (part.type === 'text-delta') text += part.text;
      if (part.type === 'raw') refusal += refusalSchema.safeParse(part.rawValue).data?.choices[0].delta.refusal ?? '';
      if (text.length > MAX_REPLY_BYTES) return { ok: false, message: REPLY_TOO_LARGE.cause };
    }
    const [reason, rawReason] = [await result.finishReason, await result.rawFinishReason];
    const usage = readUsage(await result.usage);
    if (refusal || reason === 'content-filter') {
      return { ok: false, refused: true, message: refusal || text || `it ended with "${rawReason}"`, usage };
    }
    const isWhole = reason === 'stop' || reason === 'tool-calls';
    if (!isWhole && reason !== 'length' && !rawReason) throw new Error('disconnected before the reply ended');
    if (reason === 'error') return { ok: false, message: `the reply ended with "${rawReason}"`, garbled: true, usage };
    const own = (await result.response).messages.filter(({ role }) => role === 'assistant');
    return { ok: true, text, cutOff: !isWhole, toolCalls: await result.toolCalls, messages: own, usage };
  } catch (error) {
    return { ok: false, ...(stop.aborted ? { message: 'it was stopped' } : readFault(error)) };
  } finally {
    done.abort();
  }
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
