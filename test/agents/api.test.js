import { describe, expect, test } from 'vitest';
import { modelServer, USAGE } from '../support/model-server.js';
import { call, SCHEMA } from './request.js';

const KEY = 'the-secret-key';
const viaConfig = (spec) => (url, request) =>
  call({ spec, baseUrl: url, keyVariable: 'MY_KEY' }, { MY_KEY: KEY }, request);
const viaVariables = (spec, urlVariable, keyVariable) => (url, request) =>
  call(spec, { [urlVariable]: url, [keyVariable]: KEY }, request);
const compatible = viaConfig('openai:local');

describe.each([
  ['anthropic', viaVariables('anthropic:claude-opus-4-5', 'ANTHROPIC_BASE_URL', 'ANTHROPIC_API_KEY'), '/v1/messages'],
  ['older anthropic', viaConfig('anthropic:claude-3-haiku'), '/v1/messages'],
  ['openai', viaVariables('openai:gpt-5', 'OPENAI_BASE_URL', 'OPENAI_API_KEY'), '/v1/responses'],
  [
    'google',
    viaVariables('google:gemini-2.5-pro', 'GOOGLE_GEMINI_BASE_URL', 'GEMINI_API_KEY'),
    '/v1beta/models/gemini-2.5-pro:streamGenerateContent?alt=sse',
  ],
  ['openrouter', viaConfig('openrouter:vendor/model'), '/api/v1/chat/completions'],
  ['a compatible server', compatible, '/v1/chat/completions'],
  ['ollama', viaConfig('ollama:model'), '/api/chat'],
])('%s', (_, ask, path) => {
  test('is sent the key, the request and the schema, and gives the reply and its usage', async () => {
    const server = await modelServer({ json: { colour: 'red' } });
    expect(await ask(server.url, { schema: SCHEMA })).toEqual({
      ok: true,
      text: '{"colour":"red"}',
      cutOff: false,
      usage: { input_tokens: USAGE.input, output_tokens: USAGE.output, cost_usd: null },
    });
    expect(server.requests.map((request) => request.path)).toEqual([path]);
    expect(Object.values(server.requests[0].headers).join()).toContain(KEY);
    for (const sent of ['Our instructions.', 'The packet.', '"colour"']) expect(server.received()).toContain(sent);
  });

  test('a reply that hit the token limit is cut off', async () => {
    const server = await modelServer({ text: '{"colour":', cutOff: true });
    expect(await ask(server.url)).toMatchObject({ ok: true, text: '{"colour":', cutOff: true });
  });

  test('a reply whose connection broke is asked for again', async () => {
    const server = await modelServer([{ text: 'Half', drop: true }, { text: 'Whole' }]);
    expect(await ask(server.url)).toMatchObject({ ok: true, text: 'Whole', cutOff: false });
  });

  test('a refused key is named by its variable, never shown, and not tried again', async () => {
    const server = await modelServer({ status: 401, message: `Bad key ${KEY}` });
    const { error } = await ask(server.url);
    expect(error).toMatch(/^not signed in \(401\): Bad key \[hidden\]\. Check the key in \w+_KEY\.$/);
    expect(server.requests).toHaveLength(1);
  });
});

test.each([
  [{ status: 429, headers: { 'retry-after': '3600' } }, 'rate limited (429)'],
  [{ status: 429, message: 'You exceeded your current quota' }, 'out of quota (429)'],
  [{ status: 429, message: 'Request too large for model on tokens per min' }, 'too large for the model (429)'],
  [{ status: 404 }, 'unknown or retired model (404)'],
  [{ status: 400, message: 'prompt is too long' }, 'too large for the model (400)'],
  [{ status: 400 }, 'request refused (400)'],
])('a fault that waiting cannot cure is not retried: %j', async (step, cause) => {
  const server = await modelServer(step);
  expect((await compatible(server.url)).error).toContain(cause);
  expect(server.requests).toHaveLength(1);
});

test('a server that never answers is given up at the deadline', async () => {
  const server = await modelServer({ hang: true });
  expect((await compatible(server.url, { timeoutSeconds: 1 })).error).toContain('timed out after 1 s');
});

test('an aborted call rejects', async () => {
  const controller = new AbortController();
  const server = await modelServer(() => {
    controller.abort(new Error('Interrupted'));
    return { hang: true };
  });
  await expect(compatible(server.url, { signal: controller.signal })).rejects.toThrow('Interrupted');
});

test("a server that cannot be reached is said to be so, and inside Codex's sandbox, why", async () => {
  const server = await modelServer({ text: 'Unused' });
  server.close();
  const settings = { spec: 'ollama:model', baseUrl: server.url };
  expect((await call(settings, {})).error).toMatch(/^no connection: .*ECONNREFUSED/);
  expect((await call(settings, { CODEX_SANDBOX_NETWORK_DISABLED: '1' })).error).toMatch(
    /^no network in Codex's sandbox: .*outside the sandbox/,
  );
});

test('prose in place of the schema is still a reply', async () => {
  const server = await modelServer({ text: 'VERDICT: APPROVE' });
  expect(await compatible(server.url, { schema: SCHEMA })).toMatchObject({ ok: true, text: 'VERDICT: APPROVE' });
});

test('a server that refuses the schema is asked without it', async () => {
  const server = await modelServer([{ status: 400, message: 'response_format is not supported' }, { text: 'Fine' }]);
  expect(await compatible(server.url, { schema: SCHEMA })).toMatchObject({ ok: true, text: 'Fine' });
  expect(server.requests.map(({ json }) => json.response_format?.type)).toEqual(['json_schema', undefined]);
});

test("a provider's usual key is not sent to a server named in base_url", async () => {
  const server = await modelServer({ text: 'Fine' });
  expect(await call({ spec: 'openai:local', baseUrl: server.url }, { OPENAI_API_KEY: KEY })).toMatchObject({
    ok: true,
  });
  expect(server.requests[0].headers).not.toHaveProperty('authorization');
});

test('a cost that the server states is kept', async () => {
  const server = await modelServer({ text: 'Fine', usage: { ...USAGE, cost: 0.25 } });
  expect((await viaConfig('openrouter:vendor/model')(server.url)).usage.cost_usd).toBe(0.25);
});

test('a reply past the limit is refused', async () => {
  const server = await modelServer({ text: 'x'.repeat(5 * 1024 * 1024) });
  expect((await compatible(server.url)).error).toContain('the reply is larger than 4 MiB');
});

test('Ollama is found by OLLAMA_HOST, and gives no review of a packet that it read only part of', async () => {
  const server = await modelServer({ text: 'Fine', usage: { input: 4096, output: 5 } });
  const ask = (bytes) => call('ollama:model', { OLLAMA_HOST: new URL(server.url).host }, { packet: 'x'.repeat(bytes) });
  expect(await ask(15_000)).toMatchObject({ ok: true });
  expect((await ask(60_000)).error).toMatch(/read only 4096 tokens .* OLLAMA_CONTEXT_LENGTH/);
});
