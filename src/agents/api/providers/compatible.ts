import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { Connection, Endpoint } from '../connection.js';

/** Chat Completions, which is what "OpenAI-compatible" servers speak. */
export function connect({ model, baseURL, apiKey, fetch }: Endpoint): Connection {
  const settings = { name: 'compatible', baseURL, apiKey, fetch, includeUsage: true, supportsStructuredOutputs: true };
  return {
    configure: ({ effort }) => ({
      model: createOpenAICompatible(settings)(model),
      providerOptions: effort ? { compatible: { reasoningEffort: effort } } : undefined,
    }),
    takesSchemaWithTools: false,
  };
}
