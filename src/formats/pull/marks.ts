import type { Comment } from './model.js';

/** What a post is or holds: a review of one revision, a finding, or the answer to one. */
type Kind = 'review' | 'finding' | 'answer';

/** A line that GitHub does not show, by which a later run knows what is posted. */
export function mark(kind: Kind, key: string): string {
  return `<!-- gainsay:${kind}:${key} -->`;
}

/** Anyone can paste a mark, to keep a finding off the page or a comment out of `receive`. Theirs do not count. */
export function marksIn(kind: Kind, ...comments: Comment[]): string[] {
  const pattern = new RegExp(`^<!-- gainsay:${kind}:([0-9a-f.]+) -->$`, 'gm');
  return comments
    .filter(({ isTrusted }) => isTrusted)
    .flatMap(({ body }) => [...body.matchAll(pattern)].map(([, key = '']) => key));
}
