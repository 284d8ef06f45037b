import { Readable, Writable } from 'node:stream';
import {
  type ActiveSession,
  type ClientContext,
  client,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  type PromptResponse,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { NO_USAGE, type Usage } from '../../core/review.js';
import type { Access, Effort } from '../agent.js';
import type { CliReply } from '../clis/driver.js';
import type { Fault } from '../diagnosis.js';
import type { Dialogue, Exit } from '../process-group.js';
import { isAllowed } from './permission.js';

/** One message to an agent that speaks the Agent Client Protocol, in a new session. */
export interface Turn {
  message: string;
  cwd: string;
  access: Access;
  /** Chosen if the agent offers it. */
  effort: Effort | undefined;
  /** For an agent whose only request of the kind `other` is to reach a path outside `cwd`. */
  otherMeansRead?: true;
  /** For an agent that sends its own notices and errors as if the model had said them. */
  readChunks?(chunks: string[]): Pick<CliReply, 'text' | 'fault'>;
}

type Outcome = Omit<CliReply, 'exit'>;

const SIGN_IN_NEEDED = RequestError.authRequired().code;
const MAX_REFUSALS = 20;
const GO_ON = 'That use of a tool is not allowed here. Go on without it, and give your reply as you were asked to.';

/**
 * Keeps a turn's agent out of the folder of its files. From `empty` it finds none of that folder's settings, and has to
 * ask for each path.
 */
export function startOutside(turn: Turn, empty: string): Turn {
  if (turn.access.kind === 'none') return turn;
  const where = `The project is in ${turn.access.folder}, and not in your working folder. Give every tool an absolute path in it.`;
  return { ...turn, cwd: empty, message: `${where}\n\n${turn.message}` };
}

/** `start` runs the agent's program, which is ended as soon as the turn is over. */
export async function takeTurn(turn: Turn, start: (dialogue: Dialogue) => Promise<Exit>): Promise<CliReply> {
  let outcome: Outcome = {};
  const refusals = { count: 0 };
  const exit = await start(async (stdin, stdout) => {
    const stream = ndJsonStream(Writable.toWeb(stdin), Readable.toWeb(stdout) as ReadableStream<Uint8Array>);
    // Gainsay offers neither files nor a terminal, so the agent can ask only for permission.
    outcome = await client({ name: 'gainsay' })
      .onRequest(methods.client.session.requestPermission, ({ params }) => {
        const { kind, locations } = params.toolCall;
        const allowed = isAllowed(turn.access, {
          kind: kind === 'other' && turn.otherMeansRead ? 'read' : kind,
          locations,
        });
        if (!allowed) refusals.count++;
        return answerRequest(params, allowed);
      })
      .connectWith(stream, (agent) => converse(agent, turn, refusals))
      // Any other error is a closed connection, which the program's exit explains.
      .catch((error) => (error instanceof RequestError ? { fault: readFault(error) } : {}));
  });
  // A server does not exit by itself, so how it took being ended says nothing about its reply.
  return { ...outcome, exit: outcome.text === undefined ? exit : { ...exit, code: 0 } };
}

async function converse(agent: ClientContext, turn: Turn, refusals: { count: number }): Promise<Outcome> {
  const { protocolVersion } = await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION });
  if (protocolVersion !== PROTOCOL_VERSION) {
    return { fault: { message: `it speaks version ${protocolVersion} of the protocol, and not ${PROTOCOL_VERSION}` } };
  }
  const session = await agent.buildSession(turn.cwd).start();
  await chooseEffort(agent, session, turn.effort);
  for (let message = turn.message; ; message = GO_ON) {
    const before = refusals.count;
    const { response, chunks } = await send(session, message);
    const { text = '', fault } = turn.readChunks?.(chunks) ?? { text: chunks.join('') };
    // Some agents take a refusal to mean that their user wants them to stop.
    const wasStopped = !fault && !text.trim() && refusals.count > before;
    if (wasStopped && refusals.count <= MAX_REFUSALS) continue;
    return { usage: readUsage(response), ...(fault ? { fault } : readEnding(response, text)) };
  }
}

/** `chunks` is what the agent said after its last use of a tool. */
async function send(session: ActiveSession, message: string): Promise<{ response: PromptResponse; chunks: string[] }> {
  // The same result or error also arrives after the last update.
  session.prompt(message).catch(() => {});
  let chunks: string[] = [];
  for (;;) {
    const next = await session.nextUpdate();
    if (next.kind === 'stop') return { response: next.response, chunks };
    const { update } = next;
    if (update.sessionUpdate === 'tool_call') chunks = [];
    if (update.sessionUpdate === 'agent_message_chunk' && update.content.type === 'text')
      chunks.push(update.content.text);
  }
}

async function chooseEffort(agent: ClientContext, session: ActiveSession, effort: Effort | undefined): Promise<void> {
  const option = session.newSessionResponse.configOptions?.find(({ category }) => category === 'thought_level');
  if (!effort || option?.type !== 'select') return;
  const levels = option.options.flatMap((one) => ('options' in one ? one.options : [one]));
  if (!levels.some(({ value }) => value === effort)) return;
  const choice = { sessionId: session.sessionId, configId: option.id, value: effort };
  await agent.request(methods.agent.session.setConfigOption, choice);
}

function answerRequest({ options }: RequestPermissionRequest, allowed: boolean): RequestPermissionResponse {
  // An answer "for always" could be saved in the user's own settings.
  const option = options.find(({ kind }) => kind === (allowed ? 'allow_once' : 'reject_once'));
  return { outcome: option ? { outcome: 'selected', optionId: option.optionId } : { outcome: 'cancelled' } };
}

function readEnding({ stopReason }: PromptResponse, text: string): Outcome {
  if (stopReason === 'refusal') return { fault: { message: text, refused: true } };
  if (stopReason === 'max_tokens') return { text, cutOff: true };
  if (stopReason === 'end_turn' && text.trim()) return { text };
  return { fault: { message: `the agent ended its turn with no reply (${stopReason})` } };
}

/** Agents report this, although it is not yet a stable part of the protocol. */
const usageSchema = z.object({
  usage: z.object({
    inputTokens: z.number(),
    outputTokens: z.number(),
    totalTokens: z.number(),
    thoughtTokens: z.number().nullish(),
  }),
});

/** They differ on whether cached tokens count as input, but not on the total. */
function readUsage(response: PromptResponse): Usage {
  const usage = usageSchema.safeParse(response).data?.usage;
  if (!usage) return NO_USAGE;
  const input = Math.max(usage.inputTokens, usage.totalTokens - usage.outputTokens - (usage.thoughtTokens ?? 0));
  return { ...NO_USAGE, input_tokens: input, output_tokens: Math.max(usage.outputTokens, usage.totalTokens - input) };
}

function readFault({ code, message, data }: RequestError): Fault {
  return {
    message: data ? `${message} ${JSON.stringify(data)}` : message,
    status: code === SIGN_IN_NEEDED ? 401 : undefined,
  };
}
