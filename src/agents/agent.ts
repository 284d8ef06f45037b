import type { Usage } from '../core/review.js';

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
/** How hard a model reasons. */
export type Effort = (typeof EFFORTS)[number];
export const DEFAULT_EFFORT = 'high';

/** For a provider that has no level above `high`. */
export function atMostHigh(effort: Effort): 'low' | 'medium' | 'high' {
  return effort === 'low' || effort === 'medium' ? effort : 'high';
}

/** How to reach one model, as the user's flags or own configuration give it. */
export interface AgentSettings {
  /** `claude[:MODEL]`, `openai:MODEL`, `cmd:COMMAND` and so on. */
  spec: string;
  /** For an API: the server to call in place of the provider's own. */
  baseUrl?: string | undefined;
  /** For an API: the variable that holds its key. */
  keyVariable?: string | undefined;
  /** For a CLI or a command: variables to pass on, beyond the allow-list. */
  passVariables?: string[] | undefined;
  /** The largest request that this model takes, in place of the backend's default. */
  maxBytes?: number | undefined;
  effort?: Effort | undefined;
}

export type Environment = Record<string, string | undefined>;

/** What the model may touch. It is confined to `folder` as far as its backend can confine it. */
export type Access =
  | { kind: 'none' }
  /** A throwaway copy, from which secrets have been removed. */
  | { kind: 'read'; folder: string }
  /** The user's own checkout. Gainsay's file tools refuse each path for which `isHidden` is true. */
  | { kind: 'write'; folder: string; isHidden(path: string): boolean };

export interface AgentRequest {
  /** Our instructions. */
  prompt: string;
  /** The material, which is untrusted. */
  packet: string;
  /** A JSON Schema for the reply, enforced where the backend can. Every property is required, and no others allowed. */
  schema: Record<string, unknown> | null;
  access: Access;
  /** An empty folder that the call may fill. The caller removes it. */
  scratch: string;
  /** The deadline for the whole call, retries included. */
  timeoutSeconds: number;
  /** The longest to spend waiting between tries of one request. By default, until the deadline. */
  patienceSeconds?: number | undefined;
  signal?: AbortSignal | undefined;
}

/**
 * A failed call is a result, never an exception. `error` names the cause and, where one is known, the cure.
 * `warning` tells the user what a call that succeeded had to do without.
 * `unavailable` says that this account cannot use this model at all, whatever it is asked.
 */
export type AgentResult =
  | { ok: true; text: string; cutOff: boolean; usage: Usage; warning?: string | undefined }
  | { ok: false; error: string; output: string; usage: Usage; unavailable?: true };

/** Whether a credential is in place. Only a call can show that the service accepts it. */
export interface Login {
  /** Null where Gainsay cannot tell. */
  signedIn: boolean | null;
  /** In words that never hold the credential. */
  how: string;
  /** What may stop it although it is signed in, and the cure. */
  caution?: string | undefined;
}

/** What can be known of an agent without calling its model. */
export interface Readiness extends Login {
  /** For a CLI: what is installed, and what Gainsay was tested with. */
  version?: { found: string | null; tested: string; install: string };
  /** The cure for a missing login. */
  signIn?: string;
}

/** One model behind a CLI, an API or a command. */
export interface Agent {
  /** The spec, safe to publish: a command's text may hold a secret, so it is just `cmd` or `acp`. */
  backend: string;
  /** Whether it may be given files. A review turns this off where it would not trust the agent with them. */
  usesFiles: boolean;
  /** Whether a model that is given a folder can read that folder only. */
  confined: boolean;
  /** The largest prompt and packet that it takes, together. */
  maxBytes: number;
  /** Rejects only when `signal` aborts, and then only after every process that it started is gone. */
  call(request: AgentRequest): Promise<AgentResult>;
  /** Calls no model. Rejects if the agent cannot run, or its own settings are damaged. */
  examine(scratch: string, stop: AbortSignal): Promise<Readiness>;
}

/** Set for every process that a model controls, so that Gainsay can refuse to run inside itself. */
export const NESTED_VARIABLE = 'GAINSAY_NESTED';

const GEMINI_BUDGETS = { low: 2048, medium: 8192, high: 24_576 };

/** For the API and for Gemini CLI alike. Gemini 2.5 thinks within a budget of tokens, and later models take a level. */
export function chooseGeminiThinking(model: string, effort: Effort): Record<string, string | number> {
  const level = atMostHigh(effort);
  return /gemini-2/.test(model) ? { thinkingBudget: GEMINI_BUDGETS[level] } : { thinkingLevel: level };
}
