import { createOpenRouter } from '@openrouter/ai-sdk-provider';
import type { Connection, Endpoint } from '../connection.js';

/** OpenRouter's own package sends a model's signed reasoning back with each tool result, as Claude and Gemini require. */
export function connect({ model, baseURL, apiKey, fetch }: Endpoint): Connection {
  const provider = createOpenRouter({ baseURL, apiKey, fetch, compatibility: 'strict' });
  return {
    configure: ({ effort }) => ({
      model: provider.chat(model, effort ? { reasoning: { effort: effort === 'max' ? 'xhigh' : effort } } : {}),
    }),
    takesSchemaWithTools: false,
    ...(model.startsWith('anthropic/') && { cacheMark: { openrouter: { cacheControl: { type: 'ephemeral' } } } }),
  };
}
