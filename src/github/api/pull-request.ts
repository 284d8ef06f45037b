import * as z from 'zod';
import type { Comment, Patch, ReviewPost, Thread } from '../../formats/pull/model.js';
import { type Connection, connect } from './client.js';
import { readConversation } from './conversation.js';
import { readQueue } from './merge-queue.js';

export type PullFacts = z.infer<typeof factsSchema>;
export type PullRequest = ReturnType<typeof pullRequest>;

const sideSchema = z.object({
  ref: z.string(),
  sha: z.string().regex(/^[0-9a-f]{40,64}$/),
  repo: z.object({ id: z.number() }).nullable(),
});
const factsSchema = z
  .object({
    html_url: z.string(),
    title: z.string().default(''),
    body: z.string().nullish(),
    state: z.string(),
    user: z.object({ type: z.string() }).nullable(),
    head: sideSchema,
    base: sideSchema,
  })
  .transform(({ html_url: url, title, body, state, user, head, base }) => ({
    url,
    description: `${title}\n\n${body ?? ''}`.trim(),
    isOpen: state === 'open',
    /** Its head is in another repository, so anyone may have written it. */
    isFork: head.repo?.id !== base.repo?.id,
    /** A bot opened it, as Dependabot does, so it may bring in a stranger's code. */
    isByBot: user?.type === 'Bot',
    head: { branch: head.ref, commit: head.sha },
    base: { branch: base.ref, commit: base.sha },
  }));
const filesSchema = z.array(
  z.object({ filename: z.string(), previous_filename: z.string().optional(), patch: z.string().default('') }),
);

/** A post that seems to have failed may have arrived, so sending it again could post it twice. */
const NO_RETRY = { request: { retries: 0 } };

/** One pull request on GitHub. Each method rejects with a `GainsayError`, and those that post give the post's URL. */
export function pullRequest(connection: Connection) {
  const send = connect(connection);
  const post = (route: string, fields: object, method = 'POST'): Promise<string> =>
    send('post to', async ({ request }, { owner, repo }) => {
      const { data } = await request(`${method} /repos/{owner}/{repo}/${route}`, {
        owner,
        repo,
        ...fields,
        ...NO_RETRY,
      });
      return z.object({ html_url: z.string() }).parse(data).html_url;
    });
  const { number } = connection;
  return {
    facts: (): Promise<PullFacts> =>
      send('read', async ({ request }, pull) => {
        const { data } = await request('GET /repos/{owner}/{repo}/pulls/{pull_number}', pull);
        return factsSchema.parse(data);
      }),
    conversation: () => readConversation(send),
    queue: () => readQueue(send),
    /** GitHub's own diff, by each file's new and old path. Only its lines take comments. */
    patches: (): Promise<Map<string, Patch>> =>
      send('read', async ({ paginate }, pull) => {
        const files = await paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/files', { ...pull, per_page: 100 });
        const patches = new Map<string, Patch>();
        for (const { filename: path, previous_filename: old, patch: text } of filesSchema.parse(files)) {
          patches.set(path, { path, text });
          if (old && !patches.has(old)) patches.set(old, { path, text });
        }
        return patches;
      }),
    /** Always as a comment: a model must not approve or block in a person's name. */
    review: (commit: string, review: ReviewPost) =>
      post(`pulls/${number}/reviews`, { commit_id: commit, event: 'COMMENT', ...review }),
    reply: ({ replyTo }: Thread, body: string) =>
      post(`pulls/${number}/comments/{comment_id}/replies`, { comment_id: replyTo, body }),
    comment: (body: string) => post(`issues/${number}/comments`, { body }),
    edit: ({ restId }: Comment, body: string) =>
      post('issues/comments/{comment_id}', { comment_id: restId, body }, 'PATCH'),
    setResolved: ({ id }: Thread, resolved: boolean) =>
      send('post to', ({ graphql }) => {
        const name = resolved ? 'resolveReviewThread' : 'unresolveReviewThread';
        return graphql(`mutation ($id: ID!) { ${name}(input: { threadId: $id }) { thread { id } } }`, { id });
      }),
  };
}
