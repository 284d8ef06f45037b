import * as z from 'zod';
import type { ReviewPost, Thread } from '../../formats/pull/model.js';
import { type Connection, connect } from './client.js';
import { readConversation } from './conversation.js';

export interface PullFacts {
  url: string;
  isOpen: boolean;
  /** Its head is in another repository, so anyone may have written it. */
  isFork: boolean;
  head: { branch: string; commit: string };
  base: { branch: string; commit: string };
}

export type PullRequest = ReturnType<typeof pullRequest>;

const sideSchema = z.object({
  ref: z.string(),
  sha: z.string().regex(/^[0-9a-f]{40,64}$/),
  repo: z.object({ id: z.number() }).nullable(),
});
const pullSchema = z.object({ html_url: z.string(), state: z.string(), head: sideSchema, base: sideSchema });
const filesSchema = z.array(z.object({ filename: z.string(), patch: z.string().default('') }));

/** A post that seems to have failed may have arrived, so sending it again could post it twice. */
const NO_RETRY = { request: { retries: 0 } };

/** One pull request on GitHub. Each method rejects with a `GainsayError`, and those that post give the post's URL. */
export function pullRequest(connection: Connection) {
  const send = connect(connection);
  const post = (route: string, fields: object): Promise<string> =>
    send('post to', async ({ request }, { owner, repo }) => {
      const { data } = await request(`POST /repos/{owner}/{repo}/${route}`, { owner, repo, ...fields, ...NO_RETRY });
      return z.object({ html_url: z.string() }).parse(data).html_url;
    });
  const { number } = connection;
  return {
    facts: (): Promise<PullFacts> =>
      send('read', async ({ request }, pull) => {
        const { data } = await request('GET /repos/{owner}/{repo}/pulls/{pull_number}', pull);
        const { html_url: url, state, head, base } = pullSchema.parse(data);
        return {
          url,
          isOpen: state === 'open',
          isFork: head.repo?.id !== base.repo?.id,
          head: { branch: head.ref, commit: head.sha },
          base: { branch: base.ref, commit: base.sha },
        };
      }),
    conversation: () => readConversation(send),
    /** GitHub's own diff, by path. Only its lines take comments. */
    patches: () =>
      send('read', async ({ paginate }, pull) => {
        const files = await paginate('GET /repos/{owner}/{repo}/pulls/{pull_number}/files', { ...pull, per_page: 100 });
        return new Map(filesSchema.parse(files).map(({ filename, patch }) => [filename, patch]));
      }),
    /** Always as a comment: a model must not approve or block in a person's name. */
    review: (commit: string, review: ReviewPost) =>
      post(`pulls/${number}/reviews`, { commit_id: commit, event: 'COMMENT', ...review }),
    reply: ({ replyTo }: Thread, body: string) =>
      post(`pulls/${number}/comments/{comment_id}/replies`, { comment_id: replyTo, body }),
    comment: (body: string) => post(`issues/${number}/comments`, { body }),
  };
}
