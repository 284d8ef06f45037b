import { GainsayError } from '../core/errors.js';
import { acpBackend } from './acp/command.js';
import type { Agent, AgentSettings, Environment } from './agent.js';
import { apiBackend } from './api/api-backend.js';
import { PROVIDERS, type ProviderName } from './api/providers.js';
import { type Backend, callBackend } from './backend.js';
import { cliBackend } from './clis/cli-backend.js';
import { CLI_NAMES, findCli } from './clis/registry.js';
import { commandBackend } from './command.js';
import { findProgram } from './find-program.js';

/** It cannot start with a dash, so a CLI never takes it for a flag. */
const MODEL = /^\w[\w.:/@[\]-]*$/;

/** The agent that a spec names. It starts no process and loads no SDK, and refuses now what could never be called. */
export function resolveAgent(settings: AgentSettings, env: Environment): Agent {
  const chosen = chooseBackend(settings, env);
  const { backend, confined, examine } = chosen;
  const maxBytes = settings.maxBytes ?? chosen.maxBytes;
  return { backend, usesFiles: true, confined, maxBytes, examine, call: (request) => callBackend(chosen, request) };
}

function chooseBackend(settings: AgentSettings, env: Environment): Backend {
  const { kind, rest } = splitSpec(settings.spec);
  if (kind === 'acp') {
    if (rest) return acpBackend(rest, settings, env);
    throw new GainsayError('unknown-reviewer', 'acp: needs a command after the colon, as in "acp:my-agent --acp".');
  }
  if (kind === 'cmd') {
    if (rest) return commandBackend(rest, settings, env);
    throw new GainsayError('unknown-reviewer', 'cmd: needs a command after the colon, as in "cmd:llm -m MODEL".');
  }
  const cli = findCli(kind);
  if (cli) return cliBackend(cli, rest === undefined ? rest : requireModel(kind, rest), settings, env);
  if (Object.hasOwn(PROVIDERS, kind)) return apiBackend(kind as ProviderName, requireModel(kind, rest), settings, env);
  const known = [...CLI_NAMES, ...Object.keys(PROVIDERS).map((name) => `${name}:MODEL`)].join(', ');
  throw new GainsayError(
    'unknown-reviewer',
    `"${settings.spec}" is not a reviewer. Use ${known}, acp:COMMAND or cmd:COMMAND.`,
  );
}

export function installedClis(env: Environment, names: string[] = CLI_NAMES): string[] {
  return names.filter((name) => findProgram(name, env));
}

/** Whether a spec only picks a CLI, and perhaps a model of the service that the user has set it up for. */
export function isCliSpec(spec: string): boolean {
  const { kind, rest } = splitSpec(spec);
  const cli = findCli(kind);
  return cli !== undefined && (rest === undefined || (MODEL.test(rest) && !cli.modelChoosesProvider));
}

function splitSpec(spec: string): { kind: string; rest: string | undefined } {
  const [kind = '', ...rest] = spec.split(':');
  return { kind: kind.trim().toLowerCase(), rest: rest.length > 0 ? rest.join(':').trim() : undefined };
}

function requireModel(kind: string, text: string | undefined): string {
  if (text && MODEL.test(text)) return text;
  const fault = text ? `"${text}" is not the name of a model` : `${kind} needs a model`;
  throw new GainsayError('missing-model', `${fault}. Write ${kind}:MODEL.`);
}
