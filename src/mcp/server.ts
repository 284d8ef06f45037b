import { once } from 'node:events';
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  McpServer,
  type ServerContext,
  type StandardSchemaWithJSON,
  type ToolAnnotations,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { GainsayError } from '../core/errors.js';
import { oneLine, paragraphs } from '../core/text.js';
import { openForms, supportsForms } from './forms.js';
import { type Jobs, openJobs, readTicket } from './jobs.js';
import { openParts, type Parts } from './parts.js';
import { errorReply, type Reply } from './reply.js';
import { INSTRUCTIONS, parseCall, TOOLS, type ToolCall, type ToolName } from './tools.js';
import { type ClientRequest, startRequest, waitForJob } from './wait-for-job.js';

/** A tool with no hint may rewrite files, as a workflow does. */
const HINTS: Partial<Record<ToolName, ToolAnnotations>> = {
  review: { destructiveHint: false },
  respond: { destructiveHint: false, openWorldHint: false },
  status: { readOnlyHint: true, openWorldHint: false },
  gate: { readOnlyHint: true, openWorldHint: false },
};

/** A person may be away for a long time after starting a long call. */
const FORM_LIFE_MS = 24 * 60 * 60 * 1000;

/**
 * Serves the tools on standard input and output, until the input ends or `signal` aborts. After `waitSeconds` a call
 * says that it is still running.
 */
export async function serve(waitSeconds: number, signal: AbortSignal): Promise<void> {
  const jobs = openJobs();
  const connection = serveStdio(() => buildServer(jobs, waitSeconds), {
    onerror: ({ message }) => process.stderr.write(`gainsay: ${oneLine(message)}\n`),
  });
  await Promise.race([once(process.stdin, 'end'), once(process.stdin, 'pause'), once(signal, 'abort')]).finally(() =>
    Promise.all([jobs.close(), connection.close()]),
  );
}

function buildServer(jobs: Jobs, waitSeconds: number): McpServer {
  const server = new McpServer(
    { name: 'gainsay', version: GAINSAY_VERSION },
    { instructions: INSTRUCTIONS, inputRequired: { roundTimeoutMs: FORM_LIFE_MS } },
  );
  const forms = openForms(jobs);
  const parts = openParts();
  // Under an older protocol a question and what follows it are one request, with one deadline.
  const requests = new WeakMap<AbortSignal, ClientRequest>();

  async function handle(tool: ToolName, given: unknown, context: ServerContext): Promise<Reply | InputRequiredResult> {
    const { signal, envelope, requestState } = context.mcpReq;
    const request = requests.get(signal) ?? startRequest(context, waitSeconds);
    requests.set(signal, request);
    const key = requestState<string>();
    const reply = await (key === undefined
      ? dispatch(jobs, parts, parseCall(tool, given), request)
      : forms.receive(key, context, request));
    const declared = (envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
    return supportsForms(declared ?? server.server.getClientCapabilities()) ? forms.show(reply, request) : reply;
  }

  for (const [name, { description, input }] of Object.entries(TOOLS)) {
    const annotations = HINTS[name as ToolName] ?? {};
    server.registerTool(name, { description, inputSchema: toListedSchema(input), annotations }, (given, context) =>
      handle(name as ToolName, given, context)
        .catch((error) => errorReply(error, name as ToolName))
        .then((result) => ('text' in result ? toToolResult(result as Reply, parts) : result)),
    );
  }
  return server;
}

async function dispatch(jobs: Jobs, parts: Parts, call: ToolCall, request: ClientRequest): Promise<Reply> {
  if (call.tool !== 'wait') {
    const joined = jobs.findRunning(call);
    const reply = await waitForJob(joined ?? jobs.start(call), request);
    if (!joined || call.tool !== 'review') return reply;
    const caution = 'This review was already running. It covers the content as it was when it began.';
    return { ...reply, preface: [caution, ...(reply.preface ?? [])] };
  }
  const part = parts.find(call.args.job);
  if (part !== null) return { text: part };
  const job = jobs.find(call.args.job);
  if (!call.args.cancel) return waitForJob(job ?? jobs.start(readTicket(call.args.job)), request);
  if (!job) throw new GainsayError('unknown-job', 'No such job is running here, so nothing was stopped.');
  job.stop.abort();
  await job.done;
  return { text: 'It is no longer running. What had arrived is recorded.' };
}

/** Results are text only. Given structured content too, some clients show the model that instead, or both. */
function toToolResult({ preface = [], text, error }: Reply, parts: Parts): CallToolResult {
  const whole = error ? paragraphs(text, ...preface) : paragraphs(...preface, text);
  return { content: [{ type: 'text', text: parts.split(whole) }], ...(error && { isError: true }) };
}

/** The SDK lists the schema and lets everything through, so that bad arguments get an error with our code. */
function toListedSchema(input: z.ZodType): StandardSchemaWithJSON {
  const override = ({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void => {
    delete jsonSchema.minLength;
    delete jsonSchema.minItems;
  };
  const { $schema: _, ...schema } = z.toJSONSchema(input, { override });
  const jsonSchema = { input: () => schema, output: () => schema };
  return { '~standard': { version: 1, vendor: 'gainsay', validate: (value) => ({ value }), jsonSchema } };
}
