import { createGoogleGenerativeAI } from '@ai-sdk/google';
import { chooseGeminiThinking } from '../../agent.js';
import type { Connection, Endpoint } from '../connection.js';

export function connect({ model, baseURL, apiKey, fetch }: Endpoint): Connection {
  return {
    configure: ({ effort }) => ({
      model: createGoogleGenerativeAI({ baseURL, apiKey, fetch })(model),
      providerOptions: effort ? { google: { thinkingConfig: chooseGeminiThinking(model, effort) } } : undefined,
    }),
    takesSchemaWithTools: !/gemini-[12]\./.test(model),
  };
}
