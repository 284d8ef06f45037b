import { type Environment, NESTED_VARIABLE } from '../../agents/agent.js';
import { PROVIDERS, type Provider } from '../../agents/api/providers.js';
import { USER_VARIABLES } from '../../agents/child-environment.js';
import type { Cli } from '../../agents/clis/cli.js';
import { CLIS, findSettingsFolder } from '../../agents/clis/registry.js';
import { type Edit, wholeFile } from './edit.js';
import { jsonHook, jsonServer, jsonWords } from './json-edits.js';
import { commandLine, type Launcher, powerShellLine, serverEntry } from './launcher.js';
import { skillsIn } from './skills.js';
import { tomlServer } from './toml-server.js';

/** The tools of a review. The workflows' tools edit files and run checks, so the agent goes on asking for those. */
const tools = ['review', 'wait', 'respond', 'status', 'gate'];
const SERVER = 'the MCP server';
const PERMISSION = `permission to call ${tools.join(', ')} without asking`;

const providers: Provider[] = Object.values(PROVIDERS);
const keyVariables = [
  ...new Set([...providers.flatMap((one) => one.keyVariables), ...CLIS.flatMap((cli) => cli.variables.keys)]),
];
/** Without its settings, a reviewer would quietly go to another provider than the user chose. */
const allVariables = [
  ...[NESTED_VARIABLE, ...CLIS.flatMap((cli) => cli.variables.settings), ...keyVariables],
  ...providers.flatMap(({ urlVariable }) => urlVariable ?? []),
  ...[...USER_VARIABLES, 'http_proxy', 'https_proxy', 'no_proxy'],
];

/** What Gainsay puts in one agent's user-wide settings: the server, permission to call it, the skills and the hooks. */
export async function listAgentEdits(
  cli: Cli,
  { launcher, env, hooks }: { launcher: Launcher; env: Environment; hooks: Record<'stop' | 'plan', boolean> },
): Promise<Edit[]> {
  const settingsFolder = findSettingsFolder(cli, env);
  const request = { settingsFolder, env, tools, keyVariables, allVariables };
  const places = (await cli.loadSetup()).placeInSettings?.(request);
  if (!places) return [];
  const { server, permission } = places;
  const what = permission ? SERVER : `${SERVER}, and ${PERMISSION}`;
  const edits = [
    'json' in server
      ? jsonServer(server.file, what, { ...serverEntry(launcher), ...server.json })
      : tomlServer(server.file, what, serverEntry(launcher), server.tomlLines),
  ];
  if (permission && 'list' in permission) {
    edits.push(jsonWords(permission.file, PERMISSION, permission.list, permission.words));
  } else if (permission) edits.push(wholeFile(permission.file, PERMISSION, permission.content));
  edits.push(...skillsIn(settingsFolder));
  for (const name of ['stop', 'plan'] as const) {
    const place = places[`${name}Hook`];
    if (!place || !hooks[name]) continue;
    const writeLine = place.usesPowerShell && process.platform === 'win32' ? powerShellLine : commandLine;
    edits.push({ ...jsonHook(place, `the ${name} hook`, writeLine(launcher, 'hook', name)), note: place.note });
  }
  return edits;
}
