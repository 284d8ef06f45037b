import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { DEFAULT_EFFORT, type Environment, type Login } from '../../agent.js';
import { childEnvironment } from '../../child-environment.js';
import { hasNoNetwork, NO_NETWORK } from '../../diagnosis.js';
import type { CliCall, CliReply } from '../driver.js';
import { linkFiles, writePrivate } from '../files.js';
import { readUserSettings, type UserSettings } from './user-settings.js';

/** Left to itself, OpenCode would choose a free service that the user has never named. */
const NO_MODEL = 'no model is chosen';

/** The variables of providers that take more than a key in NAME_API_KEY. */
const PROVIDER_VARIABLES: Record<string, string[]> = {
  'amazon-bedrock': ['AWS_*'],
  azure: ['AZURE_*'],
  google: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
  'google-vertex': ['GOOGLE_*', 'VERTEX_*', 'CLOUDSDK_*'],
  'google-vertex-anthropic': ['GOOGLE_*', 'VERTEX_*', 'CLOUDSDK_*'],
};

const SWITCHED_OFF = ['PROJECT_CONFIG', 'CLAUDE_CODE', 'EXTERNAL_SKILLS', 'AUTOUPDATE', 'MODELS_FETCH', 'AUTOCOMPACT'];

/** The shell is never among them, because nothing would confine it. Gainsay decides on each edit. */
const READ_TOOLS = { read: 'allow', glob: 'allow', grep: 'allow' };
const TOOLS = { none: {}, read: READ_TOOLS, write: { ...READ_TOOLS, edit: 'ask', external_directory: 'ask' } };

/** OpenCode may have a key from many places, so only a call can show that it has none. */
export async function checkLogin(call: CliCall): Promise<Login> {
  const settings = await readUserSettings(call);
  const { model, provider, providerName, dataFolder } = settings;
  if (!model) return { signedIn: false, how: NO_MODEL };
  const key = `${toVariable(providerName)}_API_KEY`;
  const hasLogin = provider || call.env[key] || existsSync(join(dataFolder, 'auth.json'));
  return hasLogin
    ? { signedIn: true, how: `uses ${model}` }
    : { signedIn: null, how: `no login was found for ${model}` };
}

export async function ask(call: CliCall): Promise<CliReply> {
  const { startOutside, takeTurn } = await import('../../acp/session.js');
  const { access, cwd, input: message, effort = DEFAULT_EFFORT } = call;
  // It would retry in silence until the deadline.
  if (hasNoNetwork(call.env)) throw new Error(`${NO_NETWORK.cause}. ${NO_NETWORK.cure}.`);
  const settings = await readUserSettings(call);
  if (!settings.model) throw new Error(`${NO_MODEL}. Choose one in OpenCode, or write opencode:PROVIDER/MODEL.`);
  const env = await prepare(call, settings);
  const inside = { message, cwd, access, effort, otherMeansRead: true } as const;
  // Unlike a copy, a checkout has links, which it would follow, and instruction files, which it would load.
  const turn = access.kind === 'write' ? startOutside(inside, call.empty) : inside;
  return takeTurn(turn, (input) => call.run(['acp', '--pure'], env, { input, cwd: turn.cwd }));
}

/** OpenCode gets folders of its own for settings and sessions. It keeps the real home, where token helpers look. */
async function prepare(call: CliCall, settings: UserSettings): Promise<Environment> {
  const { home } = call;
  const [config, data] = [join(home, 'config', 'opencode'), join(home, 'data', 'opencode')];
  await Promise.all([join(config, 'node_modules'), data].map((folder) => mkdir(folder, { recursive: true })));
  await linkFiles(settings.dataFolder, data, ['auth.json']);
  await writePrivate(config, 'system.md', call.prompt);
  await writePrivate(config, 'opencode.json', JSON.stringify(buildConfig(call, settings)));
  // Without this, it downloads its library for plug-ins into every new folder of settings.
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  await writePrivate(config, 'package-lock.json', JSON.stringify(lock));
  return {
    ...childEnvironment(call.env, [...listVariables(settings), ...call.passVariables]),
    ...{ XDG_CONFIG_HOME: dirname(config), XDG_DATA_HOME: dirname(data), XDG_STATE_HOME: join(home, 'state') },
    ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, 'true'])),
    // It reads without asking in any repository that holds its working folder, so it must find none.
    GIT_DIR: join(home, 'no-repository'),
    // Its only switch for the agents and tools in ~/.opencode.
    OPENCODE_TEST_HOME: home,
    // It also listens on a local port, which is otherwise open to every user of the machine.
    OPENCODE_SERVER_PASSWORD: randomUUID(),
  };
}

function buildConfig({ access, timeoutMs }: CliCall, { model, providerName, provider }: UserSettings): object {
  const permission = { '*': 'deny', ...TOOLS[access.kind] };
  const options = { timeout: timeoutMs, ...(provider?.options as object | undefined) };
  return {
    ...{ model, enabled_providers: [providerName], provider: { [providerName]: { ...provider, options } } },
    default_agent: 'gainsay',
    agent: { gainsay: { mode: 'primary', prompt: '{file:system.md}', permission }, title: { disable: true } },
    // Formatters and language servers run programs that the repository chooses.
    ...{ formatter: false, lsp: false, snapshot: false, share: 'disabled' },
    experimental: { continue_loop_on_deny: true },
  };
}

function listVariables({ providerName, provider = {} }: UserSettings): string[] {
  const named = JSON.stringify(provider).match(/(?<=\{env:)[^}]+/g) ?? [];
  const keys = Array.isArray(provider.env) ? provider.env.map(String) : [];
  // A provider's plans share its key: both `opencode` and `opencode-go` take OPENCODE_API_KEY.
  const usual = [providerName, providerName.replace(/-.*/, '')].map((name) => `${toVariable(name)}_API_KEY`);
  return [...usual, ...(PROVIDER_VARIABLES[providerName] ?? []), ...named, ...keys];
}

function toVariable(name: string): string {
  return name.toUpperCase().replace(/\W/g, '_');
}
