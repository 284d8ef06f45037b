import { join } from 'node:path';
import * as z from 'zod';
import { gitBytes } from '../../../git/git.js';
import { DEFAULT_EFFORT, type Environment, type Login } from '../../agent.js';
import { childEnvironment } from '../../child-environment.js';
import type { CliCall, CliReply } from '../driver.js';
import { anyValue, linkFiles, parseJsonWithComments, readSettings, writePrivate } from '../files.js';

const VARIABLES = [
  ...['COPILOT_GITHUB_TOKEN', 'COPILOT_MODEL', 'COPILOT_PROVIDER_*', 'COPILOT_PROVIDERS_CONFIG', 'COPILOT_OFFLINE'],
  ...['COPILOT_CACHE_HOME', 'COPILOT_GH_HOST', 'COPILOT_PROXY_KERBEROS_SPN', 'GH_HOST', 'GH_CONFIG_DIR'],
];
/** These would silently win over the login, and are usually meant for something else. */
const SHELL_TOKENS = ['GH_TOKEN', 'GITHUB_TOKEN'];
/** The same file lists trusted folders and installed plug-ins, so it cannot be linked. */
const LOGIN_FIELD = /logged_?in|token/i;

const settingsSchema = z.object({
  ...{ model: anyValue, effortLevel: anyValue, contextTier: anyValue, autoTier: anyValue },
  ...{ proxyUrl: anyValue, proxyKerberosServicePrincipal: anyValue, storeTokenPlaintext: anyValue },
});

/**
 * The shell is never among them, because nothing would confine it. Nor are its tools for searching, which look outside
 * the folder without asking. An empty list would mean every tool.
 */
const TOOLS = { none: ['none'], read: ['view'], write: ['view', 'create', 'edit', 'apply_patch'] };

async function readLogin({ settingsFolder }: CliCall): Promise<Record<string, unknown>> {
  const state = await readSettings(join(settingsFolder, 'config.json'), parseJsonWithComments, z.looseObject({}));
  return Object.fromEntries(Object.entries(state).filter(([name]) => LOGIN_FIELD.test(name)));
}

function isSignedIn({ loggedInUsers }: Record<string, unknown>): boolean {
  return Array.isArray(loggedInUsers) && loggedInUsers.length > 0;
}

export async function checkLogin(call: CliCall): Promise<Login> {
  if (call.env.COPILOT_PROVIDER_BASE_URL) return { signedIn: true, how: 'uses a provider of your own' };
  if (isSignedIn(await readLogin(call))) return { signedIn: true, how: 'signed in' };
  const variable = ['COPILOT_GITHUB_TOKEN', ...SHELL_TOKENS].find((name) => call.env[name]);
  if (variable) return { signedIn: true, how: `has a token in ${variable}` };
  return { signedIn: null, how: "no login was found, but it may use the GitHub CLI's" };
}

export async function ask(call: CliCall): Promise<CliReply> {
  const file = join(call.settingsFolder, 'settings.json');
  const settings = await readSettings(file, parseJsonWithComments, settingsSchema);
  await linkFiles(call.settingsFolder, call.home, ['providers.json']);
  const reply = await run(call, { ...settings, effortLevel: call.effort ?? settings.effortLevel ?? DEFAULT_EFFORT });
  // It opens no session for a model that takes no effort, so nothing has been sent or edited.
  const isEffortRefused = !call.effort && /does not support reasoning effort/i.test(reply.fault?.message ?? '');
  return isEffortRefused ? run(call, { ...settings, effortLevel: undefined }) : reply;
}

async function run(call: CliCall, settings: object): Promise<CliReply> {
  const { startOutside, takeTurn } = await import('../../acp/session.js');
  const { access, cwd, model, effort } = call;
  const env = await prepare(call, settings);
  const args = [
    ...['--acp', '--no-custom-instructions', '--disable-builtin-mcps', '--no-ask-user', '--disallow-temp-dir'],
    ...['--no-auto-update', '--no-remote-export', `--available-tools=${TOOLS[access.kind].join(',')}`],
    ...(model ? ['--model', model] : []),
    ...(effort ? ['--reasoning-effort', effort] : []),
  ];
  // It has no way to replace its system prompt.
  const message = `${call.prompt}\n\n${call.input}`;
  // As a server it trusts its working folder, and loads instructions and runs hooks from there whatever its settings say.
  const turn = startOutside({ message, cwd, access, effort, readChunks }, call.empty);
  // It also looks upwards, as far as the root of a repository.
  gitBytes({ cwd: turn.cwd, env }, ['init', '--template=']);
  return takeTurn(turn, (input) => call.run(args, env, { input, cwd: turn.cwd }));
}

/** Copilot ends a failed turn like any other. Its notices and errors each come as one chunk of the reply. */
function readChunks(chunks: string[]): Pick<CliReply, 'text' | 'fault'> {
  const error = /^Error: (.+)/s.exec(chunks.at(-1) ?? '')?.[1];
  if (error) return { fault: { message: error } };
  const lastTry = chunks.slice(chunks.findLastIndex((chunk) => /^Info: .*Retrying/.test(chunk)) + 1);
  const start = lastTry.findIndex((chunk) => !/^(?:Info|Warning): /.test(chunk));
  return { text: start < 0 ? '' : lastTry.slice(start).join('') };
}

/** A new folder of settings has none of the user's instructions, hooks or servers. */
async function prepare(call: CliCall, settings: object): Promise<Environment> {
  const { home } = call;
  const login = await readLogin(call);
  await writePrivate(home, 'config.json', JSON.stringify(login));
  await writePrivate(home, 'settings.json', JSON.stringify({ ...settings, disableAllHooks: true, memory: false }));
  const names = [...VARIABLES, ...(isSignedIn(login) ? [] : SHELL_TOKENS), ...call.passVariables];
  return { ...childEnvironment(call.env, names), COPILOT_HOME: home };
}
