import type { Environment } from '../agent.js';
import { findHome } from '../child-environment.js';
import { claude } from './claude/cli.js';
import type { Cli } from './cli.js';
import { codex } from './codex/cli.js';
import { copilot } from './copilot/cli.js';
import { gemini } from './gemini/cli.js';
import { opencode } from './opencode/cli.js';

/** The one list of agent CLIs. Specs, policy, the default panel, `init` and `doctor` all follow from it. */
export const CLIS: Cli[] = [claude, codex, gemini, opencode, copilot];

export const CLI_NAMES = CLIS.map(({ name }) => name);

/** Those that make up the default panel, and that `init` sets up. */
export const MAIN_CLI_NAMES = CLIS.filter(({ standby }) => !standby).map(({ name }) => name);

export function findCli(name: string): Cli | undefined {
  return CLIS.find((cli) => cli.name === name.toLowerCase());
}

export function findSettingsFolder(cli: Cli, env: Environment): string {
  return cli.settingsFolder(env, findHome(env));
}

/** "A, B or C", for a message. */
export function listClis(field: 'name' | 'title', names: string[] = CLI_NAMES): string {
  const words = CLIS.filter(({ name }) => names.includes(name)).map((cli) => cli[field]);
  return `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;
}
