import { GainsayError } from '../../core/errors.js';
import type { Usage } from '../../core/review.js';
import type { AgentRequest, AgentSettings, Environment } from '../agent.js';
import type { Backend, BackendResult, Deadline, Failure } from '../backend.js';
import { secretsIn } from '../error-text.js';
import { PROVIDERS, type Provider, type ProviderName } from './providers.js';

/** A model behind an HTTP API. It reaches files only through Gainsay's own tools. */
export function apiBackend(name: ProviderName, model: string, settings: AgentSettings, env: Environment): Backend {
  const provider: Provider = PROVIDERS[name];
  const backend = `${name}:${model}`;
  const keyVariable = findKeyVariable(backend, provider, settings, env);
  const baseURL = findBaseUrl(backend, provider, settings, env);
  const apiKey = (keyVariable && env[keyVariable]?.trim()) ?? '';
  const maxBytes = settings.maxBytes ?? provider.maxBytes;
  const load = name === 'openai' && settings.baseUrl ? () => import('./providers/compatible.js') : provider.load;
  const signIn = keyVariable ? `Check the key in ${keyVariable}` : "Name the key's variable in key_variable";

  async function ask(request: AgentRequest, deadline: Deadline): Promise<BackendResult> {
    const [{ converse }, { createFetch }, { connect }] = await Promise.all([
      import('./conversation.js'),
      import('../http.js'),
      load(),
    ]);
    const connection = connect({ model, baseURL, apiKey, maxBytes, fetch: createFetch(env) });
    const { effort } = settings;
    const result = await converse({ connection, effort, maxBytes, signIn, env }, request, deadline);
    return (result.ok && provider.truncates && detectTruncation(request, result.usage)) || result;
  }

  return {
    backend,
    confined: true,
    maxBytes,
    secrets: secretsIn(env, [keyVariable ?? '']),
    ask,
    examine: async () =>
      keyVariable
        ? { signedIn: true, how: `has a key in ${keyVariable}` }
        : { signedIn: null, how: 'needs no key, and its server is not tried' },
  };
}

/** A provider's usual key is never sent to a server named in `base_url`: it may be somebody else's. */
function findKeyVariable(
  backend: string,
  provider: Provider,
  settings: AgentSettings,
  env: Environment,
): string | undefined {
  const names = settings.keyVariable ? [settings.keyVariable] : settings.baseUrl ? [] : provider.keyVariables;
  const found = names.find((name) => env[name]?.trim());
  if (found || names.length === 0) return found;
  // People paste the key itself where its variable's name belongs.
  const advice = /^[A-Z_][A-Z\d_]*$/.test(names[0] ?? '')
    ? `Set ${names[0]}`
    : 'Set the environment variable that key_variable names';
  throw new GainsayError('missing-key', `${backend} has no API key. ${advice}, or name another reviewer.`);
}

function findBaseUrl(backend: string, provider: Provider, settings: AgentSettings, env: Environment): string {
  const given = (settings.baseUrl || (provider.urlVariable && env[provider.urlVariable]) || provider.url).trim();
  const source = settings.baseUrl ? 'base_url' : provider.urlVariable;
  const url = URL.parse(source === 'OLLAMA_HOST' ? ollamaUrl(given) : given);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new GainsayError('bad-base-url', `The ${source} for ${backend} must start with http:// or https://.`);
  }
  if (url.pathname === '/') url.pathname = provider.path;
  return url.href;
}

/** Ollama's own tools take a bare host, with or without a port. */
function ollamaUrl(host: string): string {
  if (host.includes('://')) return host;
  return /:\d+$/.test(host) ? `http://${host}` : `http://${host}:11434`;
}

/** A second guard, for a server that ignores the request not to truncate. Text has three to five bytes a token, and no context is smaller than about 2,000 tokens. */
function detectTruncation({ prompt, packet }: AgentRequest, usage: Usage): Failure | undefined {
  const tokens = usage.input_tokens;
  const bytes = Buffer.byteLength(prompt) + Buffer.byteLength(packet);
  if (tokens === null || tokens < 2000 || bytes <= tokens * 6) return undefined;
  return {
    ok: false,
    cause: `the model read only ${tokens} tokens of a request of ${bytes} bytes`,
    cure: 'Update Ollama, or start it with a larger OLLAMA_CONTEXT_LENGTH',
    usage,
  };
}
