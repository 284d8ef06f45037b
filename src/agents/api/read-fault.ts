import { APICallError } from 'ai';
import * as z from 'zod';
import { errorMessage } from '../../core/errors.js';
import type { Fault } from '../diagnosis.js';
import { parseJson } from '../json-output.js';

/** An error in the middle of a stream is the server's own object, not an `Error`. */
const streamErrorSchema = z.object({
  message: z.string(),
  type: z.unknown().optional(),
  code: z.unknown().optional(),
  statusCode: z.unknown().optional(),
});

/** Anthropic and Chat Completions name such an error, and give no status. */
const STATUS_BY_NAME: Record<string, number> = {
  api_error: 500,
  server_error: 500,
  overloaded_error: 529,
  timeout_error: 504,
  rate_limit_error: 429,
  rate_limit_exceeded: 429,
};

const googleDetailSchema = z.object({
  retryDelay: z.string().optional(),
  violations: z.array(z.object({ quotaId: z.string().optional() })).default([]),
});
const googleErrorSchema = z.object({ error: z.object({ details: z.array(googleDetailSchema) }) });

/** What the SDK threw, as a message, a status and a wait. */
export function readFault(error: unknown): Fault {
  if (APICallError.isInstance(error) && (error.statusCode ?? 0) >= 400) return readHttpError(error);
  if (error instanceof Error) return { message: describeCauses(error) };
  const { data } = streamErrorSchema.safeParse((error as { error?: unknown } | null)?.error ?? error);
  if (!data) return { message: errorMessage(error) };
  const statuses = [data.statusCode, data.code, data.type].map((one) => STATUS_BY_NAME[String(one)] ?? Number(one));
  return { message: data.message, status: statuses.find((status) => status >= 400 && status < 600) };
}

function readHttpError({ message, statusCode, responseHeaders = {}, responseBody = '' }: APICallError): Fault {
  const details = parseJson(googleErrorSchema, responseBody)?.error.details ?? [];
  // Only a quota's id says whether it is per minute or per day.
  const quotas = details.flatMap(({ violations }) => violations.flatMap(({ quotaId }) => quotaId ?? []));
  const header = responseHeaders['retry-after'] ?? '';
  const waits = [
    Number(responseHeaders['retry-after-ms']),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
    ...details.map(({ retryDelay = '' }) => Number.parseFloat(retryDelay) * 1000),
  ];
  return {
    message: [message || responseBody, ...quotas].join(' '),
    status: statusCode,
    retryAfterMs: waits.find((wait) => wait >= 0),
  };
}

/** A failed connection says only "fetch failed". The reason is among its causes. */
function describeCauses(error: Error): string {
  const messages = new Set<string>();
  for (let one: unknown = error; one instanceof Error && !messages.has(one.message); one = one.cause) {
    messages.add(one.message);
  }
  return [...messages].join(': ');
}
