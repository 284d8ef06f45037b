import { maskCredentials } from '../credentials/mask.js';
import type { Agent } from './agent.js';

/** The agent, with credentials masked in all that it is sent and in all that it replies. */
export function withMasking(agent: Agent): Agent {
  return {
    ...agent,
    async call(request) {
      const [prompt, packet] = [maskCredentials(request.prompt), maskCredentials(request.packet)];
      const result = await agent.call({ ...request, prompt, packet });
      return result.ok ? { ...result, text: maskCredentials(result.text) } : result;
    },
  };
}
