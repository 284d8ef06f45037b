import { type AgentRequest, type AgentSettings, DEFAULT_EFFORT, type Environment } from '../agent.js';
import { type Backend, type BackendResult, type Deadline, KIB, userMessage } from '../backend.js';
import { childEnvironment } from '../child-environment.js';
import { MAX_OUTPUT_BYTES, readCliReply } from '../clis/cli-backend.js';
import { secretsIn } from '../error-text.js';
import { runInGroup } from '../process-group.js';

const SPEAKER = { name: 'the agent', signIn: 'Sign in to that agent, or pass its key on with "env"' };

/**
 * Any agent that speaks the Agent Client Protocol, with all its own settings. The protocol cannot stop it from acting
 * without asking, so it is not confined. Like any command, it is never retried.
 */
export function acpBackend(command: string, settings: AgentSettings, env: Environment): Backend {
  const { passVariables = [], effort = DEFAULT_EFFORT } = settings;
  const program = { file: command, args: [], shell: true, env: childEnvironment(env, passVariables) };

  async function ask(request: AgentRequest, { stop }: Deadline): Promise<BackendResult> {
    const { takeTurn } = await import('./session.js');
    const { prompt, access, scratch } = request;
    const cwd = access.kind === 'none' ? scratch : access.folder;
    const reply = await takeTurn({ message: `${prompt}\n\n${userMessage(request)}`, cwd, access, effort }, (input) =>
      runInGroup({ ...program, cwd, input, maxOutputBytes: MAX_OUTPUT_BYTES }, stop),
    );
    return readCliReply(reply, SPEAKER, env);
  }

  return {
    backend: 'acp',
    confined: false,
    maxBytes: 600 * KIB,
    secrets: secretsIn(env, passVariables),
    ask,
    examine: async () => ({ signedIn: null, how: 'a command, which is not tried' }),
  };
}
