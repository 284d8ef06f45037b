// What each provider's SDK really sends, and what is done when a server refuses part of it.
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { modelServer } from '../support/model-server.js';
import { plainFolder } from '../support/sandbox.js';
import { APIS, askApi } from './apis.js';
import { SCHEMA } from './request.js';

const FINE = { text: 'Fine' };
const reading = () => ({ access: { kind: 'read', folder: plainFolder().dir } });

async function firstBody(settings, request) {
  const server = await modelServer(FINE);
  expect(await askApi(server, settings, request)).toMatchObject({ ok: true });
  return server.requests[0].json;
}

describe('effort', () => {
  const adaptive = (effort) => ({ thinking: { type: 'adaptive' }, output_config: { effort } });
  const budget = (tokens) => ({ thinking: { type: 'enabled', budget_tokens: tokens } });
  const gemini = (thinkingConfig) => ({ generationConfig: { thinkingConfig } });

  test.each([
    [APIS.anthropic, adaptive('high'), adaptive('low')],
    ['anthropic:team-default', adaptive('high'), adaptive('low')],
    ['anthropic:claude-haiku-4-5-20251001', budget(16384), budget(2048)],
    ['anthropic:claude-sonnet-4-20250514', budget(16384), budget(2048)],
    [APIS.responses, { reasoning: { effort: 'high' } }, { reasoning: { effort: 'low' } }],
    ['openai:team-default', { reasoning: { effort: 'high' } }, { reasoning: { effort: 'low' } }],
    [APIS.google, gemini({ thinkingLevel: 'high' }), gemini({ thinkingLevel: 'low' })],
    ['google:gemini-2.5-flash', gemini({ thinkingBudget: 24576 }), gemini({ thinkingBudget: 2048 })],
    [APIS.openrouter, { reasoning: { effort: 'high' } }, { reasoning: { effort: 'low' } }],
    [APIS.compatible, { reasoning_effort: 'high' }, { reasoning_effort: 'low' }],
    [APIS.ollama, { think: 'high' }, { think: 'low' }],
  ])('%s reasons hard by default, and less on request', async (spec, usual, low) => {
    expect(await firstBody(spec)).toMatchObject(usual);
    expect(await firstBody({ spec, effort: 'low' })).toMatchObject(low);
  });

  test('a model that cannot reason is not asked to', async () => {
    expect(await firstBody('anthropic:claude-3-haiku')).not.toHaveProperty('thinking');
    expect(await firstBody('openai:gpt-4.1')).not.toHaveProperty('reasoning');
  });

  test('Claude is never both thinking and forced to call a tool', async () => {
    const body = await firstBody('anthropic:team-default', { schema: SCHEMA, ...reading() });
    expect(body).toMatchObject({ thinking: { type: 'adaptive' }, tool_choice: { type: 'auto' } });
  });

  test("the default is dropped if the server refuses it, and the user's own choice is not", async () => {
    const refusal = { status: 400, message: '"qwen3:8b" does not support thinking' };
    const server = await modelServer(({ json }) => (json.think ? refusal : FINE));
    expect(await askApi(server, APIS.ollama)).toMatchObject({ ok: true });
    expect((await askApi(server, { spec: APIS.ollama, effort: 'low' })).error).toContain('does not support thinking');
  });
});

describe('caching', () => {
  const marks = (value) => JSON.stringify(value).match(/"cache_control"/g)?.length ?? 0;

  test.each([APIS.anthropic, APIS.openrouter])(
    '%s caches the packet only if tools will send it again',
    async (spec) => {
      expect(marks(await firstBody(spec))).toBe(1);
      const server = await modelServer([...Array(5).fill({ tool: 'list_files', input: { path: '.' } }), FINE]);
      await askApi(server, spec, reading());
      // The API allows four marks.
      expect(server.requests.map(({ json }) => marks(json))).toEqual([2, 3, 3, 3, 3, 3]);
      expect(marks(server.requests.at(-1).json.messages.at(-1))).toBe(1);
    },
  );
});

describe('the output limit', () => {
  test("is the model's own, or 32,000 tokens for a name that is not known", async () => {
    expect((await firstBody(APIS.anthropic)).max_tokens).toBe(128_000);
    expect((await firstBody('anthropic:team-default')).max_tokens).toBe(32_000);
  });

  test('is lowered until the server takes it', async () => {
    const refusal = { status: 400, message: 'max_tokens: 32000 > 8192, which is the maximum allowed' };
    const server = await modelServer(({ json }) => (json.max_tokens > 8192 ? refusal : FINE));
    expect(await askApi(server, 'anthropic:team-default')).toMatchObject({ ok: true });
    expect(server.requests.map(({ json }) => json.max_tokens)).toEqual([32_000, 16_000, 8000]);
  });
});

describe.each(Object.entries(APIS))('%s', (_, spec) => {
  test('is sent no pattern, though a field may have that name', async () => {
    const words = z.string().regex(/\S/);
    const schema = z.toJSONSchema(z.strictObject({ pattern: words, list: z.array(words.nullable()) }));
    const sent = JSON.stringify(await firstBody(spec, { schema }));
    expect(sent).toContain('"pattern":{');
    expect(sent).not.toContain('"pattern":"');
  });
});

test.each([APIS.anthropic, APIS.responses, APIS.google, APIS.openrouter, APIS.compatible])(
  'a refusal by %s is called one, and is not asked again',
  async (spec) => {
    const server = await modelServer({ text: 'I cannot help', refused: true });
    expect((await askApi(server, spec)).error).toMatch(/^the model refused: I cannot help.*fallback/);
    expect(server.requests).toHaveLength(1);
  },
);

test('a schema that would become a grammar is held back while the model may call tools', async () => {
  expect(await firstBody(APIS.compatible, { schema: SCHEMA, ...reading() })).not.toHaveProperty('response_format');
  expect(await firstBody(APIS.ollama, { schema: SCHEMA, ...reading() })).not.toHaveProperty('format');
  expect(await firstBody(APIS.responses, { schema: SCHEMA, ...reading() })).toHaveProperty('text.format.schema');
});

test('a model that takes no tools reviews from the packet, with its schema', async () => {
  const server = await modelServer(({ json }) =>
    json.tools ? { status: 400, message: 'It does not support tools' } : FINE,
  );
  expect(await askApi(server, APIS.ollama, { schema: SCHEMA, ...reading() })).toMatchObject({ ok: true });
  expect(server.requests[1].json).toHaveProperty('format');
  expect(server.requests[1].body).not.toContain('your tools');
});

describe('Ollama', () => {
  test('is given a context for the largest request, and told to drop nothing', async () => {
    const body = await firstBody({ spec: APIS.ollama, maxBytes: 60_000 });
    expect(body).toMatchObject({ truncate: false, shift: false, options: { num_ctx: 28_192 } });
  });

  test('gives no review of a packet that is too long for the model', async () => {
    const server = await modelServer({ status: 400, message: 'request exceeds the available context size' });
    expect((await askApi(server, APIS.ollama)).error).toMatch(/^too large for the model.*max_bytes/);
  });

  test('is sent nothing if it is too old to obey that', async () => {
    const server = await modelServer(FINE, { ollamaVersion: '0.9.6' });
    expect((await askApi(server, APIS.ollama)).error).toContain('Update it to 0.12.6');
    expect(server.requests).toEqual([]);
  });

  test('is not waited for when its machine is too small', async () => {
    const server = await modelServer({ status: 500, message: 'model requires more system memory' });
    expect((await askApi(server, APIS.ollama)).error).toContain('more system memory');
    expect(server.requests).toHaveLength(1);
  });
});
