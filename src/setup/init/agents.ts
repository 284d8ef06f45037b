import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import { type Environment, NESTED_VARIABLE } from '../../agents/agent.js';
import { PROVIDERS, type Provider } from '../../agents/api/providers.js';
import { SURROUNDINGS } from '../../agents/child-environment.js';
import type { CliName } from '../../agents/clis/cli-agent.js';
import { SETTINGS_FOLDERS } from '../../agents/clis/files.js';
import { type Edit, wholeFile } from './edit.js';
import { jsonHook, jsonServer, jsonWords } from './json-edits.js';
import { commandLine, type Launcher, serverEntry } from './launcher.js';
import { skillsIn } from './skills.js';
import { tomlServer } from './toml-server.js';

/** The tools of a review. The workflows' tools edit files and run checks, so the agent goes on asking for those. */
const ALLOWED_TOOLS = ['review', 'wait', 'respond', 'status', 'gate'];
const SERVER = 'the MCP server';
const PERMISSION = `permission to call ${ALLOWED_TOOLS.join(', ')} without asking`;
const HOOK_STATUS = 'Gainsay: is this change reviewed?';

const providers: Provider[] = Object.values(PROVIDERS);
const KEY_VARIABLES = [
  ...providers.flatMap(({ keyVariables }) => keyVariables),
  ...['CLAUDE_CODE_OAUTH_TOKEN', 'ANTHROPIC_AUTH_TOKEN', 'CODEX_API_KEY'],
];

/** Codex gives a server only the variables that are named, and reviewers need these. */
const CODEX_VARIABLES = [
  ...[NESTED_VARIABLE, 'CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME'],
  // Without its switch, a reviewer would quietly go to another provider than the user chose.
  ...['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY', 'GOOGLE_GENAI_USE_VERTEXAI'],
  ...KEY_VARIABLES,
  ...providers.flatMap(({ urlVariable }) => urlVariable ?? []),
  ...SURROUNDINGS,
  ...['http_proxy', 'https_proxy', 'no_proxy'],
];

export interface AgentEdits {
  /** The server, permission to call it, and the skills. */
  setUp: Edit[];
  stopHook: Edit;
}

/** What Gainsay puts in one agent's own, user-wide settings. */
export function agentEdits(name: CliName, launcher: Launcher, env: Environment): AgentEdits {
  const folder = SETTINGS_FOLDERS[name](env);
  const { setUp, stopHook } = EDITS[name](folder, launcher, env);
  return { setUp: [...setUp, ...skillsIn(folder)], stopHook };
}

const stopCommand = (launcher: Launcher): string => commandLine(launcher, 'hook', 'stop');

const EDITS: Record<CliName, (folder: string, launcher: Launcher, env: Environment) => AgentEdits> = {
  claude(folder, launcher, env) {
    const settings = join(folder, 'settings.json');
    const state = join(env.CLAUDE_CONFIG_DIR ? folder : dirname(folder), '.claude.json');
    const tools = ALLOWED_TOOLS.map((tool) => `mcp__gainsay__${tool}`);
    return {
      setUp: [
        jsonServer(state, SERVER, { type: 'stdio', ...serverEntry(launcher) }),
        jsonWords(settings, PERMISSION, ['permissions', 'allow'], tools),
      ],
      stopHook: jsonHook(settings, 'Stop', stopCommand(launcher), ['statusMessage', HOOK_STATUS]),
    };
  },
  codex(folder, launcher) {
    // Not `required`: Codex would then refuse to start on the day that Gainsay is gone.
    const settings = [
      stringify({ env_vars: CODEX_VARIABLES }).trim(),
      ...ALLOWED_TOOLS.map((tool) => `tools.${tool}.approval_mode = "approve"`),
    ];
    return {
      setUp: [tomlServer(join(folder, 'config.toml'), `${SERVER}, and ${PERMISSION}`, serverEntry(launcher), settings)],
      stopHook: jsonHook(join(folder, 'hooks.json'), 'Stop', stopCommand(launcher), ['statusMessage', HOOK_STATUS]),
    };
  },
  gemini(folder, launcher) {
    const settings = join(folder, 'settings.json');
    // Gemini CLI keeps keys from a server unless they are named.
    const env = Object.fromEntries(KEY_VARIABLES.map((name) => [name, `$${name}`]));
    const rule = [{ mcpName: 'gainsay', toolName: ALLOWED_TOOLS, decision: 'allow', priority: 100 }];
    return {
      setUp: [
        jsonServer(settings, SERVER, { ...serverEntry(launcher), env }),
        wholeFile(join(folder, 'policies', 'gainsay.toml'), PERMISSION, stringify({ rule })),
      ],
      stopHook: jsonHook(settings, 'AfterAgent', stopCommand(launcher), ['name', 'gainsay']),
    };
  },
};
