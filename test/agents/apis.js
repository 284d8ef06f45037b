import { call } from './request.js';

/** For each protocol, a current model's spec. */
export const APIS = {
  anthropic: 'anthropic:claude-opus-4-8',
  responses: 'openai:gpt-5',
  google: 'google:gemini-3.1-pro-preview',
  openrouter: 'openrouter:anthropic/claude-opus-4.8',
  compatible: 'openai:local',
  ollama: 'ollama:qwen3:8b',
};

/** One call of `spec`, or of settings that hold one, to the mock `server`. */
export function askApi(server, given, request = {}, env = {}) {
  const settings = typeof given === 'string' ? { spec: given } : given;
  // With a `base_url`, `openai:` speaks Chat Completions.
  const isResponses = settings.spec.startsWith('openai:') && settings.spec !== APIS.compatible;
  const place = isResponses ? {} : { baseUrl: server.url };
  return call(
    { ...settings, ...place, keyVariable: 'KEY' },
    { KEY: 'made-up', OPENAI_BASE_URL: server.url, ...env },
    request,
  );
}
