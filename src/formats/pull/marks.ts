import type { Comment } from './model.js';

/** What a post is or holds: line comments, the summary, a finding, an answer, or the threads that we resolved. */
type Kind = 'review' | 'summary' | 'finding' | 'answer' | 'resolved';

/** A line that GitHub does not show, by which a later run knows what is posted. */
export function mark(kind: Kind, key: string): string {
  return `<!-- gainsay:${kind}:${key} -->`;
}

/** The keys of the marks that Gainsay wrote, here or in the Action. Anyone else may have pasted theirs. */
export function marksIn(kind: Kind, ...comments: Comment[]): string[] {
  const pattern = new RegExp(`^<!-- gainsay:${kind}:([0-9a-f.]+) -->\\r?$`, 'gm');
  return comments
    .filter(({ isTrusted }) => isTrusted)
    .flatMap(({ body }) => [...body.matchAll(pattern)].map(([, key = '']) => key));
}

/** Only a mark that our own identity wrote can keep a finding off the page, or have us resolve a thread. */
export function findOwnMarks(kind: Kind, comment: Comment | undefined): string[] {
  return comment?.isOurs ? marksIn(kind, comment) : [];
}

export const SUMMARY_MARK = mark('summary', '1');

/** The mark must open the comment: every workflow posts under one name, and another may quote a stranger's text. */
export function isSummary({ isTrusted, body }: Comment): boolean {
  return isTrusted && body.startsWith(SUMMARY_MARK);
}
