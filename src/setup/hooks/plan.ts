import { existsSync } from 'node:fs';
import * as z from 'zod';
import { NESTED_VARIABLE } from '../../agents/agent.js';
import { parseJson } from '../../agents/json-output.js';
import { errorMessage, GainsayError } from '../../core/errors.js';
import { oneLine, sha256, shellWord } from '../../core/text.js';
import { localPath, type Store } from '../../git/repository.js';
import { saveFile } from '../../ledger/whole-file.js';
import { type Context, openWorkspace } from '../../workspace/workspace.js';
import { noteFirstRequest, switchPath } from './switches.js';

/**
 * What Claude Code reads from a `PreToolUse` hook. The only decision is `deny`: with any other answer, Claude Code goes
 * on to ask the person, who alone approves a plan.
 */
export type PlanAnswer =
  | {
      hookSpecificOutput: { hookEventName: 'PreToolUse'; permissionDecision: 'deny'; permissionDecisionReason: string };
    }
  | { systemMessage: string }
  | null;

const eventSchema = z.object({
  cwd: z.string().optional(),
  session_id: z.string().optional(),
  tool_input: z.object({ plan: z.string().optional(), planFilePath: z.string().optional() }).optional(),
});

/** Asks an agent that is about to present its plan for a review, once for each revision. If Gainsay fails, it may go on. */
export async function planHook(context: Context, input: string): Promise<PlanAnswer> {
  if ((context.env ?? process.env)[NESTED_VARIABLE]) return null;
  try {
    const event = parseJson(eventSchema, input);
    if (!event) throw new GainsayError('usage', "Its input must be the agent's event, as a JSON object.");
    const here = { ...context, cwd: event.cwd ?? context.cwd };
    const { repo } = openWorkspace(here);
    if (!repo || !existsSync(switchPath(repo, 'plan'))) return null;

    const file = findPlanFile(repo, event);
    const { state, subject, message } = await (await import('../../verdicts/gate.js')).gate({ ...here, file });
    const isUnreviewed = state === 'never-reviewed' || state === 'edited';
    if (!isUnreviewed || !noteFirstRequest(repo, 'plan', subject.digest)) {
      return { systemMessage: `Gainsay, on this plan: ${oneLine(message)}` };
    }
    const permissionDecisionReason =
      `This plan has not been reviewed as it now stands. Call the \`review\` tool of the gainsay MCP server with ` +
      `${JSON.stringify({ file })}, or run \`gainsay review ${shellWord(file)}\`. Work its findings into the plan or ` +
      'answer them, then present the plan again. If the user does not want a review, present it again as it is. ' +
      'You will not be asked again for this revision, and only the user approves the plan.';
    return {
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason },
    };
  } catch (error) {
    return { systemMessage: `Gainsay's plan hook could not run. ${oneLine(errorMessage(error))}` };
  }
}

/** An event may have the plan's text and no file. Its revisions then share one file for the session, and so one case. */
function findPlanFile(store: Store, { session_id = '', tool_input = {} }: z.infer<typeof eventSchema>): string {
  const { plan, planFilePath } = tool_input;
  if (planFilePath && existsSync(planFilePath)) return planFilePath;
  if (!plan?.trim()) throw new GainsayError('usage', 'The event holds no plan, and names no file that exists.');
  const file = localPath(store, 'plans', `plan-${sha256(session_id).slice(0, 8)}.md`);
  saveFile(file, plan, { mode: 0o600 });
  return file;
}
