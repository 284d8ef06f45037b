import { Agent, fetch, ProxyAgent, type RequestInit } from 'undici';
import type { Environment } from './agent.js';

const THIS_MACHINE = /^(?:localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1\])$/;

/** Node's own `fetch` ignores proxies, and gives up after five silent minutes. Here only the request's signal ends it. */
export function createFetch(env: Environment): typeof globalThis.fetch {
  const noTimeouts = { headersTimeout: 0, bodyTimeout: 0 };
  const dispatchers = new Map<string | null, Agent | ProxyAgent>();
  const send = async (url: string | URL, request: RequestInit) => {
    const uri = chooseProxy(new URL(url), env);
    const dispatcher = dispatchers.get(uri) ?? (uri ? new ProxyAgent({ uri, ...noTimeouts }) : new Agent(noTimeouts));
    dispatchers.set(uri, dispatcher);
    return fetch(url, { ...request, dispatcher });
  };
  return send as unknown as typeof globalThis.fetch;
}

/** The proxy for `url`, or null. Undici's own reader of these variables is experimental, and prints a warning. */
export function chooseProxy(url: URL, env: Environment): string | null {
  const read = (name: string): string => (env[name.toLowerCase()] || env[name] || '').trim();
  const isHttps = url.protocol === 'https:';
  const variable = isHttps ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = read(variable);
  // A proxy could not reach a local model server, and would be sent its packets unencrypted.
  if (!proxy || (!isHttps && THIS_MACHINE.test(url.hostname))) return null;
  const exceptions = read('NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/);
  if (exceptions.some((entry) => coversHost(entry, url.hostname, url.port || (isHttps ? '443' : '80')))) return null;
  const parsed = URL.parse(proxy.includes('://') ? proxy : `http://${proxy}`);
  if (parsed?.protocol === 'http:' || parsed?.protocol === 'https:') return parsed.href;
  throw new Error(`${variable} must be the URL of an HTTP proxy, such as http://proxy.example.com:8080.`);
}

/** As for curl, a name covers its subdomains, with or without a dot in front. */
function coversHost(entry: string, host: string, port: string): boolean {
  const name = entry.replace(/^\*?\./, '');
  const isMatch = (target: string): boolean => target === name || target.endsWith(`.${name}`);
  return entry === '*' || (name !== '' && [host, `${host}:${port}`, host.replace(/^\[|\]$/g, '')].some(isMatch));
}
