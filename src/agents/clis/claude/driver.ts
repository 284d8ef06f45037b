import { join } from 'node:path';
import * as z from 'zod';
import { DEFAULT_EFFORT, type Environment, type Login } from '../../agent.js';
import { childEnvironment } from '../../child-environment.js';
import { parseJson, parseJsonLines } from '../../json-output.js';
import type { Exit } from '../../process-group.js';
import { type CliCall, type CliReply, LOGIN_UNKNOWN, SIGNED_OUT } from '../driver.js';
import { anyValue, parseJsonWithComments, readSettings, writePrivate } from '../files.js';

/** These choose a model, a provider or a login. `ANTHROPIC_API_KEY` is not among them: see `needsShellKey`. */
const VARIABLES = [
  ...['CLAUDE_CONFIG_DIR', 'CLAUDE_CODE_OAUTH_TOKEN', 'CLAUDE_CODE_GIT_BASH_PATH', 'CLAUDE_CODE_CLIENT_*'],
  ...['ANTHROPIC_BASE_URL', 'ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_CUSTOM_HEADERS', 'ANTHROPIC_BETAS', 'API_TIMEOUT_MS'],
  ...['ANTHROPIC_MODEL', 'ANTHROPIC_DEFAULT_*', 'CLAUDE_CODE_MAX_OUTPUT_TOKENS', 'CLAUDE_CODE_EFFORT_LEVEL'],
  ...['CLAUDE_CODE_DISABLE_*', 'DISABLE_TELEMETRY', 'DISABLE_ERROR_REPORTING', 'DO_NOT_TRACK'],
];

/** A cloud's credentials are passed on only when its switch is set. */
const CLOUD_VARIABLES = {
  CLAUDE_CODE_USE_BEDROCK: ['AWS_*', 'ANTHROPIC_BEDROCK_*', 'CLAUDE_CODE_SKIP_BEDROCK_AUTH'],
  CLAUDE_CODE_USE_FOUNDRY: ['AZURE_*', 'ANTHROPIC_FOUNDRY_*', 'CLAUDE_CODE_SKIP_FOUNDRY_AUTH'],
  CLAUDE_CODE_USE_VERTEX: [
    ...['ANTHROPIC_VERTEX_*', 'CLAUDE_CODE_SKIP_VERTEX_AUTH', 'CLOUD_ML_REGION', 'VERTEX_REGION_*', 'CLOUDSDK_*'],
    ...['GOOGLE_APPLICATION_CREDENTIALS', 'GOOGLE_CLOUD_PROJECT', 'GCLOUD_PROJECT'],
  ],
};

/** Each would end a silent request after a few minutes, whatever the deadline. */
const TIMEOUT_VARIABLES = [
  ...['API_TIMEOUT_MS', 'CLAUDE_CODE_CONNECT_TIMEOUT_MS', 'CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS'],
  ...['CLAUDE_STREAM_IDLE_TIMEOUT_MS', 'CLAUDE_BYTE_STREAM_IDLE_TIMEOUT_MS'],
];

const settingsSchema = z.object({
  env: z.record(z.string(), z.coerce.string()).default({}),
  ...{ model: anyValue, modelOverrides: anyValue, effortLevel: anyValue },
  ...{ apiKeyHelper: anyValue, awsAuthRefresh: anyValue, awsCredentialExport: anyValue, gcpAuthRefresh: anyValue },
});

/** The shell is never among them, because nothing would confine it. */
const TOOLS = { none: '', read: 'Read,Grep,Glob', write: 'Read,Grep,Glob,Edit,Write' };

async function prepare(call: CliCall): Promise<{ env: Environment; settings: Record<string, unknown> }> {
  const file = join(call.settingsFolder, 'settings.json');
  const { env: saved, ...settings } = await readSettings(file, parseJsonWithComments, settingsSchema);
  const env = environmentFor(call, saved);
  if (!settings.apiKeyHelper && (await needsShellKey(call, env))) env.ANTHROPIC_API_KEY = call.env.ANTHROPIC_API_KEY;
  return { env, settings };
}

export async function checkLogin(call: CliCall): Promise<Login> {
  const { env, settings } = await prepare(call);
  if (settings.apiKeyHelper) return { signedIn: true, how: 'takes its key from apiKeyHelper' };
  const signedIn = await isLoggedIn(call, env);
  if (signedIn === undefined) return LOGIN_UNKNOWN;
  if (!signedIn) return SIGNED_OUT;
  return { signedIn, how: env.ANTHROPIC_API_KEY ? 'has a key in ANTHROPIC_API_KEY' : 'signed in' };
}

export async function ask(call: CliCall): Promise<CliReply> {
  const { access, home, model, schema } = call;
  const { env, settings } = await prepare(call);
  // This variable wins over every other way to set the effort.
  env.CLAUDE_CODE_EFFORT_LEVEL =
    call.effort ?? env.CLAUDE_CODE_EFFORT_LEVEL ?? (settings.effortLevel ? undefined : DEFAULT_EFFORT);
  const args = [
    ...['--print', '--output-format', 'stream-json', '--verbose', '--no-session-persistence'],
    // `--bare` would be shorter, but it ignores the login.
    ...['--safe-mode', '--restricted', '--setting-sources', '', '--strict-mcp-config', '--disable-slash-commands'],
    ...['--settings', await writePrivate(home, 'settings.json', JSON.stringify(settings))],
    ...['--system-prompt-file', await writePrivate(home, 'system.md', call.prompt)],
    ...['--tools', TOOLS[access.kind], '--permission-mode', access.kind === 'write' ? 'acceptEdits' : 'dontAsk'],
    ...(model ? ['--model', model] : []),
    // Claude Code refuses a schema that names the 2020-12 draft.
    ...(schema ? ['--json-schema', JSON.stringify({ ...schema, $schema: undefined })] : []),
  ];
  return readOutput(await call.run(args, env, { input: call.input, stopAtLine: watchForHopelessRetry() }));
}

function environmentFor(call: CliCall, saved: Environment): Environment {
  const all = { ...call.env, ...saved };
  const cloud = Object.entries(CLOUD_VARIABLES).flatMap(([name, others]) => (all[name] ? [name, ...others] : []));
  const savedKey = saved.ANTHROPIC_API_KEY ? ['ANTHROPIC_API_KEY'] : [];
  return {
    ...Object.fromEntries(TIMEOUT_VARIABLES.map((name) => [name, String(call.timeoutMs)])),
    API_FORCE_IDLE_TIMEOUT: '0',
    ...childEnvironment(all, [...VARIABLES, ...cloud, ...savedKey, ...call.passVariables]),
    // Without this, `@/any/path` in the packet sends that file, even with no tools.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}

/**
 * A key in the shell silently wins over the login and bills another account, so it is a last resort. The exception is
 * somebody else's gateway, which must never be sent the login in place of the key that was meant for it.
 */
async function needsShellKey(call: CliCall, env: Environment): Promise<boolean> {
  if (!call.env.ANTHROPIC_API_KEY || env.ANTHROPIC_API_KEY) return false;
  const host = env.ANTHROPIC_BASE_URL && URL.parse(env.ANTHROPIC_BASE_URL)?.hostname;
  if (host && !['api.anthropic.com', 'localhost', '127.0.0.1', '[::1]'].includes(host)) return true;
  return (await isLoggedIn(call, env)) === false;
}

async function isLoggedIn(call: CliCall, env: Environment): Promise<boolean | undefined> {
  const status = await call.run(['--setting-sources', '', 'auth', 'status'], env);
  return parseJson(z.object({ loggedIn: z.boolean() }), status.stdout)?.loggedIn;
}

const count = z.number().default(0);
const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string().optional(),
  is_error: z.boolean().optional(),
  api_error_status: z.number().nullish(),
  stop_reason: z.string().nullish(),
  result: z.string().optional(),
  errors: z.array(z.string()).optional(),
  structured_output: z.unknown().optional(),
  total_cost_usd: z.number().nullish(),
  usage: z
    .object({
      ...{ input_tokens: count, cache_creation_input_tokens: count, cache_read_input_tokens: count },
      output_tokens: count,
    })
    .optional(),
});

const retrySchema = z.object({
  subtype: z.literal('api_retry'),
  attempt: z.number(),
  error_status: z.number().nullish(),
  error: z.string().default('unknown'),
});

/**
 * Claude Code would retry a refused login, or a server that it has never reached, for minutes. Its first retry may
 * refresh the login.
 */
function watchForHopelessRetry(): (line: string) => boolean {
  let hasAnswered = false;
  return (line) => {
    hasAnswered ||= line.startsWith('{"type":"assistant"');
    const retry = line.includes('"api_retry"') ? parseJson(retrySchema, line) : undefined;
    if (!retry || retry.attempt === 1) return false;
    return retry.error_status ? [401, 403].includes(retry.error_status) : !hasAnswered;
  };
}

function readOutput(exit: Exit): CliReply {
  const result = parseJsonLines(resultSchema, exit.stdout).at(-1);
  if (!result) {
    // It was stopped, and the last event says whether it was retrying a request at the time.
    const retry = parseJson(retrySchema, exit.stdout.trimEnd().split('\n').at(-1) ?? '');
    return {
      exit,
      fault: retry && { message: retry.error_status ? retry.error : 'connection error', status: retry.error_status },
    };
  }
  const { usage: used, structured_output: structured } = result;
  const usage = {
    input_tokens: used ? used.input_tokens + used.cache_creation_input_tokens + used.cache_read_input_tokens : null,
    output_tokens: used?.output_tokens ?? null,
    cost_usd: result.total_cost_usd ?? null,
  };
  if (result.stop_reason === 'refusal') return { exit, usage, fault: { message: result.result ?? '', refused: true } };
  // An API error has the subtype `success` too, so only `is_error` tells.
  if (result.is_error) {
    const message = result.result || result.errors?.join(' ') || `claude ended with ${result.subtype}`;
    return { exit, usage, fault: { message, status: result.api_error_status } };
  }
  const text = structured ? JSON.stringify(structured) : result.result;
  return { exit, usage, text, cutOff: result.stop_reason === 'max_tokens' };
}
