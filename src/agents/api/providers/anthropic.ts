import { createAnthropic } from '@ai-sdk/anthropic';
import { getModelCapabilities } from '@ai-sdk/anthropic/internal';
import { atMostHigh, type Effort } from '../../agent.js';
import type { Connection, Endpoint, ProviderOptions } from '../connection.js';

/** Claude 3.7 to 4.5 think within a budget of tokens, and earlier models not at all. Later ones take an effort. */
const TAKES_BUDGET = /claude-(?:3-7|[a-z]+-4(?![-.][6-9]))/;
const CANNOT_THINK = /claude-(?:3(?!-7)|v?2|instant)/;
const BUDGETS = { low: 2048, medium: 8192, high: 16_384 };

export function connect({ model, baseURL, apiKey, fetch }: Endpoint): Connection {
  const { isKnownModel } = getModelCapabilities(model);
  return {
    configure: ({ effort, maxOutputTokens }) => ({
      model: createAnthropic({ baseURL, apiKey, fetch })(model),
      providerOptions: effort && !CANNOT_THINK.test(model) ? { anthropic: chooseThinking(model, effort) } : undefined,
      // The API requires a limit, and for a name that it does not know the SDK would send 4,096.
      ...(isKnownModel ? {} : { maxOutputTokens }),
    }),
    takesSchemaWithTools: true,
    cacheMark: { anthropic: { cacheControl: { type: 'ephemeral' } } },
  };
}

function chooseThinking(model: string, effort: Effort): ProviderOptions[string] {
  const thinking = TAKES_BUDGET.test(model)
    ? { thinking: { type: 'enabled', budgetTokens: BUDGETS[atMostHigh(effort)] } }
    : { thinking: { type: 'adaptive' }, effort };
  // The SDK's other way to get JSON is a forced tool call, which the API refuses together with thinking.
  return { ...thinking, structuredOutputMode: 'outputFormat' };
}
