import { GainsayError } from '../../core/errors.js';
import { type Git, gitAnswer, type Variables } from '../../git/git.js';

/** A GitHub installation: the host that people know it by, and the root of its REST API. */
export interface Server {
  host: string;
  api: string;
}

/** The repository whose pull requests are meant, and the remote that their commits are fetched from. */
export interface Target extends Server {
  owner: string;
  repo: string;
  remote: string;
}

interface Address {
  host: string | null;
  owner: string;
  repo: string;
}

export const GITHUB_COM = 'github.com';

/** A fork's own pull requests are rarely the ones that are meant. The order is that of `gh`. */
const USUAL_REMOTES = ['upstream', 'github', 'origin'];
const REMOTE_URL =
  /^(?:[a-z+]+:\/\/(?:[^/]*@)?([\w.-]+)(?::\d+)?\/|(?:[^/@]*@)?([\w.-]+):\/?)([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/i;
const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

export function findTarget(git: Git): Target {
  const { env } = git;
  const remotes = listRemotes(git);
  const named = namedHost(env) ?? actionsServer(env)?.host;
  const addresses = remotes.flatMap(({ address }) => address ?? []);
  const address =
    readAddress(env, 'GH_REPO') ??
    addresses.find(({ host }) => host === named) ??
    addresses.find(({ host }) => host === GITHUB_COM) ??
    addresses[0] ??
    readAddress(env, 'GITHUB_REPOSITORY');
  const namesakes = remotes.filter((one) => one.address && address && fullName(one.address) === fullName(address));
  const same = namesakes.find((one) => one.address?.host === (address?.host ?? named)) ?? namesakes[0];
  const remote = (same ?? remotes[0])?.name;
  if (!remote) {
    throw new GainsayError(
      'no-remote',
      'This repository has no remote to fetch a pull request from. Add one with "git remote add".',
    );
  }
  if (!address) {
    throw new GainsayError(
      'no-remote',
      `The URL of remote ${remote} names no repository on GitHub. Set GH_REPO to [HOST/]OWNER/REPO.`,
    );
  }
  return { ...findServer(env, address.host), owner: address.owner, repo: address.repo, remote };
}

/** The host that the user named in the way that `gh` reads. */
export function namedHost(env: Variables): string | null {
  const host = readAddress(env, 'GH_REPO')?.host ?? env.GH_HOST?.trim().replace(/^https:\/\/|\/$/gi, '');
  if (host && !/^[\w.-]+(?::\d+)?$/.test(host)) {
    throw new GainsayError('usage', `GH_HOST must be a host name, such as github.example.com, and it is "${host}".`);
  }
  return host?.toLowerCase() || null;
}

/** The server that `GITHUB_API_URL` names, as it does in a workflow. */
export function actionsServer({ GITHUB_API_URL: given }: Variables): Server | null {
  if (!given) return null;
  const url = URL.parse(given);
  if (!url || !(url.protocol === 'https:' || (url.protocol === 'http:' && LOOPBACK.test(url.hostname)))) {
    throw new GainsayError('usage', 'GITHUB_API_URL must be an https URL, such as https://github.example.com/api/v3.');
  }
  const bare = url.host.replace(/^api\./, '');
  return { host: isCloud(bare) ? bare : url.host, api: `${url.origin}${url.pathname.replace(/\/+$/, '')}` };
}

/** Whether GitHub itself runs this host, as opposed to an Enterprise Server. */
export function isCloud(host: string): boolean {
  return host === GITHUB_COM || host.endsWith('.ghe.com');
}

function findServer(env: Variables, remoteHost: string | null): Server {
  const [named, actions] = [namedHost(env), actionsServer(env)];
  if (actions && (named ?? actions.host) === actions.host) return actions;
  const host = (remoteHost === GITHUB_COM ? remoteHost : (named ?? remoteHost)) ?? GITHUB_COM;
  return { host, api: isCloud(host) ? `https://api.${host}` : `https://${host}/api/v3` };
}

function listRemotes(git: Git): { name: string; address: Address | null }[] {
  const settings = gitAnswer(git, ['config', '--get-regexp', String.raw`^remote\..*\.(url|gh-resolved)$`]) ?? '';
  const chosen = /^remote\.(.+)\.gh-resolved base$/m.exec(settings)?.[1];
  const order = [chosen, ...USUAL_REMOTES].reverse();
  return [...settings.matchAll(/^remote\.(\S+)\.url (.*)$/gm)]
    .map(([, name = '', url = '']) => ({
      name,
      // The URL may be a short form that `insteadOf` spells out.
      address: parseAddress(url) ?? parseAddress(gitAnswer(git, ['remote', 'get-url', '--', name]) ?? ''),
    }))
    .sort((a, b) => order.lastIndexOf(b.name) - order.lastIndexOf(a.name));
}

function parseAddress(url: string): Address | null {
  const [, host, shortHost, owner, repo] = REMOTE_URL.exec(url) ?? [];
  const name = (host ?? shortHost)?.toLowerCase().replace(/^(?:ssh|www)\.(?=github\.com$)/, '');
  return name && owner && repo && /\.|^github|^localhost$/.test(name) ? { host: name, owner, repo } : null;
}

function readAddress(env: Variables, variable: string): Address | null {
  const value = env[variable]?.trim();
  if (!value) return null;
  const [, host, owner, repo] =
    /^(?:(?:https:\/\/)?([\w.:-]+)\/)?([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(value) ?? [];
  if (owner && repo) return { host: host?.toLowerCase() ?? null, owner, repo };
  throw new GainsayError('usage', `${variable} must have the form [HOST/]OWNER/REPO.`);
}

function fullName({ owner, repo }: Address): string {
  return `${owner}/${repo}`.toLowerCase();
}
