import { homedir } from 'node:os';
import type { Environment } from '../agent.js';
import { claude } from './claude/cli.js';
import type { Cli } from './cli.js';
import { codex } from './codex/cli.js';
import { gemini } from './gemini/cli.js';

/** The one list of agent CLIs. Specs, policy, the default panel, `init` and `doctor` all follow from it. */
export const CLIS: Cli[] = [claude, codex, gemini];

export const CLI_NAMES = CLIS.map(({ name }) => name);

export function findCli(name: string): Cli | undefined {
  return CLIS.find((cli) => cli.name === name.toLowerCase());
}

export function findSettingsFolder(cli: Cli, env: Environment): string {
  return cli.settingsFolder(env, env.HOME || env.USERPROFILE || homedir());
}

/** "A, B or C", for a message. */
export function listClis(field: 'name' | 'title'): string {
  const words = CLIS.map((cli) => cli[field]);
  return `${words.slice(0, -1).join(', ')} or ${words.at(-1)}`;
}
