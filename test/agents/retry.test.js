import { describe, expect, test } from 'vitest';
import { chooseWait } from '../../src/agents/retry.ts';
import { modelServer } from '../support/model-server.js';
import { APIS, askApi } from './apis.js';

const FINE = { text: 'Fine' };
const MINUTE = 60_000;

describe('the wait', () => {
  const busy = { retry: 'until-deadline' };

  test('doubles up to half a minute, for as long as the deadline allows', () => {
    const waits = [1, 2, 3, 7, 40].map((tries) => chooseWait(busy, tries, MINUTE));
    expect(waits).toEqual([500, 1000, 2000, 30_000, 30_000]);
    expect(chooseWait(busy, 40, 20_000)).toBeNull();
  });

  test('is what the server asks, if that ends before the deadline', () => {
    expect(chooseWait({ ...busy, retryAfterMs: 35_000 }, 1, MINUTE)).toBe(35_000);
    expect(chooseWait({ ...busy, retryAfterMs: 35_000 }, 1, 30_000)).toBeNull();
    expect(chooseWait({ ...busy, retryAfterMs: 0 }, 9, MINUTE)).toBe(30_000);
  });

  test('is short for a server that is not there', () => {
    expect([1, 2, 3].map((tries) => chooseWait({ retry: 'briefly' }, tries, MINUTE))).toEqual([500, 1000, null]);
  });
});

test('an overload is waited out', async () => {
  const overloaded = { status: 529, message: 'Overloaded', headers: { 'retry-after': '0' } };
  const server = await modelServer([...Array(4).fill(overloaded), FINE]);
  expect(await askApi(server, APIS.anthropic)).toMatchObject({ ok: true });
});

test('an overload that outlasts the deadline is named as the cause', async () => {
  const server = await modelServer({ status: 529, message: 'Overloaded' });
  expect((await askApi(server, APIS.anthropic, { timeoutSeconds: 3 })).error).toContain('the service failed (529)');
});

test.each([
  ['seconds', () => '35'],
  ['a date', () => new Date(Date.now() + 35_000).toUTCString()],
])('a long Retry-After in %s is waited for, until the user interrupts', async (_, header) => {
  const controller = new AbortController();
  const server = await modelServer(() => {
    setTimeout(() => controller.abort(new Error('Interrupted')), 1000);
    return { status: 429, headers: { 'retry-after': header() } };
  });
  await expect(askApi(server, APIS.responses, { signal: controller.signal })).rejects.toThrow('Interrupted');
  expect(server.requests).toHaveLength(1);
});

describe("Google's 429", () => {
  const limited = (quotaId, limit) => ({
    status: 429,
    message: `You exceeded your current quota. Quota exceeded for metric: requests, limit: ${limit}, model: pro`,
    details: [
      { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId }] },
      { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '0.1s' },
    ],
  });

  test.each([
    ['RequestsPerMinutePerProject', 15, { ok: true }],
    ['RequestsPerDayPerProject', 250, { unavailable: true, error: expect.stringMatching(/^out of quota/) }],
    ['RequestsPerMinutePerProject', 0, { unavailable: true, error: expect.stringMatching(/no quota.*billing/) }],
  ])('for %s with a limit of %i', async (quotaId, limit, expected) => {
    expect(await askApi(await modelServer([limited(quotaId, limit), FINE]), APIS.google)).toMatchObject(expected);
  });
});

const failed = { code: 'server_error', message: 'An error occurred while processing your request.' };
test.each([
  [APIS.responses, { type: 'error', sequence_number: 9, error: { type: 'server_error', ...failed } }],
  [APIS.responses, { type: 'response.failed', sequence_number: 9, response: { error: failed } }],
  [APIS.anthropic, { type: 'error', error: { type: 'api_error', message: 'Internal error' } }],
  [APIS.compatible, { error: { type: 'server_error', message: failed.message } }],
  [APIS.openrouter, { error: { code: 502, message: 'Provider returned error' } }],
  [APIS.google, { error: { code: 503, status: 'UNAVAILABLE', message: 'Try later' } }],
  [APIS.google, { candidates: [{ finishReason: 'MALFORMED_FUNCTION_CALL' }] }],
])('%s is asked again after %j in mid-stream', async (spec, thenEvent) => {
  const server = await modelServer([{ text: 'Half', thenEvent }, FINE]);
  expect(await askApi(server, spec)).toMatchObject({ ok: true, text: 'Fine' });
});
