import { once } from 'node:events';
import { createServer } from 'node:http';
import { Agent, fetch } from 'undici';
import timers from 'undici/lib/util/timers.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { chooseProxy, createFetch } from '../../src/agents/http.ts';
import { connect } from '../../src/github/api/client.ts';
import { modelServer } from '../support/model-server.js';
import { APIS, askApi } from './apis.js';

const PROXY = 'http://proxy.example.com:8080/';

test.each([
  ['https://api.example.com', { HTTPS_PROXY: PROXY }, PROXY],
  ['https://api.example.com', { https_proxy: ' proxy.example.com:8080 ' }, PROXY],
  ['https://api.example.com', { HTTP_PROXY: PROXY }, null],
  ['http://api.example.com', { HTTP_PROXY: PROXY }, PROXY],
  ['http://localhost:11434', { HTTP_PROXY: PROXY }, null],
  ['https://api.example.com', { HTTPS_PROXY: PROXY, NO_PROXY: '*' }, null],
  ['https://api.example.com', { HTTPS_PROXY: PROXY, NO_PROXY: 'other, Example.com' }, null],
  ['https://api.example.com', { HTTPS_PROXY: PROXY, no_proxy: '.example.com:443' }, null],
  ['https://api.example.com', { HTTPS_PROXY: PROXY, NO_PROXY: 'ample.com,api.example.com:8443,' }, PROXY],
  ['https://[::1]', { HTTPS_PROXY: PROXY, NO_PROXY: '::1' }, null],
])('%s with %j goes through %s', (url, env, expected) => {
  expect(chooseProxy(new URL(url), env)).toBe(expected);
});

test('a proxy that is not HTTP is an error, which does not show its password', () => {
  const choose = () => chooseProxy(new URL('https://api.example.com'), { HTTPS_PROXY: 'socks5://me:secret@host' });
  expect(choose).toThrow(/^HTTPS_PROXY must be the URL of an HTTP proxy, such as http:\/\/proxy.example.com:8080.$/);
});

/** A proxy that refuses every tunnel, and the HTTPS address of another mock to ask it for. */
async function behindProxy() {
  const [proxy, target] = [await modelServer({ text: 'Unused' }), await modelServer({ text: 'Unused' })];
  const url = target.url.replace('http:', 'https:');
  return { proxy, url, host: new URL(url).host, env: { HTTPS_PROXY: proxy.url } };
}

test.each(Object.values(APIS))('%s is reached through HTTPS_PROXY', async (spec) => {
  const { proxy, url, host, env } = await behindProxy();
  expect((await askApi({ url }, spec, { patienceSeconds: 0 }, env)).error).toContain('Proxy response (403)');
  expect(proxy.strays).toEqual([host]);
});

test('so is GitHub', async () => {
  vi.stubGlobal('GAINSAY_VERSION', '0');
  onTestFinished(() => vi.unstubAllGlobals());
  const { proxy, url, host, env } = await behindProxy();
  const send = connect({
    target: { api: url, owner: 'o', repo: 'r' },
    token: { value: 't' },
    number: 1,
    workspace: { env },
  });
  await expect(send('read', (client) => client.request('GET /', { request: { retries: 0 } }))).rejects.toThrow();
  expect(proxy.strays).toContain(host);
});

test('a request to GitHub ends after one silent minute', async () => {
  vi.stubGlobal('GAINSAY_VERSION', '0');
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers().unstubAllGlobals());
  const server = createServer(() => vi.advanceTimersByTime(60_000));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const target = { api: `http://127.0.0.1:${server.address().port}` };
  const send = connect({ target, token: { value: 'secret' }, number: 1, workspace: { env: {} } });
  const sent = send('read', (client) => client.request('GET /', { request: { retries: 0 } }));
  await expect(sent).rejects.toThrow('It gave no answer in 60 s');
});

test('ten silent minutes do not end a request, as they would by default', async () => {
  const server = createServer((_, response) => {
    for (let minutes = 0; minutes < 10; minutes++) timers.tick(60_000);
    response.end('Late');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const timedOut = { cause: { code: 'UND_ERR_HEADERS_TIMEOUT' } };
  await expect(fetch(url, { dispatcher: new Agent() })).rejects.toMatchObject(timedOut);
  expect(await (await createFetch({})(url, {})).text()).toBe('Late');
});
