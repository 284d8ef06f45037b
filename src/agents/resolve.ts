import { GainsayError } from '../core/errors.js';
import type { Agent, AgentSettings, Environment } from './agent.js';
import { apiAgent } from './api/api-agent.js';
import { PROVIDERS } from './api/providers.js';
import { CLIS, type CliName, cliAgent } from './clis/cli-agent.js';
import { commandAgent } from './command.js';
import { findProgram } from './find-program.js';

/** It cannot start with a dash, so a CLI never takes it for a flag. */
const MODEL = /^\w[\w.:/@[\]-]*$/;

/** The agent that a spec names. It starts no process and loads no SDK, and refuses now what could never be called. */
export function resolveAgent(settings: AgentSettings, env: Environment): Agent {
  const { kind, rest } = splitSpec(settings.spec);
  if (kind === 'cmd') {
    if (rest) return commandAgent(rest, settings, env);
    throw new GainsayError('unknown-reviewer', 'cmd: needs a command after the colon, as in "cmd:llm -m MODEL".');
  }
  if (hasKey(CLIS, kind)) return cliAgent(kind, rest === undefined ? rest : modelName(kind, rest), settings, env);
  if (hasKey(PROVIDERS, kind)) return apiAgent(kind, modelName(kind, rest), settings, env);
  const known = [...Object.keys(CLIS), ...Object.keys(PROVIDERS).map((name) => `${name}:MODEL`)].join(', ');
  throw new GainsayError('unknown-reviewer', `"${settings.spec}" is not a reviewer. Use ${known} or cmd:COMMAND.`);
}

export function installedClis(env: Environment): CliName[] {
  return (Object.keys(CLIS) as CliName[]).filter((name) => findProgram(name, env));
}

export function isCliSpec(spec: string): boolean {
  const { kind, rest } = splitSpec(spec);
  return hasKey(CLIS, kind) && (rest === undefined || MODEL.test(rest));
}

function splitSpec(spec: string): { kind: string; rest: string | undefined } {
  const [kind = '', ...rest] = spec.split(':');
  return { kind: kind.trim().toLowerCase(), rest: rest.length > 0 ? rest.join(':').trim() : undefined };
}

function modelName(kind: string, text: string | undefined): string {
  if (text && MODEL.test(text)) return text;
  const fault = text ? `"${text}" is not the name of a model` : `${kind} needs a model`;
  throw new GainsayError('missing-model', `${fault}. Write ${kind}:MODEL.`);
}

function hasKey<T extends object>(table: T, key: string): key is string & keyof T {
  return Object.hasOwn(table, key);
}
