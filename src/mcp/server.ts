import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  McpServer,
  type ServerContext,
  type StandardSchemaWithJSON,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { GainsayError } from '../core/errors.js';
import { oneLine } from '../core/text.js';
import { attend, type Visit, visitOf } from './attend.js';
import { type Asked, elicitation, elicitedWords, takesForms } from './elicit.js';
import type { StartWorker } from './job.js';
import { type Jobs, openJobs, sequelIn } from './jobs.js';
import { failure, type Reply } from './reply.js';
import { callText } from './text/terms.js';
import { type Call, INSTRUCTIONS, parseCall, TOOLS, type ToolName } from './tools.js';

export interface ServeOptions {
  startWorker: StartWorker;
  /** How long a call may take before it says that it is still running. */
  waitSeconds: number;
  signal: AbortSignal;
}

/** Clients give up on a call that asks too often; the SDK does after eight. */
const QUESTIONS_IN_A_CALL = 6;
/** Time to record an answer, however long the person took over it. */
const AFTER_ANSWER_MS = 5000;

/** Serves the tools on standard input and output, until the input ends or `signal` aborts. */
export async function serve({ startWorker, waitSeconds, signal }: ServeOptions): Promise<void> {
  const jobs = openJobs(startWorker);
  const connection = serveStdio(() => serverOf(jobs, waitSeconds), {
    onerror: ({ message }) => process.stderr.write(`gainsay: ${oneLine(message)}\n`),
  });
  await Promise.race([once(process.stdin, 'end'), once(process.stdin, 'pause'), once(signal, 'abort')]).finally(() =>
    Promise.all([jobs.close(), connection.close()]),
  );
}

function serverOf(jobs: Jobs, waitSeconds: number): McpServer {
  const server = new McpServer({ name: 'gainsay', version: GAINSAY_VERSION }, { instructions: INSTRUCTIONS });
  const asking = new Map<string, Asked>();
  // Under an older protocol a question and what follows it are one request, with one deadline.
  const visits = new WeakMap<AbortSignal, Visit>();

  async function handle(tool: ToolName, given: unknown, context: ServerContext): Promise<Reply | InputRequiredResult> {
    const { signal, envelope, requestState } = context.mcpReq;
    const visit = visits.get(signal) ?? visitOf(context, waitSeconds);
    visits.set(signal, visit);
    const state = requestState<string>();
    const asked = state === undefined ? null : takeAsked(asking, state);
    const words = elicitedWords(context);
    if (asked && words === null) return asked.reply;

    const reply = await (asked && words
      ? answered(jobs, asked, words, visit)
      : called(jobs, parseCall(tool, given), visit));
    const declared = (envelope as Record<string, ClientCapabilities> | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
    const { question } = reply;
    if (!question || !takesForms(declared ?? server.server.getClientCapabilities())) return reply;
    const count = (asked?.count ?? 0) + 1;
    if (count > QUESTIONS_IN_A_CALL || (asked && performance.now() > visit.deadline)) {
      return { text: `The person has more to answer.\nNext: call ${callText('next', { case: question.case })}.` };
    }
    const key = randomUUID();
    asking.set(key, { reply: { ...reply, question }, count });
    return elicitation(key, question.markdown);
  }

  for (const [name, { description, input }] of Object.entries(TOOLS)) {
    const readOnlyHint = name === 'status' || name === 'gate';
    const annotations = readOnlyHint ? { readOnlyHint, openWorldHint: false } : { destructiveHint: false };
    server.registerTool(name, { description, inputSchema: advertised(input), annotations }, (given, context) =>
      handle(name as ToolName, given, context)
        .catch(failure)
        .then((result) => ('text' in result ? resultOf(result as Reply) : result)),
    );
  }
  return server;
}

async function called(jobs: Jobs, call: Call, visit: Visit): Promise<Reply> {
  if (call.tool !== 'wait') return attend(jobs.take(call), visit);
  const job = jobs.find(call.args.job);
  if (!call.args.cancel) return attend(job ?? jobs.take(sequelIn(call.args.job)), visit);
  if (!job) throw new GainsayError('unknown-job', 'No such job is running here, so nothing was stopped.');
  job.stop.abort();
  await job.done;
  return { text: 'It is no longer running. What had arrived is recorded.' };
}

/** Words that do not answer the question put it again, under the reason. */
async function answered(jobs: Jobs, { reply: asked }: Asked, text: string, visit: Visit): Promise<Reply> {
  const { markdown, ...at } = asked.question;
  const job = jobs.take({ tool: 'answer', args: { ...at, text }, via: 'elicitation' });
  const reply = await attend(job, {
    ...visit,
    deadline: Math.max(visit.deadline, performance.now() + AFTER_ANSWER_MS),
  });
  if (reply.error?.code !== 'bad-answer') return reply;
  const { message } = reply.error;
  return {
    ...asked,
    question: { ...at, markdown: markdown.startsWith(message) ? markdown : `${message}\n\n${markdown}` },
  };
}

function takeAsked(asking: Map<string, Asked>, key: string): Asked {
  const asked = asking.get(key);
  if (asked && asking.delete(key)) return asked;
  throw new GainsayError('stale-step', 'That question is no longer being asked, and nothing was changed. Call `next`.');
}

/** Text alone: a client that also gets structured content shows the model that instead, or both. */
function resultOf({ text, error }: Reply): CallToolResult {
  return { content: [{ type: 'text', text }], ...(error && { isError: true }) };
}

/** The SDK lists the schema and lets everything through, so that bad arguments get an error with our code. */
function advertised(input: z.ZodType): StandardSchemaWithJSON {
  const override = ({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void => {
    delete jsonSchema.minLength;
    delete jsonSchema.minItems;
  };
  const { $schema: _, ...schema } = z.toJSONSchema(input, { override });
  const jsonSchema = { input: () => schema, output: () => schema };
  return { '~standard': { version: 1, vendor: 'gainsay', validate: (value) => ({ value }), jsonSchema } };
}
