import { requireCase } from '../cases/find-case.js';
import { withAdvice } from '../core/errors.js';
import { viewLedger } from '../ledger/view.js';
import { type DryRun, dryRun } from '../review/dry-run.js';
import type { ReviewResult } from '../review/result.js';
import {
  type ReviewAndProveOptions,
  type ReviewAndProveResult,
  reviewAndProve,
} from '../workflows/prove/review-and-prove.js';
import { loadConfig } from '../workspace/config.js';
import { openWorkspace, refuseIfNested, type Workspace } from '../workspace/workspace.js';
import { type Pull, type PullView, pullCaseName, pullView, selectPull } from './open.js';
import { postStatus } from './post.js';

export interface PullReviewOptions extends ReviewAndProveOptions {
  pr: number;
  /** Publish the round on the pull request. */
  post?: boolean | undefined;
}

export interface PullReviewResult extends ReviewAndProveResult {
  pull: PullView;
  /** The URL of each post that this run made or changed. */
  posted: string[];
}

/** Holds one round on a pull request, without checking it out. */
export async function reviewPull(options: PullReviewOptions): Promise<PullReviewResult> {
  const workspace = openWorkspace(options);
  const { pull, settled } = await preparePullReview(workspace, options);
  const result = await reviewAndProve(settled);
  // What is posted goes by the base's signers, as the round did.
  if (options.post) await loadConfig({ ...workspace, warn: () => {} }, settled.policyFrom);
  const posted = options.post ? await publish(workspace, pull, result) : [];
  return { ...result, warnings: [...result.warnings, ...workspace.warnings], pull: pullView(pull), posted };
}

export async function dryRunPull(options: PullReviewOptions): Promise<DryRun> {
  return dryRun((await preparePullReview(openWorkspace(options), options)).settled);
}

async function preparePullReview(
  workspace: Workspace,
  options: PullReviewOptions,
): Promise<{ pull: Pull; settled: ReviewAndProveOptions }> {
  refuseIfNested(workspace);
  const { pull, selection } = await selectPull(workspace, options);
  return { pull, settled: withPullDefaults(workspace, pull, { ...options, ...selection }) };
}

/** The options with which any pull request is reviewed: as a stranger's work, in its own case. */
export function withPullDefaults(workspace: Workspace, pull: Pull, options: PullReviewOptions): PullReviewOptions {
  return {
    ...options,
    untrusted: true,
    description: pull.description,
    case: options.case ?? (options.new ? undefined : pullCaseName(viewLedger(workspace.store), pull)),
    // The files in the work tree belong to some other branch.
    feedback: options.feedback ?? (options.feedbackTo === undefined ? ('off' as const) : undefined),
  };
}

async function publish(workspace: Workspace, pull: Pull, result: ReviewResult): Promise<string[]> {
  const kase = requireCase(viewLedger(workspace.store), result.case);
  const { subject, gate_open: open, in_the_way, next } = result;
  const status = { kase, commit: pull.head.commit, digest: subject.digest, open, in_the_way, next };
  return postStatus(workspace, pull, status).catch((error) => {
    const recorded = `The round is recorded in case ${kase.label} (${result.outcome}).`;
    throw withAdvice(error, `${recorded} The same command posts it, and repeats no review.`);
  });
}
