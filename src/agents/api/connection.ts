import type { JSONValue, LanguageModel } from 'ai';
import type { Effort } from '../agent.js';

/** What is needed to open a connection to one model. */
export interface Endpoint {
  model: string;
  baseURL: string;
  /** Empty for a server that needs none. It is never undefined, or the SDK would look in `process.env`. */
  apiKey: string;
  fetch: typeof fetch;
  maxBytes: number;
}

/** What a request asks of a model, beyond its messages and tools. A part that a server refuses becomes null. */
export interface Tuning {
  effort: Effort | null;
  /** For a model whose own limit is not known. */
  maxOutputTokens: number;
}

export type ProviderOptions = Record<string, Record<string, JSONValue | undefined>>;

/** All that differs between providers. */
export interface Connection {
  /** The arguments of the SDK's `streamText` that choose and tune the model. */
  configure(tuning: Tuning): { model: LanguageModel; providerOptions?: ProviderOptions; maxOutputTokens?: number };
  /** False where a schema becomes a grammar for all that the model writes, so that it could not call a tool. */
  takesSchemaWithTools: boolean;
  /** What marks the end of a prefix to cache. The other providers cache without being asked. */
  cacheMark?: ProviderOptions;
}
