import type { Finding } from '../../core/case.js';
import { paragraphs, sha256 } from '../../core/text.js';
import { mark, marksIn } from './marks.js';
import { type Conversation, MAX_BODY_LENGTH, type Thread } from './model.js';
import type { Remark } from './remarks.js';
import type { Sanitize } from './sanitize.js';

export interface AnswerPost {
  /** Null for a comment on the pull request itself, which answers remarks that have no thread. */
  thread: Thread | null;
  body: string;
}

/** The answers that the pull request does not have yet. */
export function answerPosts(
  answered: { remark: Remark; finding: Finding }[],
  { threads, comments }: Conversation,
  sanitize: Sanitize,
): AnswerPost[] {
  const keys = [...comments, ...threads.flatMap((thread) => thread.comments)].flatMap((one) => marksIn('answer', one));
  const latest = new Map(keys.map((key) => key.split('.') as [string, string]));
  const posts: AnswerPost[] = [];
  let gathering: AnswerPost | null = null;
  for (const { remark, finding } of answered) {
    const { disposition, state, label } = finding;
    if (!disposition || (disposition.workflow === 'review' && state === 'open')) continue;
    const [to, words] = [remark.id, `${state}\n${disposition.text}`].map((text) => sha256(text).slice(0, 16)) as [
      string,
      string,
    ];
    if (latest.get(to) === words) continue;
    const checks =
      disposition.workflow === 'receive' &&
      disposition.proof?.passed.flatMap(({ command, exit_code }) => (exit_code === 0 ? command : [])).join('; ');
    const { thread, author, url } = remark;
    const body = paragraphs(
      !thread &&
        `On [what ${sanitize(author)} wrote](<${encodeURI(url)}>): ${sanitize(finding.claims[0]?.title ?? '')}`,
      `**Gainsay, ${label}: ${state === 'open' ? 'still open' : state}.** ${sanitize(disposition.text, 4000)}`,
      checks && `Passed in a local checkout, which may not be pushed yet: ${sanitize(checks)}`,
      mark('answer', `${to}.${words}`),
    );
    if (!thread && gathering && gathering.body.length + body.length < MAX_BODY_LENGTH) {
      gathering.body += `\n\n${body}`;
      continue;
    }
    const post = { thread, body };
    posts.push(post);
    if (!thread) gathering = post;
  }
  return posts;
}
