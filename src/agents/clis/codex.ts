import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { parse, stringify } from 'smol-toml';
import * as z from 'zod';
import { NO_USAGE } from '../../core/review.js';
import { type Environment, type Login, NESTED_VARIABLE } from '../agent.js';
import { childEnvironment } from '../child-environment.js';
import type { Exit } from '../process-group.js';
import { type Call, LOGIN_UNKNOWN, ownRetries, type Report, SIGNED_OUT } from './driver.js';
import { linkFiles, readSettings, SETTINGS_FOLDERS, writePrivate } from './files.js';
import { jsonLinesAs } from './output.js';

export const signIn = 'Run `codex login`';

/** The keyring entry is named after Codex's home, so it cannot be found from another. */
const KEYRING_LOGIN =
  'Codex cannot be isolated with its login in the keyring. ' +
  'Set cli_auth_credentials_store = "file" in its config.toml, and run `codex login`.';

const VARIABLES = [
  ...['OPENAI_BASE_URL', 'OPENAI_ORGANIZATION', 'OPENAI_PROJECT', 'CODEX_CA_CERTIFICATE'],
  ...['CODEX_OSS_BASE_URL', 'CODEX_OSS_PORT'],
];

const providerSchema = z.looseObject({
  env_key: z.string().optional(),
  env_http_headers: z.record(z.string(), z.string()).optional(),
});

/** The user's choice of model and provider, and of what they report to OpenAI. */
const kept = z.unknown().optional();
const settingsSchema = z.object({
  // Codex no longer accepts a default profile, and ignoring one could change the provider.
  profile: z.never().optional(),
  cli_auth_credentials_store: z.string().optional(),
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), providerSchema).default({}),
  ...{ model: kept, model_reasoning_effort: kept, model_context_window: kept, model_catalog_json: kept },
  ...{ service_tier: kept, openai_base_url: kept, chatgpt_base_url: kept, analytics: kept },
  ...{ forced_login_method: kept, forced_chatgpt_workspace_id: kept },
});

const FEATURES_OFF = [
  ...['multi_agent', 'hooks', 'memories', 'plugins', 'apps', 'view_image', 'goals', 'sleep_tool', 'image_generation'],
  ...['shell_snapshot', 'unbounded_connection_retries'],
];

/** Codex reads `AGENTS.md` and skills from its home whatever the flags say, so it gets a home of its own. */
async function prepare(
  call: Call,
): Promise<{ env: Environment; provider: z.infer<typeof providerSchema> | undefined }> {
  const { home } = call;
  const folder = SETTINGS_FOLDERS.codex(call.env);
  const {
    model_providers: providers,
    cli_auth_credentials_store: store,
    ...settings
  } = await readSettings(join(folder, 'config.toml'), parse, settingsSchema);
  const name = settings.model_provider ?? 'openai';
  const provider = providers[name];
  const hasLogin = existsSync(join(folder, 'auth.json'));
  const usesKeyring = !hasLogin && (store === 'keyring' || store === 'auto');
  if (usesKeyring && (!provider || provider.requires_openai_auth)) throw new Error(KEYRING_LOGIN);
  const retries = ownRetries(call.access);
  const config = {
    ...settings,
    model_providers: provider && { [name]: { ...provider, request_max_retries: retries, stream_max_retries: retries } },
    model_instructions_file: await writePrivate(home, 'system.md', call.prompt),
    ...isolation(call),
  };
  await writePrivate(home, 'config.toml', stringify(config));
  await linkFiles(folder, home, ['auth.json', '.env']);

  const names = [
    ...VARIABLES,
    ...(provider?.env_key ? [provider.env_key] : []),
    ...Object.values(provider?.env_http_headers ?? {}),
    // A key in the shell would silently win over the login.
    ...(hasLogin ? [] : ['CODEX_API_KEY']),
  ];
  const env = { ...childEnvironment(call.env, [...names, ...call.passed]), HOME: home, CODEX_HOME: home };
  return { env, provider };
}

export async function login(call: Call): Promise<Login> {
  const { env, provider } = await prepare(call);
  const all = { ...(await readSettings(join(call.home, '.env'), parseEnv, z.record(z.string(), z.string()))), ...env };
  const variable = provider?.env_key ?? 'CODEX_API_KEY';
  if (all[variable]) return { signedIn: true, how: `has a key in ${variable}` };
  if (provider?.env_key) throw new Error(`Its provider takes a key from ${variable}. Set that variable.`);
  if (provider && !provider.requires_openai_auth) return { signedIn: null, how: 'its provider needs no login' };
  // What it prints holds part of the key.
  const { code, stderr } = await call.run(['login', 'status'], env);
  if (code === 0) return { signedIn: true, how: 'signed in' };
  return /not logged in/i.test(stderr) ? SIGNED_OUT : LOGIN_UNKNOWN;
}

export async function ask(call: Call): Promise<Report> {
  const { home, model, schema } = call;
  const { env } = await prepare(call);
  const args = [
    ...['exec', '--json', '--ephemeral', '--ignore-rules', '--skip-git-repo-check'],
    ...['--sandbox', call.access.kind === 'write' ? 'workspace-write' : 'read-only'],
    ...(model ? ['--model', model] : []),
    ...(schema ? ['--output-schema', await writePrivate(home, 'schema.json', JSON.stringify(schema))] : []),
    '-',
  ];
  return readReport(await call.run(args, env, call.input));
}

function isolation({ access, cwd }: Call): Record<string, unknown> {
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
    sandbox_workspace_write: { exclude_slash_tmp: true, exclude_tmpdir_env_var: true },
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

function readReport(exit: Exit): Report {
  const events = jsonLinesAs(eventSchema, exit.stdout);
  const end = events.at(-1);
  if (end?.type === 'turn.failed') return { exit, fault: end.error };
  if (end?.type !== 'turn.completed') return { exit };
  const text = events.findLast((event) => event.type === 'item.completed')?.item.text;
  return { exit, text, usage: { ...NO_USAGE, ...end.usage } };
}
