import { Octokit } from '@octokit/core';
import { paginateGraphQL } from '@octokit/plugin-paginate-graphql';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import type { Environment } from '../../agents/agent.js';
import { createFetch } from '../../agents/http.js';
import { explainFailure } from './failure.js';
import type { Target } from './target.js';
import type { Token } from './token.js';

const Client = Octokit.plugin(paginateRest, paginateGraphQL, retry, throttling);
type Client = InstanceType<typeof Client>;

/** Runs requests about one pull request. Any failure comes out as a `GainsayError` that says it could not `purpose`. */
export type Send = <Result>(
  purpose: 'read' | 'post to',
  requests: (client: Client, pull: { owner: string; repo: string; pull_number: number }) => Promise<Result>,
) => Promise<Result>;

export interface Connection {
  target: Target;
  token: Token;
  number: number;
  env: Environment;
  signal: AbortSignal | undefined;
  onWait(seconds: number): void;
}

const REQUEST_TIMEOUT_MS = 60_000;
const LONGEST_WAIT_SECONDS = 60;

export function connect(connection: Connection): Send {
  const { target, token, number, signal, onWait } = connection;
  const send = createFetch(connection.env);
  const { origin } = new URL(target.api);
  const waitOnce = (seconds: number, _options: unknown, _client: unknown, retries: number): boolean => {
    const waits = retries === 0 && seconds <= LONGEST_WAIT_SECONDS;
    if (waits) onWait(seconds);
    return waits;
  };
  const client = new Client({
    auth: token.value,
    baseUrl: target.api,
    userAgent: `gainsay/${GAINSAY_VERSION}`,
    retry: { retries: 2, doNotRetry: [400, 401, 403, 404, 410, 422, 429, 451] },
    throttle: { onRateLimit: waitOnce, onSecondaryRateLimit: waitOnce },
    request: {
      fetch(url: string, request: RequestInit): Promise<Response> {
        // A reply names its own next page, and the token would follow it anywhere.
        if (new URL(url).origin !== origin) throw new Error(`its reply leads to another host, ${new URL(url).host}`);
        const limits = [AbortSignal.timeout(REQUEST_TIMEOUT_MS), ...(signal ? [signal] : [])];
        return send(url, { ...request, signal: AbortSignal.any(limits) });
      },
    },
  });
  return (purpose, requests) =>
    requests(client, { owner: target.owner, repo: target.repo, pull_number: number }).catch((error) => {
      signal?.throwIfAborted();
      throw explainFailure(error, purpose, connection);
    });
}
