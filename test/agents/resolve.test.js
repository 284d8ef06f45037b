import { expect, test } from 'vitest';
import { installedClis, isCliSpec, resolveAgent } from '../../src/agents/resolve.ts';
import { plainFolder } from '../support/sandbox.js';

function withClis(...names) {
  const folder = plainFolder();
  for (const name of names) folder.write(`${folder.bin}/${name}`, '#!/bin/sh\n', { mode: 0o755 });
  return folder;
}

function refusal(settings, env) {
  try {
    resolveAgent(settings, env);
  } catch ({ name, code, message }) {
    return { name, code, message };
  }
}

test.each([
  ['claude', 'claude', true],
  ['Claude:opus[1m]', 'claude:opus[1m]', true],
  ['codex: gpt-5', 'codex:gpt-5', true],
  ['ollama:qwen3:8b', 'ollama:qwen3:8b', true],
  ['openrouter:vendor/model:free', 'openrouter:vendor/model:free', true],
  ['acp:agent --token secret', 'acp', false],
  ['cmd:review --token secret', 'cmd', false],
])('%s is the backend %s', (spec, backend, confined) => {
  const env = { ...withClis('claude', 'codex').env, OPENROUTER_API_KEY: 'key' };
  expect(resolveAgent({ spec }, env)).toMatchObject({ backend, usesFiles: true, confined });
});

test.each([
  [{ spec: 'claud' }, 'unknown-reviewer', 'Use claude, codex, gemini, opencode, copilot, anthropic:MODEL'],
  [{ spec: 'constructor' }, 'unknown-reviewer', '"constructor" is not a reviewer'],
  [{ spec: 'cmd: ' }, 'unknown-reviewer', 'needs a command'],
  [{ spec: 'openai' }, 'missing-model', 'Write openai:MODEL'],
  [{ spec: 'claude:' }, 'missing-model', 'Write claude:MODEL'],
  [{ spec: 'claude:--help' }, 'missing-model', '"--help" is not the name of a model'],
  [{ spec: 'codex' }, 'reviewer-not-installed', 'npm install -g @openai/codex'],
  [{ spec: 'anthropic:model' }, 'missing-key', 'Set ANTHROPIC_API_KEY'],
  [{ spec: 'openai:model', baseUrl: 'http://127.0.0.1', keyVariable: 'MY_KEY' }, 'missing-key', 'Set MY_KEY'],
  [{ spec: 'openai:model', baseUrl: 'localhost:1234/v1' }, 'bad-base-url', 'must start with http'],
])('%j is refused before any call', (settings, code, words) => {
  expect(refusal(settings, { ...withClis('claude').env, ANTHROPIC_API_KEY: ' ' })).toEqual({
    name: 'GainsayError',
    code,
    message: expect.stringContaining(words),
  });
});

test('a key pasted in place of its variable is not printed', () => {
  const { code, message } = refusal({ spec: 'openai:model', keyVariable: 'sk-pasted' }, {});
  expect(code).toBe('missing-key');
  expect(message).not.toContain('sk-pasted');
});

test('maxBytes replaces the default, which for Codex is below the size that it refuses', () => {
  const { env } = withClis('codex');
  expect(resolveAgent({ spec: 'codex' }, env).maxBytes).toBeLessThan(1_048_576);
  expect(resolveAgent({ spec: 'codex', maxBytes: 5 }, env).maxBytes).toBe(5);
});

test('only executable files count as installed', () => {
  const folder = withClis('gemini', 'claude');
  folder.write(`${folder.bin}/codex`, 'text');
  expect(installedClis(folder.env)).toEqual(['claude', 'gemini']);
});

test('a CLI spec is a known name and at most a model', () => {
  const specs = ['claude', 'gemini:pro', 'claude:', 'claude:a b', 'codex:-x', 'cmd:claude', 'openai:model'];
  expect(specs.filter(isCliSpec)).toEqual(['claude', 'gemini:pro']);
});
