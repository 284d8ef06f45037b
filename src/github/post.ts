import { errorMessage, hasCode } from '../core/errors.js';
import { isSummary } from '../formats/pull/marks.js';
import type { Conversation, Thread } from '../formats/pull/model.js';
import { buildReview, listPullFindings } from '../formats/pull/review-post.js';
import { buildSummary, isClosed, type PullStatus } from '../formats/pull/summary.js';
import { markResolved, planThreads } from '../formats/pull/threads.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Pull } from './open.js';

/**
 * Brings the pull request up to date: threads for new findings, our old threads, and the summary comment. It posts only
 * what is missing, so it can be run again after any failure. Gives the URL of each post that it made or changed.
 */
export async function postStatus(workspace: Workspace, pull: Pull, status: PullStatus): Promise<string[]> {
  const { github, sanitize } = pull;
  let conversation = await github.conversation();
  const urls = await postLineComments(workspace, pull, status, conversation);
  // The summary links to the new threads.
  if (urls.length > 0) conversation = await github.conversation();

  const findings = listPullFindings(status.kase, conversation);
  const summary = conversation.comments.findLast((one) => one.isOurs && !one.isHidden && isSummary(one));
  const changed = await changeThreads(
    workspace,
    pull,
    planThreads(findings, (one) => isClosed(status, one), summary),
  );
  const body = `${buildSummary(status, findings, sanitize)}\n\n${markResolved(findings, changed, summary)}`.trimEnd();
  if (summary?.body !== body) urls.push(await (summary ? github.edit(summary, body) : github.comment(body)));
  return urls;
}

async function postLineComments(
  workspace: Workspace,
  { github, sanitize }: Pull,
  status: PullStatus,
  conversation: Conversation,
): Promise<string[]> {
  const review = buildReview(status, { conversation, patches: await github.patches(), sanitize });
  try {
    return review ? [await github.review(status.commit, review)] : [];
  } catch (error) {
    // GitHub refuses a whole review for one line that it cannot place, as after a push.
    if (!hasCode(error, 'github-refused')) throw error;
    workspace.warn('GitHub refused the line comments, so the findings are in the summary comment.');
    return [];
  }
}

/** Gives each thread that it changed, and whether it is now resolved. A failure must not keep the summary back. */
async function changeThreads(
  workspace: Workspace,
  { github }: Pull,
  wanted: { thread: Thread; resolve: boolean }[],
): Promise<Map<Thread, boolean>> {
  const changed = new Map<Thread, boolean>();
  try {
    for (const { thread, resolve } of wanted) {
      await github.setResolved(thread, resolve);
      thread.isResolved = resolve;
      changed.set(thread, resolve);
    }
  } catch (error) {
    workspace.signal?.throwIfAborted();
    const cause = hasCode(error, 'github-forbidden') ? 'That takes "contents: write".' : errorMessage(error);
    workspace.warn(`Some threads were not resolved or reopened. ${cause}`);
  }
  return changed;
}
