import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { addUsage, NO_USAGE, type Usage } from '../core/review.js';
import type { Agent, AgentRequest, AgentResult } from './agent.js';

/** With a fallback at hand, a busy service is not worth waiting longer for. */
const PATIENCE_WITH_FALLBACK_SECONDS = 20;

/** What to do with a reply: finish with a result, or call again with these parts of the request changed. */
export type Next<Result> = { result: Result } | { again: Partial<AgentRequest> };

/**
 * Calls a model, for a review or for a task, until `read` gives a result. `read` must bound the number of calls, which
 * it is told. Each call gets a folder of its own inside `first.scratch`, and `usage` is that of them all.
 */
export async function callModel<Result>(
  { warn, signal }: Pick<AgentRequest, 'signal'> & { warn(text: string): void },
  { agent, fallback }: { agent: Agent; fallback?: object | undefined },
  first: Omit<AgentRequest, 'signal' | 'patienceSeconds'>,
  read: (reply: AgentResult, calls: number) => Next<Result> | Promise<Next<Result>>,
): Promise<{ result: Result; usage: Usage }> {
  const patienceSeconds = fallback && PATIENCE_WITH_FALLBACK_SECONDS;
  let [request, usage] = [first, NO_USAGE];
  for (let calls = 1; ; calls++) {
    const scratch = mkdtempSync(join(first.scratch, 'call-'));
    const reply = await agent.call({ ...request, signal, patienceSeconds, scratch });
    usage = addUsage(usage, reply.usage);
    if (reply.ok && reply.warning) warn(reply.warning);
    // Some programs echo their input, and a verdict or a result in the material is not the model's.
    if (reply.ok) reply.text = reply.text.replace(request.prompt.trim(), '').replace(request.packet.trim(), '');
    const next = await read(reply, calls);
    if ('result' in next) return { result: next.result, usage };
    request = { ...first, ...next.again };
  }
}

export function fits(agent: Agent, { prompt, packet }: Pick<AgentRequest, 'prompt' | 'packet'>): boolean {
  return Buffer.byteLength(prompt + packet) <= agent.maxBytes;
}
