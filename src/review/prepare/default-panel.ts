import type { Agent, Readiness } from '../../agents/agent.js';
import { formatError, secretsIn } from '../../agents/error-text.js';
import { installedClis } from '../../agents/resolve.js';
import { errorMessage } from '../../core/errors.js';
import type { Config } from '../../workspace/config.js';
import { withScratch } from '../../workspace/scratch.js';
import { deadline, type Workspace } from '../../workspace/workspace.js';
import { listUsualPanel, resolveModel } from './panel.js';

const TIMEOUT_SECONDS = 60;

/** Looks at an agent's version and login. It calls no model. */
export function examineAgent(workspace: Workspace, agent: Agent): Promise<Readiness> {
  return withScratch(workspace, (scratch) => agent.examine(scratch, deadline(workspace, TIMEOUT_SECONDS)));
}

/**
 * Where nobody has chosen a panel, notes in the configuration which CLIs cannot work, and tells the user why and what
 * to do. A reviewer that a person named is never left out.
 */
export async function leaveOutUnusableClis(
  workspace: Workspace,
  config: Config,
  chosen: string[] = [],
): Promise<Config> {
  if (chosen.length > 0 || config.isPanelChosen) return config;
  const installed = installedClis(workspace.env);
  // One that `init` listed and that is now missing stays an error: this PATH may merely be shorter than the user's.
  const names = listUsualPanel(workspace, config).filter((name) => installed.includes(name));
  const faults = await Promise.all(names.map((name) => findFault(workspace, config, name)));
  for (const [index, fault] of faults.entries()) {
    if (fault) workspace.warn(`${names[index]} is left out of the default panel: ${fault}`);
  }
  const unusable = names.filter((_, index) => faults[index]);
  const noted = { ...config, unusableClis: [...(config.unusableClis ?? []), ...unusable] };
  // If none can work, standby CLIs take their place, and need the same look.
  return names.length > 0 && unusable.length === names.length ? leaveOutUnusableClis(workspace, noted) : noted;
}

async function findFault(workspace: Workspace, config: Config, name: string): Promise<string | null> {
  const { agent, fallback } = resolveModel(workspace, config, name);
  if (fallback) return null;
  const secrets = secretsIn(workspace.env);
  try {
    const { signedIn, how, signIn } = await examineAgent(workspace, agent);
    return signedIn === false ? formatError(how, signIn, secrets) : null;
  } catch (error) {
    workspace.signal?.throwIfAborted();
    return formatError(errorMessage(error), undefined, secrets);
  }
}
