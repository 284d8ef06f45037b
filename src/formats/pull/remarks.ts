import { fenced } from '../../core/markdown.js';
import type { Severity } from '../../core/review.js';
import { normalized, sha256, shortened } from '../../core/text.js';
import { maskData } from '../../credentials/mask.js';
import { readHeading } from './comment-heading.js';
import { splitFoldedClaims } from './folded-claims.js';
import { isSummary, marksIn } from './marks.js';
import type { Comment, Conversation, Thread } from './model.js';

/** Something said on a pull request that is owed an answer. */
export interface Remark {
  /** GitHub's id, which stays when the words change. */
  id: string;
  author: string;
  url: string;
  title: string;
  severity: Severity;
  /** It names no severity, so `severity` is only what is usual for such a comment. */
  unrated: boolean;
  path: string | null;
  line: number | null;
  /** All that was said, without Gainsay's own answers. */
  said: string;
  /** Null for a review's body and a bot's comment. */
  thread: Thread | null;
  /** Set if Gainsay posted it, as this finding. */
  fingerprint: string | null;
  /** Whether someone has spoken since it was first posted. */
  hasReplies: boolean;
  /** Whether an answer of Gainsay's is the thread's last word. */
  isAnswered: boolean;
  /** On the first claim of a bot's body: the parts of that body which make no claim. */
  unclaimed?: string[];
}

const HUNK_LINES = 12;

/** The open threads, the reviews' bodies and the bots' comments. `isKnown` says if a finding is in the ledger here. */
export function remarksIn(given: Conversation, isKnown: (fingerprint: string) => boolean): Remark[] {
  // Masked before it is cut into titles and excerpts, which could leave part of a credential.
  const conversation = maskData(given);
  const threads = conversation.threads.filter(({ isResolved }) => !isResolved);
  const summaries = conversation.comments.filter(isSummary).map((summary) => ({ ...summary, state: 'COMMENTED' }));
  const reviews = [...conversation.reviews.filter(({ state }) => state !== 'DISMISSED'), ...summaries];
  return [
    ...threads.flatMap((thread) => toRemarks(thread.id, thread.comments, 'major', thread)),
    ...reviews.flatMap((review) => {
      const whole = toRemarks(review.id, [review], review.state === 'CHANGES_REQUESTED' ? 'major' : 'minor');
      if (marksIn('review', review).length === 0 && !isSummary(review))
        return whole.flatMap((remark) => unfold(remark, review));
      // A review or a summary of Gainsay's own says nothing but the findings in it.
      const own = marksIn('finding', review);
      if (!own.every(isKnown)) return whole.map((remark) => ({ ...remark, fingerprint: null }));
      return own.flatMap((fingerprint) =>
        whole.map((one) => ({ ...one, id: `${one.id}:${fingerprint}`, fingerprint })),
      );
    }),
    ...conversation.comments
      .filter((one) => one.isBot && !isSummary(one))
      .flatMap((one) => toRemarks(one.id, [one], 'minor').flatMap((remark) => unfold(remark, one))),
  ];
}

/** What the author is told about a remark's place, after what was said. */
export function describeContext({ thread }: Remark): string {
  if (!thread?.hunk) return thread?.isOutdated ? 'Outdated: the code has changed since this was written.' : '';
  const lead = thread.isOutdated ? 'Outdated: the code has changed since this was written, on' : 'Written on';
  const hunk = normalized(thread.hunk)
    .split('\n')
    .slice(-HUNK_LINES)
    .map((line) => shortened(line, 300));
  return `${lead} the last line of:\n${fenced(hunk.join('\n'), 'diff')}`;
}

function toRemarks(id: string, all: Comment[], usual: Severity, thread: Thread | null = null): Remark[] {
  const isAnswer = (comment: Comment | undefined): boolean => !!comment && marksIn('answer', comment).length > 0;
  const comments = all
    .filter((comment) => !comment.isHidden && !isAnswer(comment))
    .map((comment) => ({ comment, text: visible(comment.body) }))
    .filter(({ text }) => text !== '');
  const [first] = comments;
  if (!first) return [];
  const said = comments.map(({ comment, text }) => `${comment.author} wrote:\n${text}`).join('\n\n');
  const { title, severity } = readHeading(first.text);
  return [
    {
      id,
      author: first.comment.author,
      url: first.comment.url,
      title,
      severity: severity ?? usual,
      unrated: severity === null,
      path: thread?.path ?? null,
      line: thread?.line ?? null,
      said,
      thread,
      fingerprint: marksIn('finding', first.comment)[0] ?? null,
      hasReplies: comments.length > 1,
      isAnswered: isAnswer(all.at(-1)),
    },
  ];
}

/** Without HTML comments that start a line. People do not see them, so the author must not be steered by them. */
function visible(body: string): string {
  return normalized(body)
    .replace(/^ {0,3}<!--[\s\S]*?(?:-->|$(?![\s\S]))/gm, '')
    .replaceAll('\u200B', '')
    .trim();
}

/** A body that folds claims away gives a remark for each. What a person wrote around them is a remark too. */
function unfold(whole: Remark, { body, author, isBot }: Comment): Remark[] {
  const { claims, rest } = splitFoldedClaims(visible(body));
  if (claims.length === 0) return [whole];
  const remarks = claims.map(({ title, severity, path, line, text }, index) => ({
    ...whole,
    id: `${whole.id}:${sha256(`${path}\n${line}\n${title}`).slice(0, 16)}`,
    ...{ title, severity: severity ?? 'minor', unrated: severity === null, path, line },
    said: `${author} wrote:\n${text}`,
    unclaimed: isBot && index === 0 ? rest : [],
  }));
  if (isBot || rest.length === 0) return remarks;
  const { title, severity } = readHeading(rest.join('\n\n'));
  const said = `${author} wrote:\n${rest.join('\n\n')}`;
  return [{ ...whole, title, severity: severity ?? whole.severity, unrated: severity === null, said }, ...remarks];
}
