import type { LanguageModel } from 'ai';
import { KIB, MIB } from '../backend.js';

export interface Endpoint {
  baseURL: string;
  /** Empty for a server that needs none. It is never undefined, or the SDK would look in `process.env`. */
  apiKey: string;
}

export interface Provider {
  url: string;
  /** The variable with which the provider's own tools are pointed at another server. */
  urlVariable?: string;
  /** The path that the SDK needs, added to a URL that has none. */
  path: string;
  /** Where the key may be, in order. None for a provider that needs no key. */
  keyVariables: string[];
  maxBytes: number;
  /** Whether it drops what does not fit its context, instead of refusing. */
  truncates?: boolean;
  connect(endpoint: Endpoint, model: string): Promise<LanguageModel>;
}

/** Chat Completions, which is what "OpenAI-compatible" servers speak. OpenAI itself is called through Responses. */
export async function connectCompatible(endpoint: Endpoint, model: string): Promise<LanguageModel> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({
    ...endpoint,
    name: 'compatible',
    includeUsage: true,
    supportsStructuredOutputs: true,
  })(model);
}

export const PROVIDERS = {
  anthropic: {
    url: 'https://api.anthropic.com',
    urlVariable: 'ANTHROPIC_BASE_URL',
    path: '/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    maxBytes: 600 * KIB,
    connect: async (endpoint, model) => (await import('@ai-sdk/anthropic')).createAnthropic(endpoint)(model),
  },
  openai: {
    url: 'https://api.openai.com',
    urlVariable: 'OPENAI_BASE_URL',
    path: '/v1',
    keyVariables: ['OPENAI_API_KEY'],
    maxBytes: 800 * KIB,
    connect: async (endpoint, model) => (await import('@ai-sdk/openai')).createOpenAI(endpoint)(model),
  },
  google: {
    url: 'https://generativelanguage.googleapis.com',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    path: '/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    maxBytes: 3 * MIB,
    connect: async (endpoint, model) => (await import('@ai-sdk/google')).createGoogleGenerativeAI(endpoint)(model),
  },
  openrouter: {
    url: 'https://openrouter.ai/api/v1',
    path: '/api/v1',
    keyVariables: ['OPENROUTER_API_KEY'],
    maxBytes: 600 * KIB,
    connect: connectCompatible,
  },
  ollama: {
    url: 'http://127.0.0.1:11434',
    urlVariable: 'OLLAMA_HOST',
    path: '/v1',
    keyVariables: [],
    maxBytes: 100 * KIB,
    truncates: true,
    connect: connectCompatible,
  },
} satisfies Record<string, Provider>;
export type ProviderName = keyof typeof PROVIDERS;
