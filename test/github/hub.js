import { spawn } from 'node:child_process';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { folderOn, machine } from '../support/sandbox.js';
import { exampleOf, execute, replyFaults, requestFaults } from './schemas.js';

export const TOKEN = 'token-for-the-mock';

const PULL = '/repos/{owner}/{repo}/pulls/{pull_number}';
const ROUTES = {
  pull: `GET ${PULL}`,
  files: `GET ${PULL}/files`,
  review: `POST ${PULL}/reviews`,
  reply: `POST ${PULL}/comments/{comment_id}/replies`,
  comment: 'POST /repos/{owner}/{repo}/issues/{issue_number}/comments',
  edit: 'PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}',
};

/** Listens on loopback until the test ends, and gives the origin. */
export async function listen(handle) {
  const server = createServer(handle);
  await new Promise((ready) => server.listen(0, '127.0.0.1', ready));
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * A GitHub Enterprise Server on loopback, with the repository acme/shop and its pull request 7, from `base` to `head`.
 * The test fails if any request or reply breaks GitHub's published schemas.
 */
export async function github(base, head) {
  const host = machine();
  const bare = folderOn(host, 'server/acme/shop.git');
  bare.git('init', '-q', '--bare', '-b', 'main');
  const author = folderOn(host, 'author');
  author.git('init', '-q', '-b', 'main');
  author.commit(base, 'Start');
  author.git('push', '-q', bare.dir, 'main');
  author.git('checkout', '-qb', 'cart');

  const faults = [];
  let ids = 5_000_000_000;
  const hub = {
    bare,
    author,
    pull: { state: 'open', fork: false, base: author.git('rev-parse', 'main') },
    pageSize: 100,
    threads: [],
    reviews: [],
    comments: [],
    /** The numbers of the pull requests. Only 7 has a conversation. */
    numbers: [7],
    /** The merge queue: `{ number, merged }` for each entry, from its front. */
    queue: [],
    /** A push is served once this has settled. */
    beforePush: () => null,
    /** The name of each API request so far. */
    requests: [],
    /** May give `{ status, body, headers }` in place of the reply. `serve` does the request and gives the usual one. */
    intercept: () => null,
    push(files, number = 7) {
      author.commit(files);
      author.git('push', '-qf', bare.dir, `HEAD:refs/pull/${number}/head`);
      return author.git('rev-parse', 'HEAD');
    },
    said(login, body, more) {
      const [, name, bot] = /^(.+?)(\[bot\])?$/.exec(login);
      return {
        ...{ id: `C_${++ids}`, fullDatabaseId: String(ids), url: `${hub.origin}/acme/shop/pull/7#c${ids}`, body },
        author: { __typename: bot ? 'Bot' : 'User', login: name },
        ...{ authorAssociation: 'NONE', viewerDidAuthor: login === 'viewer', isMinimized: false },
        ...{ state: 'SUBMITTED', diffHunk: '' },
        ...more,
      };
    },
    thread(path, line, comments, more) {
      const thread = {
        id: `T_${++ids}`,
        path,
        line,
        diffSide: 'RIGHT',
        isResolved: false,
        isOutdated: false,
        comments,
        ...more,
      };
      hub.threads.push(thread);
      return thread;
    },
    /** A clone on `main`, whose commands reach the mock. Git goes straight to the files. */
    clone(name, ...flags) {
      const env = { ...host.env, GITHUB_API_URL: `${hub.origin}/api/v3`, GITHUB_TOKEN: TOKEN };
      const clone = folderOn({ ...host, env }, name);
      const direct = `url.file://${host.base}/server/.insteadOf=${hub.origin}/`;
      clone.git('clone', '-q', '-c', direct, ...flags, `${hub.origin}/acme/shop.git`, '.');
      return clone;
    },
  };
  hub.push(head);

  const patchOf = (path) => bare.git('diff', 'main...refs/pull/7/head', '--', path).replace(/^[\s\S]*?(?=^@@)/m, '');
  const isInDiff = ({ path, line, side }) =>
    [...patchOf(path).matchAll(/^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/gm)].some((hunk) => {
      const [start, count = 1] = side === 'LEFT' ? hunk.slice(1, 3) : hunk.slice(3, 5);
      return line >= Number(start) && line < Number(start) + Number(count);
    });
  const refusal = (error) => ({
    status: 422,
    body: { message: 'Unprocessable Entity', errors: [error], documentation_url: hub.origin },
  });
  const created = (name, status, list, comment) => {
    list.push(comment);
    return { status, body: { ...exampleOf(ROUTES[name], status), body: comment.body, html_url: comment.url } };
  };

  const handlers = {
    pull({ parameters: { pull_number: number } }) {
      const body = {
        ...exampleOf(ROUTES.pull, 200),
        state: hub.pull.state,
        html_url: `${hub.origin}/acme/shop/pull/7`,
      };
      // The example's labels and teams lack fields that the schema requires.
      Object.assign(body, { labels: [], requested_teams: [] }, hub.pull.words);
      Object.assign(body.base, { ref: 'main', sha: hub.pull.base });
      Object.assign(body.head, {
        ref: 'cart',
        sha: hub.pull.head ?? bare.git('rev-parse', `refs/pull/${number}/head`),
      });
      body.user.type = hub.pull.bot ? 'Bot' : 'User';
      body.head.repo.id = body.base.repo.id + Number(hub.pull.fork);
      return { status: 200, body };
    },
    files({ parameters: { page = 1 }, url }) {
      const names = bare.git('diff', '--name-only', 'main...refs/pull/7/head').split('\n');
      const [example] = exampleOf(ROUTES.files, 200);
      const body = names
        .slice((page - 1) * hub.pageSize, page * hub.pageSize)
        .map((filename) => ({ ...example, filename, patch: patchOf(filename) }));
      url.searchParams.set('page', Number(page) + 1);
      return { status: 200, body, headers: page * hub.pageSize < names.length ? { link: `<${url}>; rel="next"` } : {} };
    },
    review({ body: { body, comments, event, commit_id } }) {
      if (!comments.every(isInDiff)) return refusal('Line could not be resolved');
      if (body.length > 65_536) return refusal('Body is too long');
      for (const { path, line, side, body: text } of comments)
        hub.thread(path, line, [hub.said('viewer', text)], { diffSide: side });
      return created('review', 200, hub.reviews, hub.said('viewer', body, { state: 'COMMENTED', event, commit_id }));
    },
    reply({ parameters, body: { body } }) {
      const thread = hub.threads.find(({ comments }) => comments[0].fullDatabaseId === parameters.comment_id);
      return thread ? created('reply', 201, thread.comments, hub.said('viewer', body)) : failure(404, 'Not Found');
    },
    comment: ({ body: { body } }) => created('comment', 201, hub.comments, hub.said('viewer', body)),
    edit({ parameters, body: { body } }) {
      const comment = hub.comments.find(({ fullDatabaseId }) => fullDatabaseId === parameters.comment_id);
      return comment ? created('edit', 200, [], Object.assign(comment, { body })) : failure(404, 'Not Found');
    },
  };

  const paged =
    (nodes) =>
    ({ first, after }) => {
      if (!(first >= 1 && first <= 100)) throw new Error('A connection needs a "first" from 1 to 100.');
      const end = Number(after ?? 0) + Math.min(first, hub.pageSize);
      return {
        nodes: nodes.slice(Number(after ?? 0), end),
        pageInfo: { hasNextPage: end < nodes.length, endCursor: `${end}` },
      };
    };
  const threadNode = (thread) => ({
    ...thread,
    __typename: 'PullRequestReviewThread',
    comments: paged(thread.comments),
  });
  const pullNode = () => ({
    reviewThreads: paged(hub.threads.map(threadNode)),
    reviews: paged(hub.reviews),
    comments: paged(hub.comments),
    mergeQueue: {
      entries: paged(
        hub.queue.map(({ number, merged }, at) => ({
          position: at + 1,
          headCommit: { oid: merged },
          pullRequest: { number, headRefOid: bare.git('rev-parse', `refs/pull/${number}/head`) },
        })),
      ),
    },
  });
  const exists = (owner, name, number) => `${owner}/${name}` === 'acme/shop' && hub.numbers.includes(Number(number));
  const setResolved =
    (isResolved) =>
    ({ input }) => ({
      thread: Object.assign(
        hub.threads.find(({ id }) => id === input.threadId),
        { isResolved },
      ),
    });
  const root = {
    repository: ({ owner, name }) => ({
      pullRequest: ({ number }) => (exists(owner, name, number) ? pullNode() : null),
    }),
    resolveReviewThread: setResolved(true),
    unresolveReviewThread: setResolved(false),
    node: ({ id }) => threadNode(hub.threads.find((thread) => thread.id === id)),
  };

  async function api({ method, headers }, url, body) {
    const isSignedIn = headers.authorization === `token ${TOKEN}`;
    const answer = async (name, serve) => {
      hub.requests.push(name);
      return isSignedIn ? ((await hub.intercept(name, serve)) ?? serve()) : failure(401, 'Bad credentials');
    };
    if (`${method} ${url.pathname}` === 'POST /api/graphql') {
      return answer(body.query.startsWith('mutation') ? 'mutation' : 'graphql', async () => {
        const result = await execute(body, root);
        faults.push(...(result.errors ?? []).map(String));
        return { status: 200, body: result };
      });
    }
    for (const [name, route] of Object.entries(ROUTES)) {
      const pattern = new RegExp(`^${route.replace(' ', ' /api/v3').replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`);
      const found = pattern.exec(`${method} ${url.pathname}`)?.groups;
      if (!found) continue;
      const request = { parameters: { ...found, ...Object.fromEntries(url.searchParams) }, body, url };
      const isThere = exists(found.owner, found.repo, found.pull_number ?? found.issue_number ?? 7);
      const reply = await answer(name, () => (isThere ? handlers[name](request) : failure(404, 'Not Found')));
      faults.push(...requestFaults(route, request), ...replyFaults(route, reply.status, reply.body));
      return reply;
    }
    throw new Error(`No route for ${method} ${url.pathname}`);
  }

  /** Git's own server, behind the login that a workflow's token gives. */
  async function git({ method, headers }, url, input) {
    if (headers.authorization !== `Basic ${btoa(`x-access-token:${TOKEN}`)}`) return failure(401, 'Bad credentials');
    if (url.pathname.endsWith('/git-receive-pack')) await hub.beforePush();
    const child = spawn('git', ['http-backend'], {
      env: {
        ...{ ...host.env, GIT_PROJECT_ROOT: `${host.base}/server`, GIT_HTTP_EXPORT_ALL: '1', REMOTE_USER: 'viewer' },
        ...{ REQUEST_METHOD: method, PATH_INFO: url.pathname, QUERY_STRING: url.search.slice(1) },
        ...{ CONTENT_TYPE: headers['content-type'], HTTP_CONTENT_ENCODING: headers['content-encoding'] },
        GIT_PROTOCOL: headers['git-protocol'],
      },
    });
    child.stdin.on('error', () => {}).end(input);
    const output = await buffer(child.stdout);
    const end = output.indexOf('\r\n\r\n');
    const fields = Object.fromEntries(
      output
        .subarray(0, end)
        .toString()
        .toLowerCase()
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    return { status: Number.parseInt(fields.status ?? '200', 10), headers: fields, body: output.subarray(end + 4) };
  }

  hub.origin = await listen(async (request, response) => {
    const [url, input] = [new URL(request.url, hub.origin), await buffer(request)];
    const replying = url.pathname.startsWith('/api/')
      ? api(request, url, input.length ? JSON.parse(input) : undefined)
      : git(request, url, input);
    const { status, headers, body } = await replying.catch((error) => {
      faults.push(error.stack);
      return failure(400, 'The mock failed');
    });
    response
      .writeHead(status, { 'content-type': 'application/json', ...headers })
      .end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
  onTestFinished(() => expect(faults).toEqual([]));
  return hub;
}

export function failure(status, message, headers = {}) {
  return { status, body: { message, documentation_url: 'https://docs.github.com/rest' }, headers };
}
