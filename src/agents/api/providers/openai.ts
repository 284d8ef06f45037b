import { createOpenAI } from '@ai-sdk/openai';
import type { Connection, Endpoint } from '../connection.js';

const CANNOT_REASON = /gpt-[34]|chat/;

/** OpenAI's own protocol, Responses. */
export function connect({ model, baseURL, apiKey, fetch }: Endpoint): Connection {
  return {
    configure({ effort }) {
      // Unless it is forced, the SDK leaves the effort out for a name that it does not know, such as a gateway's.
      const reasoning = effort && !CANNOT_REASON.test(model) ? { reasoningEffort: effort, forceReasoning: true } : {};
      return {
        model: createOpenAI({ baseURL, apiKey, fetch })(model),
        providerOptions: { openai: { store: false, ...reasoning } },
      };
    },
    takesSchemaWithTools: true,
  };
}
