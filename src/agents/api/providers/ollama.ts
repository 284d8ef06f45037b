import { APICallError, type LanguageModel, simulateStreamingMiddleware, wrapLanguageModel } from 'ai';
import * as z from 'zod';
import { atMostHigh, type Effort } from '../../agent.js';
import { parseJson, parseJsonLines } from '../../json-output.js';
import type { Connection, Endpoint } from '../connection.js';

/*
 * Ollama's own protocol. Through its Chat Completions endpoint a client can neither set the size of the context, which
 * is 4,096 tokens on most machines, nor stop Ollama from dropping what does not fit.
 */

type SdkModel = Extract<LanguageModel, { specificationVersion: 'v3' }>;
type SdkRequest = Parameters<SdkModel['doGenerate']>[0];
type SdkReply = Awaited<ReturnType<SdkModel['doGenerate']>>;

/** The first version that obeys `truncate` and `shift`. */
const LEAST_VERSION = '0.12.6';
const BYTES_PER_TOKEN = 3;
const REPLY_TOKENS = 8192;

const errorSchema = z.object({ error: z.string() });
const toolCallSchema = z.object({ function: z.object({ name: z.string(), arguments: z.unknown() }) });
const chunkSchema = z.object({
  message: z.object({ content: z.string().default(''), tool_calls: z.array(toolCallSchema).default([]) }).optional(),
  done: z.boolean(),
  done_reason: z.string().default('stop'),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

export function connect(endpoint: Endpoint): Connection {
  const configure: Connection['configure'] = ({ effort }) => {
    const model: SdkModel = {
      ...{ specificationVersion: 'v3', provider: 'ollama', modelId: endpoint.model, supportedUrls: {} },
      doGenerate: (request) => chat(endpoint, request, effort),
      doStream: () => Promise.reject(new Error('The middleware streams what doGenerate returns.')),
    };
    return { model: wrapLanguageModel({ model, middleware: simulateStreamingMiddleware() }) };
  };
  return { configure, takesSchemaWithTools: false };
}

async function chat(endpoint: Endpoint, request: SdkRequest, effort: Effort | null): Promise<SdkReply> {
  // A configured URL may be that of the Chat Completions endpoint.
  const root = endpoint.baseURL.replace(/(?:\/v1|\/api)?\/?$/, '');
  const headers = {
    'content-type': 'application/json',
    ...(endpoint.apiKey && { authorization: `Bearer ${endpoint.apiKey}` }),
  };
  const common = { headers, signal: request.abortSignal ?? null };
  refuseOldVersion(await (await endpoint.fetch(`${root}/api/version`, common)).text());

  const body = {
    model: endpoint.model,
    messages: request.prompt.flatMap(toMessages),
    tools: request.tools?.flatMap((tool) =>
      tool.type === 'function'
        ? {
            type: 'function',
            function: { name: tool.name, description: tool.description, parameters: tool.inputSchema },
          }
        : [],
    ),
    format: request.responseFormat?.type === 'json' ? request.responseFormat.schema : undefined,
    think: effort ? atMostHigh(effort) : undefined,
    truncate: false,
    shift: false,
    // The size is the same for every request, because Ollama loads the model again whenever it changes.
    options: { num_ctx: Math.ceil(endpoint.maxBytes / BYTES_PER_TOKEN) + REPLY_TOKENS },
  };
  const url = `${root}/api/chat`;
  const response = await endpoint.fetch(url, { ...common, method: 'POST', body: JSON.stringify(body) });
  const text = await response.text();
  const error = parseJsonLines(errorSchema, text)[0]?.error;
  if (response.ok && !error) return readChunks(parseJsonLines(chunkSchema, text));
  const message = error ?? response.statusText;
  // Ollama answers 500 to faults of its own machine, such as too little memory, which waiting does not cure.
  if (response.ok || response.status === 500) throw new Error(`Ollama failed: ${message}`);
  throw new APICallError({ message, url, requestBodyValues: null, statusCode: response.status });
}

function refuseOldVersion(reply: string): void {
  const version = parseJson(z.object({ version: z.string() }), reply)?.version;
  // A build from source calls itself 0.0.0.
  if (!version || version === '0.0.0' || version.localeCompare(LEAST_VERSION, 'en', { numeric: true }) >= 0) return;
  throw new Error(`Ollama ${version} silently drops what does not fit. Update it to ${LEAST_VERSION} or later.`);
}

function toMessages({ role, content }: SdkRequest['prompt'][number]): object[] {
  if (typeof content === 'string') return [{ role, content }];
  const results = content.flatMap((part) =>
    part.type === 'tool-result' && part.output.type === 'text'
      ? { role, tool_name: part.toolName, content: part.output.value }
      : [],
  );
  if (results.length > 0) return results;
  const calls = content.flatMap((part) =>
    part.type === 'tool-call' ? { function: { name: part.toolName, arguments: part.input } } : [],
  );
  const text = content.map((part) => (part.type === 'text' ? part.text : '')).join('');
  return [{ role, content: text, ...(calls.length > 0 && { tool_calls: calls }) }];
}

function readChunks(chunks: z.infer<typeof chunkSchema>[]): SdkReply {
  const last = chunks.at(-1);
  if (!last?.done) throw new Error('disconnected before the reply ended');
  const calls = chunks.flatMap(({ message }) => message?.tool_calls ?? []);
  return {
    content: [
      { type: 'text', text: chunks.map(({ message }) => message?.content ?? '').join('') },
      ...calls.map(({ function: call }) => ({
        type: 'tool-call' as const,
        ...{ toolCallId: crypto.randomUUID(), toolName: call.name, input: JSON.stringify(call.arguments ?? {}) },
      })),
    ],
    finishReason: { unified: last.done_reason === 'stop' ? 'stop' : 'length', raw: last.done_reason },
    usage: {
      inputTokens: { total: last.prompt_eval_count, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
      outputTokens: { total: last.eval_count, text: undefined, reasoning: undefined },
    },
    warnings: [],
  };
}
