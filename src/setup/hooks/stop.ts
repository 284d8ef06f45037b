import { existsSync } from 'node:fs';
import * as z from 'zod';
import { NESTED_VARIABLE } from '../../agents/agent.js';
import { parseJson } from '../../agents/json-output.js';
import { errorMessage, GainsayError, hasCode } from '../../core/errors.js';
import { oneLine } from '../../core/text.js';
import { type Context, openWorkspace } from '../../workspace/workspace.js';
import { noteFirstRequest, switchPath } from './switches.js';

/** What every agent CLI reads from a hook. Null lets the agent stop. */
export type StopAnswer = { decision: 'block'; reason: string } | { systemMessage: string } | null;

const eventSchema = z.object({ cwd: z.string().optional(), stop_hook_active: z.boolean().optional() });
const OBSTACLES_TOLD = 10;

const REQUEST =
  'The change in this repository has not been reviewed as it now stands. If the work is finished, call the `review` ' +
  'tool of the gainsay MCP server with no arguments, or run `gainsay review`, and answer its findings. If it is not ' +
  'finished, or the user does not want a review, say so and stop. You will not be asked again for this revision.';

/** Asks an agent that is about to stop for a review, once for each revision. If Gainsay fails, the agent may stop. */
export async function stopHook(context: Context, input: string): Promise<StopAnswer> {
  if ((context.env ?? process.env)[NESTED_VARIABLE]) return null;
  try {
    const event = parseJson(eventSchema, input);
    if (!event) throw new GainsayError('usage', "Its input must be the agent's event, as a JSON object.");
    // The agent is going on because a hook asked. Each fix makes a new revision, so asking now could go on for ever.
    if (event.stop_hook_active) return null;
    const here = { ...context, cwd: event.cwd ?? context.cwd };
    const { repo } = openWorkspace(here);
    if (!repo || !existsSync(switchPath(repo, 'stop'))) return null;

    const { state, subject, in_the_way } = await (await import('../../verdicts/gate.js')).gate(here);
    if ((state !== 'never-reviewed' && state !== 'edited') || !noteFirstRequest(repo, 'stop', subject.digest))
      return null;
    const known = in_the_way.filter(({ kind }) => kind !== 'unreviewed').slice(0, OBSTACLES_TOLD);
    const lines = known.length > 0 ? ['Already in its way:', ...known.map(({ text }) => `- ${text}`)] : [];
    return { decision: 'block', reason: [REQUEST, ...lines].join('\n') };
  } catch (error) {
    if (hasCode(error, 'empty-subject')) return null;
    return { systemMessage: `Gainsay's stop hook could not run. ${oneLine(errorMessage(error))}` };
  }
}
