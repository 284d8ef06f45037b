import * as z from 'zod';
import type { Send } from './client.js';

export interface QueueEntry {
  number: number;
  /** The pull request's head. */
  head: string;
  /** The queue's commit, which merges this pull request and all before it. Null until it is built. */
  merged: string | null;
}

const QUERY = `query ($owner: String!, $repo: String!, $pull_number: Int!, $cursor: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $pull_number) { mergeQueue {
    entries(first: 100, after: $cursor) {
      nodes { position headCommit { oid } pullRequest { number headRefOid } }
      pageInfo { hasNextPage endCursor }
    }
  } } }
}`;

const entrySchema = z.object({
  position: z.number(),
  headCommit: z.object({ oid: z.string() }).nullable(),
  pullRequest: z.object({ number: z.number(), headRefOid: z.string().regex(/^[0-9a-f]{40,64}$/) }),
});
const queueSchema = z.object({ entries: z.object({ nodes: z.array(entrySchema) }) });
const replySchema = z.object({ repository: z.object({ pullRequest: z.object({ mergeQueue: queueSchema }) }) });

/** The merge queue of the pull request's base branch, from its front. */
export function readQueue(send: Send): Promise<QueueEntry[]> {
  return send('read', async ({ graphql }, pull) => {
    const { nodes } = replySchema.parse(await graphql.paginate(QUERY, pull)).repository.pullRequest.mergeQueue.entries;
    return nodes
      .sort((a, b) => a.position - b.position)
      .map(({ pullRequest, headCommit }) => ({
        number: pullRequest.number,
        head: pullRequest.headRefOid,
        merged: headCommit?.oid ?? null,
      }));
  });
}
