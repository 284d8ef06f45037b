import { NO_USAGE } from '../core/review.js';
import { type AgentRequest, type AgentSettings, DEFAULT_EFFORT, type Environment } from './agent.js';
import { type Backend, type BackendResult, type Deadline, MAX_REPLY_BYTES, MIB, REPLY_TOO_LARGE } from './backend.js';
import { childEnvironment } from './child-environment.js';
import { lastLines, secretsIn } from './error-text.js';
import { runInGroup } from './process-group.js';

/** Any program as a model. It is never retried: Gainsay cannot tell which of its faults are temporary, or what a run costs. */
export function commandBackend(command: string, settings: AgentSettings, env: Environment): Backend {
  const childEnv = {
    ...childEnvironment(env, settings.passVariables ?? []),
    GAINSAY_EFFORT: settings.effort ?? DEFAULT_EFFORT,
  };
  const program = { file: command, args: [], shell: true, env: childEnv, maxOutputBytes: MAX_REPLY_BYTES };

  async function ask({ prompt, packet, access, scratch }: AgentRequest, { stop }: Deadline): Promise<BackendResult> {
    const cwd = access.kind === 'none' ? scratch : access.folder;
    const exit = await runInGroup({ ...program, cwd, input: `${prompt}\n\n${packet}` }, stop);
    if (exit.overflowed) return REPLY_TOO_LARGE;
    if (exit.code === 0) return { ok: true, text: exit.stdout, cutOff: false, usage: NO_USAGE };
    const words = lastLines(exit.stderr);
    return {
      ok: false,
      cause: `the command ${exit.how}${words && `: ${words}`}`,
      cure: exit.code === 127 ? 'It runs in a temporary folder, so name a script by its absolute path' : undefined,
      output: exit.stdout + exit.stderr,
    };
  }

  return {
    backend: 'cmd',
    confined: false,
    maxBytes: 16 * MIB,
    secrets: secretsIn(env, settings.passVariables),
    ask,
    examine: async () => ({ signedIn: null, how: 'a command, which is not tried' }),
  };
}
