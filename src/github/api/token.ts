import { spawnSync } from 'node:child_process';
import { GainsayError } from '../../core/errors.js';
import type { Variables } from '../../git/git.js';
import { locateProgram } from '../../git/system-program.js';
import { actionsServer, GITHUB_COM, isCloud, namedHost } from './target.js';

export interface Token {
  value: string;
  /** Where it came from, for messages. */
  source: string;
}

/** The token for `host`. One in a variable serves a single host, and never one that only a remote's URL names. */
export function findToken(host: string, env: Variables): Token {
  const hosts = hostsByVariable(env);
  const variables = Object.keys(hosts).filter((name) => hosts[name] === host);
  const source = variables.find((name) => env[name]?.trim());
  const value = source ? env[source]?.trim() : readGhLogin(host, env, Object.keys(hosts));
  if (value && /^[\x21-\x7e]+$/.test(value)) return { value, source: source ?? 'gh' };
  const malformed = `What ${source ?? 'gh'} holds is not a token: it has spaces or other characters that none has.`;
  if (value) throw new GainsayError('github-token', malformed);
  const setting = variables[0] ?? `GH_HOST=${host} and ${isCloud(host) ? 'GH_TOKEN' : 'GH_ENTERPRISE_TOKEN'}`;
  const alias = variables.length > 0 ? '' : ' If that host is an alias or a mirror, set GH_REPO to OWNER/REPO.';
  throw new GainsayError(
    'github-token',
    `There is no token for ${host}. Set ${setting}, or run "gh auth login --hostname ${host}".${alias}`,
  );
}

/** In order of precedence. */
function hostsByVariable(env: Variables): Record<string, string | undefined> {
  const actions = actionsServer(env)?.host;
  const named = [namedHost(env), actions].flatMap((host) => host ?? []);
  const enterprise = named.find((host) => !isCloud(host));
  const cloud = named.find(isCloud);
  return {
    GH_ENTERPRISE_TOKEN: enterprise,
    GITHUB_ENTERPRISE_TOKEN: enterprise,
    GH_TOKEN: cloud ?? actions ?? GITHUB_COM,
    GITHUB_TOKEN: actions ?? cloud ?? GITHUB_COM,
  };
}

/** `gh` would hand back a token from these variables whatever the host, so it does not get them. */
function readGhLogin(host: string, env: Variables, withheld: string[]): string | undefined {
  const { status, stdout } = spawnSync(locateProgram('gh', env), ['auth', 'token', '--hostname', host], {
    env: { ...env, ...Object.fromEntries(withheld.map((name) => [name, undefined])) },
    encoding: 'utf8',
    timeout: 30_000,
  });
  return status === 0 ? stdout.trim() : undefined;
}
