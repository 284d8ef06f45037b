import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse, stringify } from 'smol-toml';
import * as z from 'zod';
import { NO_USAGE } from '../../../core/review.js';
import { DEFAULT_EFFORT, type Environment, type Login, NESTED_VARIABLE } from '../../agent.js';
import { childEnvironment, findHome } from '../../child-environment.js';
import { parseJsonLines } from '../../json-output.js';
import type { Exit } from '../../process-group.js';
import { type CliCall, type CliReply, LOGIN_UNKNOWN, SIGNED_OUT } from '../driver.js';
import { anyValue, linkFiles, readDotEnv, readSettings, writePrivate } from '../files.js';
import { confiningSettings, findConfinementFault, findOwnPrograms } from './confinement.js';

/** The keyring entry is named after Codex's home, so it cannot be found from another. */
const KEYRING_LOGIN =
  'Codex cannot be isolated with its login in the keyring. ' +
  'Set cli_auth_credentials_store = "file" in its config.toml, and run `codex login`.';

const CURE = 'Update Codex, and check that `codex sandbox` runs. On Linux it needs user namespaces.';
const NO_FILES = 'This run has no tools, so you cannot read any file. Work from the material alone.';

const VARIABLES = [
  ...['OPENAI_BASE_URL', 'OPENAI_ORGANIZATION', 'OPENAI_PROJECT', 'CODEX_CA_CERTIFICATE'],
  ...['CODEX_OSS_BASE_URL', 'CODEX_OSS_PORT'],
];

const providerSchema = z.looseObject({
  env_key: z.string().optional(),
  env_http_headers: z.record(z.string(), z.string()).optional(),
  auth: z
    .looseObject({ command: z.string(), args: z.array(z.string()).default([]), cwd: z.string().default('.') })
    .optional(),
});
type Provider = z.infer<typeof providerSchema>;

/** The user's choice of model and provider, and of what they report to OpenAI. */
const settingsSchema = z.object({
  // Codex no longer accepts a default profile, and ignoring one could change the provider.
  profile: z.never().optional(),
  cli_auth_credentials_store: z.string().optional(),
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), providerSchema).default({}),
  ...{
    model: anyValue,
    model_reasoning_effort: anyValue,
    model_context_window: anyValue,
    model_catalog_json: anyValue,
  },
  ...{ service_tier: anyValue, openai_base_url: anyValue, chatgpt_base_url: anyValue, analytics: anyValue },
  ...{ forced_login_method: anyValue, forced_chatgpt_workspace_id: anyValue },
});

const FEATURES_OFF = [
  ...['multi_agent', 'hooks', 'memories', 'plugins', 'apps', 'view_image', 'goals', 'sleep_tool', 'image_generation'],
  ...['shell_snapshot', 'unbounded_connection_retries'],
];

/** Codex reads `AGENTS.md` and skills from its home whatever the flags say, so it gets a home of its own. */
async function prepare(call: CliCall): Promise<{ env: Environment; provider?: Provider; config: object }> {
  const { home, settingsFolder: folder } = call;
  const saved = await readSettings(join(folder, 'config.toml'), parse, settingsSchema);
  const { model_providers: providers, cli_auth_credentials_store: store, ...settings } = saved;
  const name = settings.model_provider ?? 'openai';
  const provider = providers[name];
  const hasLogin = existsSync(join(folder, 'auth.json'));
  const usesKeyring = !hasLogin && (store === 'keyring' || store === 'auto');
  if (usesKeyring && (!provider || provider.requires_openai_auth)) throw new Error(KEYRING_LOGIN);
  const config = {
    ...settings,
    model_providers: provider && {
      [name]: { stream_idle_timeout_ms: call.timeoutMs, ...withRealHome(provider, call) },
    },
    model_reasoning_effort: call.effort ?? settings.model_reasoning_effort ?? DEFAULT_EFFORT,
  };
  await writeConfig(call, config, []);
  await linkFiles(folder, home, ['auth.json', '.env']);

  const names = [
    ...VARIABLES,
    ...(provider?.env_key ? [provider.env_key] : []),
    ...Object.values(provider?.env_http_headers ?? {}),
    // A key in the shell would silently win over the login.
    ...(hasLogin ? [] : ['CODEX_API_KEY']),
  ];
  const env = { ...childEnvironment(call.env, [...names, ...call.passVariables]), HOME: home, CODEX_HOME: home };
  return { env, provider, config };
}

async function writeConfig(call: CliCall, config: object, programs: string[]): Promise<void> {
  const prompt = { model_instructions_file: await writePrivate(call.home, 'system.md', call.prompt) };
  const all = { ...config, ...prompt, ...isolationSettings(call), ...confiningSettings(call, programs) };
  await writePrivate(call.home, 'config.toml', stringify(all));
}

/**
 * A token helper runs outside the sandbox, with Codex's variables. It needs the user's own home, and must not start
 * among the reviewed files, where it could find a program of theirs.
 */
function withRealHome(provider: Provider, { env, settingsFolder }: CliCall): Provider {
  const { auth } = provider;
  if (!auth) return provider;
  const cwd = resolve(
    settingsFolder,
    auth.cwd.replace(/^~(?=$|[\\/])/, () => findHome(env)),
  );
  // There, programs find the home by USERPROFILE, which is unchanged.
  if (process.platform === 'win32') return { ...provider, auth: { ...auth, cwd } };
  const args = [`HOME=${findHome(env)}`, `CODEX_HOME=${resolve(settingsFolder)}`, auth.command, ...auth.args];
  return { ...provider, auth: { ...auth, command: '/usr/bin/env', args, cwd } };
}

/** Leaves Codex's home set up for a run with files, and gives the reason if that would not confine it. */
async function confine(call: CliCall, env: Environment, config: object): Promise<string | null> {
  await writeConfig(call, config, await findOwnPrograms(call, env));
  const fault = await findConfinementFault(call, env);
  return fault && `Codex cannot be confined to its folder here (${fault})`;
}

export async function checkLogin(call: CliCall): Promise<Login> {
  const { env, provider, config } = await prepare(call);
  const fault = await confine(call, env, config);
  const caution = fault ? `${fault}, so it gets the packet alone. ${CURE}` : undefined;
  return { ...(await readLogin(call, env, provider)), caution };
}

async function readLogin(call: CliCall, env: Environment, provider: Provider | undefined): Promise<Login> {
  const all = { ...(await readDotEnv(join(call.home, '.env'))), ...env };
  const variable = provider?.env_key ?? 'CODEX_API_KEY';
  if (all[variable]) return { signedIn: true, how: `has a key in ${variable}` };
  if (provider?.env_key) throw new Error(`Its provider takes a key from ${variable}. Set that variable.`);
  if (provider && !provider.requires_openai_auth) return { signedIn: null, how: 'its provider needs no login' };
  // Its output holds part of the key, so it is never shown.
  const { code, stderr } = await call.run(['login', 'status'], env);
  if (code === 0) return { signedIn: true, how: 'signed in' };
  return /not logged in/i.test(stderr) ? SIGNED_OUT : LOGIN_UNKNOWN;
}

export async function ask(call: CliCall): Promise<CliReply> {
  const { home, model, schema } = call;
  const { env, config } = await prepare(call);
  const fault = call.access.kind === 'none' ? null : await confine(call, env, config);
  if (fault && call.access.kind === 'write') throw new Error(`${fault}, so it cannot edit files. ${CURE}`);
  if (fault)
    await writeConfig({ ...call, access: { kind: 'none' }, prompt: `${call.prompt}\n\n${NO_FILES}` }, config, []);
  const args = [
    ...['exec', '--json', '--ephemeral', '--ignore-rules', '--skip-git-repo-check'],
    ...(model ? ['--model', model] : []),
    ...(schema ? ['--output-schema', await writePrivate(home, 'schema.json', JSON.stringify(schema))] : []),
    '-',
  ];
  const reply = readOutput(await call.run(args, env, { input: call.input }));
  return fault ? { ...reply, warning: `${fault}, so it got the packet alone. ${CURE}` } : reply;
}

function isolationSettings({ access, cwd }: CliCall): Record<string, unknown> {
  const usesFiles = access.kind !== 'none';
  return {
    approval_policy: 'never',
    check_for_update_on_startup: false,
    include_environment_context: usesFiles,
    project_doc_max_bytes: 0,
    web_search: 'disabled',
    agents: { enabled: false },
    skills: { include_instructions: false },
    projects: { [cwd]: { trust_level: 'untrusted' } },
    tools: { experimental_request_user_input: { enabled: false } },
    // The shell is Codex's only way to read a file.
    features: { ...Object.fromEntries(FEATURES_OFF.map((name) => [name, false])), shell_tool: usesFiles },
    shell_environment_policy: { inherit: 'core', set: { [NESTED_VARIABLE]: '1' } },
  };
}

/** Plain `error` events are left out: runs that succeed have them too. */
const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('item.completed'),
    item: z.object({ type: z.literal('agent_message'), text: z.string() }),
  }),
  z.object({ type: z.literal('turn.failed'), error: z.object({ message: z.string() }) }),
  z.object({
    type: z.literal('turn.completed'),
    usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).optional(),
  }),
]);

function readOutput(exit: Exit): CliReply {
  const events = parseJsonLines(eventSchema, exit.stdout);
  const end = events.at(-1);
  if (end?.type === 'turn.failed') return { exit, fault: end.error };
  if (end?.type !== 'turn.completed') return { exit };
  const text = events.findLast((event) => event.type === 'item.completed')?.item.text;
  return { exit, text, usage: { ...NO_USAGE, ...end.usage } };
}
