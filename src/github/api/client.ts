import { Octokit } from '@octokit/core';
import { paginateGraphQL } from '@octokit/plugin-paginate-graphql';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import { retry } from '@octokit/plugin-retry';
import { throttling } from '@octokit/plugin-throttling';
import { createFetch } from '../../agents/http.js';
import { counted } from '../../core/text.js';
import { deadline, type Workspace } from '../../workspace/workspace.js';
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
  workspace: Workspace;
}

const REQUEST_TIMEOUT_SECONDS = 60;
const LONGEST_WAIT_SECONDS = 60;

export function connect(connection: Connection): Send {
  const { target, token, number, workspace } = connection;
  const send = createFetch(workspace.env);
  const { origin } = new URL(target.api);
  const waitOnce = (seconds: number, _options: unknown, _client: unknown, retries: number): boolean => {
    const waits = retries === 0 && seconds <= LONGEST_WAIT_SECONDS;
    if (waits) workspace.progress({ kind: 'note', text: `GitHub asks for a wait of ${counted(seconds, 'second')}.` });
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
        return send(url, { ...request, signal: deadline(workspace, REQUEST_TIMEOUT_SECONDS) });
      },
    },
  });
  return (purpose, requests) =>
    requests(client, { owner: target.owner, repo: target.repo, pull_number: number }).catch((error) => {
      workspace.signal?.throwIfAborted();
      throw explainFailure(error, purpose, connection);
    });
}
