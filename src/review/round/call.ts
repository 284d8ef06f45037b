import type { Access, AgentResult } from '../../agents/agent.js';
import { callModel, fits, type Next } from '../../agents/call-model.js';
import { noReview, type Reading, type Usage } from '../../core/review.js';
import type { Workspace } from '../../workspace/workspace.js';
import { renderBlocks } from '../packet/blocks.js';
import restate from '../prompts/restate.md?raw';
import { applyRestatement } from '../read/merge.js';
import { readReply } from '../read/read-reply.js';
import { REPLY_SCHEMA } from '../read/schema.js';
import type { PlannedCall, RoundRequest } from './plan.js';

/** `raw` is all that the reviewer printed. */
type Reply = { reading: Reading; raw: string };

export interface Answered extends Reply {
  usage: Usage;
  seconds: number;
  unavailable?: true;
}

const OWN_REPLY = { schema: REPLY_SCHEMA, read: readReply, restate };

/** One call to a reviewer, and one request to restate a reply whose verdict is not clear. */
export async function callReviewer(
  workspace: Workspace,
  request: RoundRequest,
  { model, packet }: PlannedCall,
  place: { scratch: string; access: Access },
): Promise<Answered> {
  const reply = request.reply ?? OWN_REPLY;
  const started = performance.now();
  const elapsed = (): number => Math.round(performance.now() - started) / 1000;
  const read = (result: AgentResult): Reading => {
    if (!result.ok) return noReview(result.error);
    const reading = reply.read(result.text);
    if (!result.cutOff) return reading;
    return { ...reading, verdict: 'none', error: "the reply was cut off at the model's output limit" };
  };

  const { prompt, timeoutSeconds } = request;
  let availability: Pick<Answered, 'unavailable'> = {};
  let first: Reply | undefined;
  const call = { prompt, packet, schema: reply.schema, timeoutSeconds, ...place };
  const { result, usage } = await callModel(workspace, model, call, (given): Next<Reply> => {
    const [reading, raw] = [read(given), given.ok ? given.text : given.output];
    if (first) {
      const both = `${first.raw}\n\n----- restated on request -----\n\n${raw}`;
      return { result: { reading: applyRestatement(first.reading, reading), raw: both } };
    }
    first = { reading, raw };
    if (!given.ok && given.unavailable) availability = { unavailable: true };
    if (reading.verdict !== 'none') return { result: first };

    const left = Math.ceil(timeoutSeconds - elapsed());
    const again = { prompt: reply.restate, packet: renderBlocks([{ title: 'your review', text: raw }]) };
    const isWorthRestating = given.ok && !given.cutOff && raw.trim() !== '';
    if (isWorthRestating && left > 0 && fits(model.agent, again))
      return { again: { ...again, access: { kind: 'none' }, timeoutSeconds: left } };
    // Serious findings count even when there can be no restatement.
    return { result: { reading: applyRestatement(reading, noReview('it was not restated')), raw } };
  });
  return { ...result, ...availability, usage, seconds: elapsed() };
}
