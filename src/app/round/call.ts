import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Access, AgentResult } from '../../agents/agent.js';
import { addUsage, noReview, type Reading, type Usage } from '../../core/review.js';
import { renderBlocks } from '../../review/blocks.js';
import restate from '../../review/prompts/restate.md?raw';
import { readReply } from '../../review/reply/read-reply.js';
import { applyRestatement } from '../../review/reply/restatement.js';
import { REPLY_SCHEMA } from '../../review/reply/schema.js';
import type { Workspace } from '../workspace.js';
import type { Call, RoundRequest } from './plan.js';

export interface Answered {
  reading: Reading;
  /** All that the reviewer printed. */
  raw: string;
  usage: Usage;
  seconds: number;
}

const OWN_REPLY = { schema: REPLY_SCHEMA, read: readReply, restate };

/** One call to a reviewer, and one request to restate a reply whose verdict is not clear. */
export async function callReviewer(
  { signal }: Workspace,
  request: RoundRequest,
  { model: { agent }, packet }: Call,
  place: { scratch: string; access: Access },
): Promise<Answered> {
  const reply = request.reply ?? OWN_REPLY;
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started) / 1000;
  const ask = async (
    prompt: string,
    material: string,
    access: Access,
    timeoutSeconds: number,
  ): Promise<AgentResult> => {
    const scratch = mkdtempSync(join(place.scratch, 'call-'));
    const result = await agent.call({
      prompt,
      packet: material,
      schema: reply.schema,
      access,
      scratch,
      timeoutSeconds,
      signal,
    });
    // Some programs echo their input, and a verdict in the subject is not the reviewer's.
    return result.ok
      ? { ...result, text: result.text.replace(prompt.trim(), '').replace(material.trim(), '') }
      : result;
  };
  const read = (result: AgentResult): Reading => {
    if (!result.ok) return noReview(result.error);
    const reading = reply.read(result.text);
    if (!result.cutOff) return reading;
    return { ...reading, verdict: 'none', error: "the reply was cut off at the model's output limit" };
  };

  const first = await ask(request.prompt, packet, place.access, request.timeoutSeconds);
  const answered = { reading: read(first), raw: printedText(first), usage: first.usage, seconds: elapsed() };
  if (answered.reading.verdict !== 'none') return answered;

  const left = Math.ceil(request.timeoutSeconds - elapsed());
  const again = renderBlocks([{ title: 'your review', text: answered.raw }]);
  if (!isWorthRestating(first) || left <= 0 || Buffer.byteLength(reply.restate + again) > agent.maxBytes) {
    // Serious findings count even when there can be no restatement.
    return { ...answered, reading: applyRestatement(answered.reading, noReview('it was not restated')) };
  }
  const second = await ask(reply.restate, again, { kind: 'none' }, left);
  return {
    reading: applyRestatement(answered.reading, read(second)),
    raw: `${answered.raw}\n\n----- restated on request -----\n\n${printedText(second)}`,
    usage: addUsage(first.usage, second.usage),
    seconds: elapsed(),
  };
}

function isWorthRestating(result: AgentResult): boolean {
  return result.ok && !result.cutOff && result.text.trim() !== '';
}

function printedText(result: AgentResult): string {
  return result.ok ? result.text : result.output;
}
