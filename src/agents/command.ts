import { NO_USAGE } from '../core/review.js';
import type { Agent, AgentRequest, AgentSettings, Environment } from './agent.js';
import { type Attempt, callWithin, MAX_REPLY_BYTES, MIB, REPLY_TOO_LARGE } from './attempts.js';
import { childEnvironment } from './child-environment.js';
import { lastWords, secretsIn } from './error-text.js';
import { runInGroup } from './process-group.js';

/** Any program as a model. It is never retried: Gainsay cannot tell which of its faults pass, or what a run costs. */
export function commandAgent(command: string, settings: AgentSettings, env: Environment): Agent {
  const passed = settings.passVariables ?? [];

  async function attempt({ prompt, packet, access, scratch }: AgentRequest, stop: AbortSignal): Promise<Attempt> {
    const exit = await runInGroup(
      {
        file: command,
        args: [],
        shell: true,
        cwd: access.kind === 'none' ? scratch : access.folder,
        env: childEnvironment(env, passed),
        input: `${prompt}\n\n${packet}`,
        maxOutputBytes: MAX_REPLY_BYTES,
      },
      stop,
    );
    if (exit.overflowed) return REPLY_TOO_LARGE;
    if (exit.code === 0) return { ok: true, text: exit.stdout, cutOff: false, usage: NO_USAGE };
    const words = lastWords(exit.stderr);
    return {
      ok: false,
      cause: `the command ${exit.how}${words && `: ${words}`}`,
      cure: exit.code === 127 ? 'It runs in a temporary folder, so name a script by its absolute path' : undefined,
      output: exit.stdout + exit.stderr,
    };
  }

  return {
    backend: 'cmd',
    usesFiles: true,
    maxBytes: settings.maxBytes ?? 16 * MIB,
    call: (request) => callWithin(request, secretsIn(env, passed), (stop) => attempt(request, stop)),
    examine: async () => ({ signedIn: null, how: 'a command, which is not tried' }),
  };
}
