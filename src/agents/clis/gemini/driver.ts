import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import * as z from 'zod';
import { chooseGeminiThinking, type Effort, type Environment, type Login } from '../../agent.js';
import { childEnvironment } from '../../child-environment.js';
import { hasNoNetwork } from '../../diagnosis.js';
import { lastLines } from '../../error-text.js';
import { parseJson } from '../../json-output.js';
import type { Exit } from '../../process-group.js';
import { type CliCall, type CliReply, SIGNED_OUT } from '../driver.js';
import { linkFiles, parseJsonWithComments, readDotEnv, readSettings, writePrivate } from '../files.js';
import { escapeFileMentions } from './mentions.js';

/** The keys are safe to pass: Gemini CLI uses one only if the chosen way of signing in asks for it. */
const VARIABLES = [
  ...['GEMINI_API_KEY', 'GEMINI_API_KEY_AUTH_MECHANISM', 'GEMINI_CLI_CUSTOM_HEADERS', 'GEMINI_FORCE_*'],
  ...['GOOGLE_API_KEY', 'GOOGLE_APPLICATION_CREDENTIALS', 'GOOGLE_CLOUD_*', 'GOOGLE_GENAI_*', 'CLOUDSDK_CONFIG'],
  ...['GOOGLE_GEMINI_BASE_URL', 'GOOGLE_VERTEX_BASE_URL', 'GEMINI_CLI_USE_COMPUTE_ADC'],
];
/** The second form is for a rate limit. */
const RETRY_IN_LOG = /^Attempt \d+ failed(?: with status (\d+)|: .*\. Retrying after)/gm;
const SIGNED_OUT_EXIT_CODE = 41;
const STOPPED_EXIT_CODE = 143;
const LOGIN_FILES = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json'];

const PERSONAL_LOGIN: Login = {
  signedIn: false,
  how: 'signed in with a personal Google account, which Gemini CLI no longer serves',
};
const FREE_KEY_CAUTION =
  'A free key has no quota for a pro model. If yours is free, turn on billing or use gemini:flash.';

const settingsSchema = z.object({
  model: z.object({ name: z.string().optional() }).optional(),
  security: z.object({ auth: z.looseObject({ selectedType: z.string().optional() }).optional() }).optional(),
});

const READ_TOOLS = ['read_file', 'list_directory', 'glob', 'grep_search'];
/** The shell is never among them, because nothing would confine it. */
const TOOLS = { none: [], read: READ_TOOLS, write: [...READ_TOOLS, 'write_file', 'replace'] };

interface UserSettings {
  settings: z.infer<typeof settingsSchema>;
  /** The shell's variables over those of the user's `.env`. */
  all: Environment;
  auth: { selectedType?: string | undefined };
}

async function readUserSettings({ settingsFolder: folder, env }: CliCall): Promise<UserSettings> {
  const settings = await readSettings(join(folder, 'settings.json'), parseJsonWithComments, settingsSchema);
  const dotEnv = existsSync(join(folder, '.env')) ? join(folder, '.env') : join(dirname(folder), '.env');
  const all = { ...(await readDotEnv(dotEnv)), ...env };
  const auth = { selectedType: impliedSignIn(all), ...settings.security?.auth };
  return { settings, all, auth };
}

/** Gemini CLI has no command that reports its login, so this reads its settings and files. */
export async function checkLogin(call: CliCall): Promise<Login> {
  const { settings, all, auth } = await readUserSettings(call);
  const way = auth.selectedType;
  if (way === 'gemini-api-key' && all.GEMINI_API_KEY) {
    const usesPro = /pro/.test(chooseModel(call, { settings, all }));
    return { signedIn: true, how: 'has a key in GEMINI_API_KEY', caution: usesPro ? FREE_KEY_CAUTION : undefined };
  }
  if (way === 'oauth-personal') {
    // A Code Assist licence comes with a Google Cloud project, so a login without one is a personal account's.
    if (!all.GOOGLE_CLOUD_PROJECT && !all.GOOGLE_CLOUD_PROJECT_ID) return PERSONAL_LOGIN;
    if (existsSync(join(call.settingsFolder, 'oauth_creds.json'))) return { signedIn: true, how: 'signed in' };
  }
  if (!way && !usesGoogleCloud(all)) return SIGNED_OUT;
  return { signedIn: null, how: 'no key or login file was found, but one may be in a keychain or with Google Cloud' };
}

export async function ask(call: CliCall): Promise<CliReply> {
  const { settings, all, auth } = await readUserSettings(call);
  const model = chooseModel(call, { settings, all });
  const modelConfigs = call.effort && overrideThinking(model, call.effort);
  const ours = join(call.home, '.gemini');
  await mkdir(ours);
  await linkFiles(call.settingsFolder, ours, LOGIN_FILES);
  await writePrivate(
    ours,
    'settings.json',
    JSON.stringify({ security: { auth }, modelConfigs, ...isolationSettings(call) }),
  );
  const env = {
    ...childEnvironment(all, [...VARIABLES, ...call.passVariables]),
    GEMINI_CLI_HOME: call.home,
    GEMINI_SYSTEM_MD: await writePrivate(call.home, 'system.md', call.prompt),
    GEMINI_CLI_NO_RELAUNCH: 'true',
    // Otherwise it gives a request up after one silent minute.
    GEMINI_API_HEADERS_TIMEOUT_MS: String(call.timeoutMs),
    NO_BROWSER: 'true',
  };
  const args = [
    ...['--output-format', 'json', '--skip-trust', '--extensions', 'none', '--allowed-mcp-server-names', 'none'],
    ...['--model', model],
    ...['--policy', await writePrivate(call.home, 'policy.toml', policy(TOOLS[call.access.kind]))],
  ];
  return readOutput(await call.run(args, env, { input: escapeFileMentions(call.input, call.cwd) }));
}

/** With no model named, every call would first ask a second model which to use. */
function chooseModel({ model }: CliCall, { settings, all }: Omit<UserSettings, 'auth'>): string {
  return model || all.GEMINI_MODEL || settings.model?.name || 'pro';
}

/** Gemini CLI has no flag for effort, and by itself thinks at its highest level. */
function overrideThinking(model: string, effort: Effort): Record<string, unknown> {
  const modelConfig = { generateContentConfig: { thinkingConfig: chooseGeminiThinking(model, effort) } };
  return { customOverrides: [{ match: { overrideScope: 'core' }, modelConfig }] };
}

/** Gemini CLI works this out by itself, except for a key with a base URL. */
function impliedSignIn(env: Environment): string | undefined {
  return env.GEMINI_API_KEY && !usesGoogleCloud(env) ? 'gemini-api-key' : undefined;
}

function usesGoogleCloud(env: Environment): boolean {
  return env.GOOGLE_GENAI_USE_GCA === 'true' || env.GOOGLE_GENAI_USE_VERTEXAI === 'true';
}

function isolationSettings({ env }: CliCall): Record<string, unknown> {
  return {
    general: {
      enableAutoUpdate: false,
      enableAutoUpdateNotification: false,
      ...(hasNoNetwork(env) && { maxAttempts: 1 }),
    },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    context: { includeDirectoryTree: false, fileFiltering: { enableRecursiveFileSearch: false } },
    advanced: { ignoreLocalEnv: true },
    skills: { enabled: false },
    hooksConfig: { enabled: false },
    experimental: { enableAgents: false },
  };
}

/** No approval mode is read-only when headless: the model can leave plan mode, which approves everything. */
function policy(tools: string[]): string {
  const allow = tools.map((toolName) => ({ toolName, decision: 'allow', priority: 950 }));
  return stringify({ rule: [{ toolName: '*', decision: 'deny', priority: 900 }, ...allow] });
}

const tokensSchema = z.object({ prompt: z.number(), candidates: z.number(), thoughts: z.number().default(0) });
const outputSchema = z.object({
  response: z.string().optional(),
  error: z.object({ message: z.string(), code: z.unknown().optional() }).optional(),
  stats: z.object({ models: z.record(z.string(), z.object({ tokens: tokensSchema })) }).optional(),
});

function readOutput(exit: Exit): CliReply {
  // On failure the object is on standard error, after the stack traces.
  const output = lastObject(exit.stdout) ?? lastObject(exit.stderr);
  const tokens = Object.values(output?.stats?.models ?? {}).map((model) => model.tokens);
  const sum = (counts: number[]): number | null => (counts.length ? counts.reduce((a, b) => a + b) : null);
  const usage = {
    input_tokens: sum(tokens.map(({ prompt }) => prompt)),
    output_tokens: sum(tokens.map(({ candidates, thoughts }) => candidates + thoughts)),
    cost_usd: null,
  };
  if (exit.code === SIGNED_OUT_EXIT_CODE) {
    return { exit, fault: { message: output?.error?.message ?? lastLines(exit.stderr), status: 401 } };
  }
  // If it was stopped while it was retrying a request, only its log says why.
  const wasStopped = !output || output.error?.code === STOPPED_EXIT_CODE;
  const retry = wasStopped ? [...exit.stderr.matchAll(RETRY_IN_LOG)].at(-1) : undefined;
  if (retry) return { exit, fault: { message: retry[0], status: Number(retry[1] ?? 429) } };
  if (!output?.error) return { exit, usage, text: output?.response };
  return { exit, usage, fault: { message: output.error.message, status: readStatus(output.error.code, exit) } };
}

/** The code is an HTTP status, or else the CLI's own exit code. A 404 shows only in the stack trace. */
function readStatus(code: unknown, exit: Exit): number | undefined {
  if (typeof code === 'number' && code >= 400) return code;
  return exit.stderr.includes('ModelNotFoundError') ? 404 : undefined;
}

/** The output is indented, so only its outer braces start a line. */
function lastObject(text: string): z.infer<typeof outputSchema> | undefined {
  const start = text.lastIndexOf('\n{') + 1;
  const end = text.indexOf('\n}', start);
  return parseJson(outputSchema, end < 0 ? text.slice(start) : text.slice(start, end + 2));
}
