import type { Environment } from '../agent.js';

/** What `init` wants an agent to be given. */
export interface InitRequest {
  settingsFolder: string;
  env: Environment;
  /** The MCP tools that it may call without asking. */
  tools: string[];
  /** What the MCP server needs from the agent's environment: keys, and then everything, keys included. */
  keyVariables: string[];
  allVariables: string[];
}

/** Where those things go in the agent's settings. `init` adds the command that starts Gainsay. */
export interface InitPlaces {
  server: { file: string; json: Record<string, unknown> } | { file: string; tomlLines: string[] };
  /** Words in a JSON list, or a whole file. Without it, the server's entry holds the permission. */
  permission?: { file: string; list: string[]; words: string[] } | { file: string; content: string };
  stopHook: HookPlace;
  /** Only for an agent that has a plan mode, and tells a hook when it presents a plan. */
  planHook?: HookPlace;
}

export interface HookPlace {
  file: string;
  event: string;
  /** The tool whose calls it is for. */
  matcher?: string;
  /** A field by which Gainsay's hook is known among others. */
  label: [field: string, value: string];
  /** On Windows it runs hooks in PowerShell, and not in Git's bash. */
  usesPowerShell?: true;
  note?: string;
}

/** Text by relative path. */
export type Files = Record<string, string>;

export interface Programs {
  /** A shell line. */
  hook: string;
  server: { command: string; args: string[] };
}

/** The form that Claude Code, Codex and Gemini CLI share. */
export function toUsualSettings({ hook, server }: Programs): Record<'hooks' | 'mcpServers', object> {
  return { hooks: { SessionStart: [{ hooks: [{ type: 'command', command: hook }] }] }, mcpServers: { tools: server } };
}

/** What `init` and `doctor --isolation` need to know of one agent CLI. */
export interface Setup {
  /** A standby CLI has none. */
  placeInSettings?(request: InitRequest): InitPlaces;
  /** The instruction files that it loads by itself, in a home and in a repository. */
  instructionFiles: Record<'home' | 'repository', string>;
  /** The files with which a repository makes it run this hook and this MCP server. */
  repositorySettings(programs: Programs): Files;
  /** The home of a user whose provider is the mock at `url`, and who trusts `repository`. */
  mockHome(url: string, repository: string): Files;
  /** That user's variables, for a CLI that takes its provider from no file. */
  mockVariables?(url: string): Environment;
  /** Headless, it pulls in no file that its input mentions, so that canary is silent in a control too. */
  ignoresMentions?: true;
  /** How to run it headless with nothing turned off. */
  plainRun: { args: string[]; env?: Environment };
}

export const HOOK_LABEL: [string, string] = ['statusMessage', 'Gainsay: is this change reviewed?'];
