import * as z from 'zod';
import type { Comment, Conversation } from '../../formats/pull/model.js';
import type { Send } from './client.js';

const COMMENT_FIELDS = 'id fullDatabaseId body url isMinimized viewerDidAuthor author { __typename login }';
const THREAD_COMMENT_FIELDS = `${COMMENT_FIELDS} state diffHunk`;

function page(name: string, fields: string, after = ''): string {
  return `${name}(first: 100${after}) { nodes { ${fields} } pageInfo { hasNextPage endCursor } }`;
}

const LISTS = {
  reviewThreads: `id path line diffSide isResolved isOutdated ${page('comments', THREAD_COMMENT_FIELDS)}`,
  reviews: `${COMMENT_FIELDS} state`,
  comments: COMMENT_FIELDS,
};

function pullQuery(fields: string, variables = ''): string {
  return `query ($owner: String!, $repo: String!, $pull_number: Int!${variables}) {
    repository(owner: $owner, name: $repo) { pullRequest(number: $pull_number) { ${fields} } }
  }`;
}

const MORE_OF_THREAD = `query ($id: ID!, $cursor: String) {
  node(id: $id) { ... on PullRequestReviewThread { ${page('comments', THREAD_COMMENT_FIELDS, ', after: $cursor')} } }
}`;

const commentSchema = z.object({
  id: z.string(),
  body: z.string(),
  url: z.string(),
  isMinimized: z.boolean(),
  viewerDidAuthor: z.boolean(),
  author: z.object({ __typename: z.string(), login: z.string() }).nullable(),
  state: z.string().default(''),
  fullDatabaseId: z.coerce.string().default(''),
  diffHunk: z.string().default(''),
});

const pageSchema = z.object({
  nodes: z.array(z.unknown()),
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() }),
});
type Page = z.infer<typeof pageSchema>;

const threadSchema = z.object({
  id: z.string(),
  path: z.string(),
  line: z.number().nullable(),
  diffSide: z.string(),
  isResolved: z.boolean(),
  isOutdated: z.boolean(),
  comments: pageSchema,
});

const pullSchema = z.object({ repository: z.object({ pullRequest: z.record(z.string(), pageSchema) }) });
const nodeSchema = z.object({ node: z.object({ comments: pageSchema }) });

/** The author of whatever a workflow posts with its own token. */
const WORKFLOWS = 'github-actions';

/** Every thread, review and comment. Only GraphQL says which threads are resolved. Most take one request. */
export function readConversation(send: Send): Promise<Conversation> {
  return send('read', async ({ graphql }, pull) => {
    const listsIn = (reply: unknown): Record<string, Page> => pullSchema.parse(reply).repository.pullRequest;
    const firstPages = Object.entries(LISTS).map(([name, fields]) => page(name, fields));
    const first = listsIn(await graphql(pullQuery(firstPages.join(' ')), pull));
    const list = (name: keyof typeof LISTS): Promise<unknown[]> =>
      readAllPages(first[name], async (cursor) => {
        const query = pullQuery(page(name, LISTS[name], ', after: $cursor'), ', $cursor: String');
        return listsIn(await graphql.paginate(query, { ...pull, cursor }))[name];
      });

    const threads: Conversation['threads'] = [];
    for (const node of await list('reviewThreads')) {
      const { comments, diffSide, line, ...thread } = threadSchema.parse(node);
      const rest = async (cursor: string | null): Promise<Page> =>
        nodeSchema.parse(await graphql.paginate(MORE_OF_THREAD, { id: thread.id, cursor })).node.comments;
      const said = z.array(commentSchema).parse(await readAllPages(comments, rest));
      threads.push({
        ...thread,
        line: diffSide === 'RIGHT' && !thread.isOutdated ? line : null,
        hunk: said[0]?.diffHunk ?? '',
        replyTo: said[0]?.fullDatabaseId ?? '',
        comments: said.map(toComment),
      });
    }
    const reviews = z.array(commentSchema).parse(await list('reviews'));
    const comments = z.array(commentSchema).parse(await list('comments'));
    return {
      threads,
      reviews: reviews.map((review) => ({ ...toComment(review), state: review.state })),
      comments: comments.map(toComment),
    };
  });
}

async function readAllPages(
  first: Page | undefined,
  rest: (cursor: string | null) => Promise<Page | undefined>,
): Promise<unknown[]> {
  const { nodes, pageInfo } = pageSchema.parse(first);
  const more = pageInfo.hasNextPage ? pageSchema.parse(await rest(pageInfo.endCursor)).nodes : [];
  return [...nodes, ...more].filter((node) => node !== null);
}

function toComment({ id, body, url, author, ...said }: z.infer<typeof commentSchema>): Comment {
  const isBot = author?.__typename === 'Bot';
  return {
    id,
    body,
    url,
    // GitHub's own name for an account that has been deleted.
    author: author?.login ?? 'ghost',
    isBot,
    restId: said.fullDatabaseId,
    isOurs: said.viewerDidAuthor,
    isTrusted: said.viewerDidAuthor || (isBot && author.login === WORKFLOWS),
    isHidden: said.isMinimized || said.state === 'PENDING',
  };
}
