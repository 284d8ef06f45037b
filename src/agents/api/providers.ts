import { KIB, MIB } from '../backend.js';
import type { Connection, Endpoint } from './connection.js';

export interface Provider {
  url: string;
  /** The variable with which the provider's own tools are pointed at another server. */
  urlVariable?: string;
  /** The path that the SDK needs, added to a URL that has none. */
  path: string;
  /** Where the key may be, in order. None for a provider that needs no key. */
  keyVariables: string[];
  maxBytes: number;
  /** Whether it can drop what does not fit its context, so that its count of tokens must be checked. */
  truncates?: boolean;
  load(): Promise<{ connect(endpoint: Endpoint): Connection }>;
}

export const PROVIDERS = {
  anthropic: {
    url: 'https://api.anthropic.com',
    urlVariable: 'ANTHROPIC_BASE_URL',
    path: '/v1',
    keyVariables: ['ANTHROPIC_API_KEY'],
    maxBytes: 600 * KIB,
    load: () => import('./providers/anthropic.js'),
  },
  openai: {
    url: 'https://api.openai.com',
    urlVariable: 'OPENAI_BASE_URL',
    path: '/v1',
    keyVariables: ['OPENAI_API_KEY'],
    maxBytes: 800 * KIB,
    load: () => import('./providers/openai.js'),
  },
  google: {
    url: 'https://generativelanguage.googleapis.com',
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    path: '/v1beta',
    keyVariables: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY', 'GOOGLE_API_KEY'],
    maxBytes: 3 * MIB,
    load: () => import('./providers/google.js'),
  },
  openrouter: {
    url: 'https://openrouter.ai/api/v1',
    path: '/api/v1',
    keyVariables: ['OPENROUTER_API_KEY'],
    maxBytes: 600 * KIB,
    load: () => import('./providers/openrouter.js'),
  },
  ollama: {
    url: 'http://127.0.0.1:11434',
    urlVariable: 'OLLAMA_HOST',
    path: '/v1',
    keyVariables: [],
    maxBytes: 100 * KIB,
    truncates: true,
    load: () => import('./providers/ollama.js'),
  },
} satisfies Record<string, Provider>;
export type ProviderName = keyof typeof PROVIDERS;
