import { requireCase } from '../cases/find-case.js';
import { GainsayError, hasCode } from '../core/errors.js';
import { type Reviewed, reviewPost } from '../formats/pull/review-post.js';
import { viewLedger } from '../ledger/view.js';
import { type DryRun, dryRun } from '../review/dry-run.js';
import type { ReviewOptions } from '../review/prepare/prepare-review.js';
import type { ReviewResult } from '../review/result.js';
import { review } from '../review/review.js';
import { openWorkspace, refuseIfNested, type Workspace } from '../workspace/workspace.js';
import { type Pull, type PullView, pullCaseName, pullView } from './open.js';
import { selectPull } from './select.js';

export interface PullReviewOptions extends ReviewOptions {
  pr: number;
  /** Publish the round on the pull request. */
  post?: boolean | undefined;
}

export interface PullReviewResult extends ReviewResult {
  pull: PullView;
  /** The URL of what this run posted, if anything. */
  posted: string[];
}

/** Holds one round on a pull request, without checking it out. */
export async function reviewPull(options: PullReviewOptions): Promise<PullReviewResult> {
  const workspace = openWorkspace(options);
  const { pull, settled } = await preparePullReview(workspace, options);
  const result = await review(settled);
  const posted = options.post ? await publish(workspace, pull, result) : [];
  return { ...result, warnings: [...result.warnings, ...workspace.warnings], pull: pullView(pull), posted };
}

export async function dryRunPull(options: PullReviewOptions): Promise<DryRun> {
  return dryRun((await preparePullReview(openWorkspace(options), options)).settled);
}

async function preparePullReview(
  workspace: Workspace,
  options: PullReviewOptions,
): Promise<{ pull: Pull; settled: ReviewOptions }> {
  refuseIfNested(workspace);
  const { pull, selection } = await selectPull(workspace, options);
  const settled = {
    ...options,
    ...selection,
    untrusted: true,
    case: options.case ?? (options.new ? undefined : pullCaseName(viewLedger(workspace.store), pull)),
    // The files in the work tree belong to some other branch.
    feedback: options.feedback ?? (options.feedbackTo === undefined ? ('off' as const) : undefined),
  };
  return { pull, settled };
}

async function publish(workspace: Workspace, pull: Pull, result: ReviewResult): Promise<string[]> {
  const kase = requireCase(viewLedger(workspace.store), result.case);
  const { digest } = result.subject;
  const held = kase.rounds.findLast(({ number, subject }) => number === result.round && subject.digest === digest);
  try {
    return await postReview(workspace, pull, { kase, round: held ?? null, outcome: result.outcome, digest });
  } catch (error) {
    if (!(error instanceof GainsayError)) throw error;
    throw new GainsayError(
      error.code,
      `${error.message}\nThe round is recorded in case ${kase.label} (${result.outcome}). The same command posts it, and repeats no review.`,
    );
  }
}

async function postReview(
  workspace: Workspace,
  { github, head, sanitize }: Pull,
  reviewed: Reviewed,
): Promise<string[]> {
  const [conversation, patches] = await Promise.all([github.conversation(), github.patches()]);
  const post = reviewPost(reviewed, { conversation, patches, sanitize });
  if (!post) return [];
  try {
    return [await github.review(head.commit, post)];
  } catch (error) {
    const plain = reviewPost(reviewed, { conversation, patches: new Map(), sanitize });
    // GitHub refuses a whole review for one line that it cannot place, as after a push.
    if (!hasCode(error, 'github-refused') || post.comments.length === 0 || !plain) throw error;
    const url = await github.review(head.commit, plain);
    workspace.warn("GitHub refused the line comments, so the findings are in the review's body.");
    return [url];
  }
}
