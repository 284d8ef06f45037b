import type { Environment } from '../agents/agent.js';
import { CLIS } from '../agents/clis/registry.js';
import { GainsayError } from '../core/errors.js';
import type { Workspace } from '../workspace/workspace.js';

/** Variables that coding agents set for the commands that they run: the CLIs that Gainsay drives, and others. */
const AGENT_VARIABLES = [...CLIS.flatMap((cli) => cli.variables.running), 'CURSOR_AGENT'];

export function isRunByAgent(env: Environment): boolean {
  return AGENT_VARIABLES.some((name) => env[name]);
}

/** This stops an accident, and not an agent that means to deceive: it could unset the variable. */
export function refuseIfAgent(env: Environment, act: string): void {
  if (!isRunByAgent(env)) return;
  throw new GainsayError(
    'needs-person',
    `Only a person can ${act}, and a coding agent is running this command. Nothing was recorded. ` +
      'Tell the person what is in the way, and ask them to run it in a terminal of their own.',
  );
}

/** Under `policy.signers`, says why a person's act has been recorded and will not count. */
export function warnIfUnsigned({ store, warn }: Workspace, event: { unsigned?: true } | undefined): void {
  if (!event?.unsigned) return;
  warn(
    `This is recorded without a good signature, so it opens no gate. Set git's gpg.format to ssh and user.signingkey ` +
      `to a key that ${store.team?.signers?.file} lists, then run it again.`,
  );
}
