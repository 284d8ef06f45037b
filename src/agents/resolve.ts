import { GainsayError } from '../core/errors.js';
import type { Agent, AgentSettings, Environment } from './agent.js';
import { commandAgent } from './command.js';
import { findProgram } from './find-program.js';

const CLIS = ['claude', 'codex', 'gemini'];

export function resolveAgent(settings: AgentSettings, env: Environment): Agent {
  const command = /^cmd:(.*\S.*)$/is.exec(settings.spec)?.[1];
  if (command) return commandAgent(command, settings, env);
  throw new GainsayError('unknown-reviewer', `"${settings.spec}" is not a reviewer. Use cmd:COMMAND.`);
}

export function installedClis(env: Environment): string[] {
  return CLIS.filter((name) => findProgram(name, env));
}

export function isCliSpec(spec: string): boolean {
  return /^(claude|codex|gemini)(:\w[\w.:/@[\]-]*)?$/i.test(spec);
}
