import * as z from 'zod';
import { errorMessage, GainsayError } from '../../core/errors.js';
import { oneLine, shortened } from '../../core/text.js';
import type { Connection } from './client.js';

/** What Octokit's errors carry, for REST and for GraphQL. */
interface Failure {
  status?: number;
  errors?: { type?: string }[];
  headers?: Record<string, string | undefined>;
  response?: { headers?: Record<string, string | undefined> };
}

const GRAPHQL_STATUS: Record<string, number> = { NOT_FOUND: 404, FORBIDDEN: 403, INSUFFICIENT_SCOPES: 403 };

/** Turns a failed request into an error that gives the cause and what to do. */
export function explainFailure(
  error: unknown,
  purpose: 'read' | 'post to',
  { target, token, number }: Connection,
): GainsayError {
  const failure = error as Failure;
  const status = failure.status ?? GRAPHQL_STATUS[failure.errors?.[0]?.type ?? ''];
  const headers = failure.response?.headers ?? failure.headers ?? {};
  const said = shortened(oneLine(errorMessage(error).replaceAll(token.value, '[hidden]')), 300).replace(/\.$/, '');
  const fail = (code: string, text: string): GainsayError =>
    new GainsayError(
      `github-${code}`,
      `Could not ${purpose} pull request ${number} of ${target.owner}/${target.repo} on ${target.host}: ${text}`,
    );
  const whose = `the token from ${token.source}`;

  if (error instanceof z.ZodError)
    return fail('failed', `${target.api} does not answer as GitHub does. Check the host.`);
  if (status === 429 || /rate limit/i.test(said) || (status === 403 && headers['x-ratelimit-remaining'] === '0')) {
    return fail('rate-limit', `${whose} has reached its rate limit. Run this again ${describeWait(headers)}.`);
  }
  if (status === 401) return fail('token', `${whose} was refused (${said}). Renew it, or run "gh auth login".`);
  if (status === 403) {
    const access = purpose === 'read' ? 'read' : 'write';
    return fail(
      'forbidden',
      `${said}. Give ${whose} ${access} access to pull requests ("pull-requests: ${access}" in a workflow).`,
    );
  }
  if (status === 404) {
    return fail(
      'not-found',
      `it does not exist, or ${whose} cannot see it. Check the number, or set GH_REPO to another repository.`,
    );
  }
  if (status === 422)
    return fail('refused', `${said}. Check that it is not locked, and that you have no review pending on it.`);
  return fail('failed', `${said}. Check the connection to ${target.api}, and run this again.`);
}

function describeWait(headers: Record<string, string | undefined>): string {
  const wait = Number(headers['retry-after']);
  const reset = new Date(Number(headers['x-ratelimit-reset']) * 1000).toJSON();
  if (wait > 0) return `in ${wait} seconds`;
  return reset && headers['x-ratelimit-remaining'] === '0' ? `after ${reset.slice(11, 19)} UTC` : 'in a few minutes';
}
