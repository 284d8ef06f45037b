import { describe, expect, test, vi } from 'vitest';
import { connect } from '../../src/github/api/client.ts';
import { findTarget } from '../../src/github/api/target.ts';
import { findToken } from '../../src/github/api/token.ts';
import { machine, repository } from '../support/sandbox.js';
import { listen } from './hub.js';

vi.stubGlobal('GAINSAY_VERSION', '0.0.0');

/* Choosing a host and a token makes no request. */

function targetOf(remotes, env = {}) {
  const repo = repository();
  for (const [name, url] of Object.entries(remotes)) repo.git('remote', 'add', name, url);
  const { api, owner, repo: name, remote } = findTarget({ cwd: repo.dir, env: { ...repo.env, ...env } });
  return `${api} ${owner}/${name} ${remote}`;
}

describe('the repository', () => {
  test.each([
    'https://github.com/acme/shop.git',
    'https://user:secret@GitHub.com/acme/shop/',
    'git@github.com:acme/shop.git',
    'ssh://git@ssh.github.com:443/acme/shop',
  ])('is read from %s', (origin) => expect(targetOf({ origin })).toBe('https://api.github.com acme/shop origin'));

  const fork = { origin: 'git@github.com:me/shop.git', upstream: 'git@github.com:acme/shop.git' };
  const company = { origin: 'git@git.example.com:acme/shop.git' };
  test.each([
    [fork, {}, 'https://api.github.com acme/shop upstream'],
    [fork, { GH_REPO: 'me/shop' }, 'https://api.github.com me/shop origin'],
    [fork, { GH_HOST: 'git.example.com' }, 'https://api.github.com acme/shop upstream'],
    [{ ...fork, ...company }, { GH_HOST: 'Git.example.com' }, 'https://git.example.com/api/v3 acme/shop origin'],
    [
      company,
      { GITHUB_API_URL: 'https://git.example.com:8443/api/v3/' },
      'https://git.example.com:8443/api/v3 acme/shop origin',
    ],
    [{ origin: 'https://acme.ghe.com/acme/shop' }, {}, 'https://api.acme.ghe.com acme/shop origin'],
    [{ origin: 'work:acme/shop' }, { GH_REPO: 'acme/shop' }, 'https://api.github.com acme/shop origin'],
    [{ origin: '/srv/shop.git' }, { GITHUB_REPOSITORY: 'acme/shop' }, 'https://api.github.com acme/shop origin'],
  ])('among %o with %o is %s', (remotes, env, expected) => expect(targetOf(remotes, env)).toBe(expected));

  test.each([
    [{}, {}, /no remote/],
    [{ origin: '/srv/acme/shop.git' }, {}, /Set GH_REPO/],
    [fork, { GH_REPO: 'shop' }, /GH_REPO must have the form/],
    [fork, { GH_HOST: 'github.com@git.example.com' }, /must be a host name/],
    [fork, { GITHUB_API_URL: 'http://git.example.com/api/v3' }, /must be an https URL/],
  ])('among %o with %o is refused', (remotes, env, message) => expect(() => targetOf(remotes, env)).toThrow(message));
});

describe('a token', () => {
  const both = { GITHUB_TOKEN: 'cloud', GH_ENTERPRISE_TOKEN: 'company' };
  const workflow = { GITHUB_TOKEN: 'job', GITHUB_API_URL: 'https://git.example.com/api/v3' };

  test.each([
    ['github.com', { ...both, GH_TOKEN: ' first\r\n' }, 'first'],
    ['github.com', { ...both, GH_HOST: 'git.example.com' }, 'cloud'],
    ['github.com', { ...both, GITHUB_API_URL: 'https://api.github.com' }, 'cloud'],
    ['git.example.com', { ...both, GH_HOST: 'git.example.com' }, 'company'],
    ['git.example.com', workflow, 'job'],
    ['acme.ghe.com', { ...both, GH_HOST: 'acme.ghe.com' }, 'cloud'],
  ])('for %s, given %o, is %s', (host, env, value) =>
    expect(findToken(host, { ...machine().env, ...env }).value).toBe(value),
  );

  test.each([
    ['git.example.com', both],
    ['acme.ghe.com', both],
    ['git.example.com', { GITHUB_TOKEN: 'cloud', GH_HOST: 'git.example.com' }],
    ['other.example.com', { ...both, GH_HOST: 'git.example.com' }],
    ['github.com', { GH_ENTERPRISE_TOKEN: 'company', GH_HOST: 'github.com' }],
    ['github.com', { ...workflow, GH_HOST: 'github.com' }],
  ])('does not go to %s, given %o', (host, env) => {
    expect(() => findToken(host, { ...machine().env, ...env })).toThrow(`no token for ${host}`);
  });

  test("comes from gh's login for that host, and never by way of gh from a variable", () => {
    const repo = repository();
    repo.write(`${repo.bin}/gh`, '#!/bin/sh\necho "$GH_ENTERPRISE_TOKEN$GITHUB_TOKEN$1-$2$3=$4"\n', { mode: 0o755 });
    expect(findToken('git.example.com', { ...repo.env, ...both }).value).toBe('auth-token--hostname=git.example.com');
  });

  test('follows neither a next page nor a redirect to another server', async () => {
    const seen = [];
    const json = { 'content-type': 'application/json' };
    const other = await listen(({ headers }, response) => {
      seen.push(headers.authorization);
      response.writeHead(200, json).end('[]');
    });
    const api = await listen(({ url }, response) => {
      const [status, headers] =
        url === '/moved' ? [301, { location: other }] : [200, { link: `<${other}>; rel="next"` }];
      response.writeHead(status, { ...json, ...headers }).end('[]');
    });
    const call = connect({ target: { api }, token: { value: 'secret' }, number: 7, workspace: { env: {} } });
    await expect(call('read', ({ paginate }) => paginate('GET /pages'))).rejects.toThrow('leads to another host');
    expect(seen).toEqual([]);
    await call('read', ({ request }) => request('GET /moved'));
    expect(seen).toEqual([undefined]);
  });
});
