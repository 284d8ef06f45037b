import { readCase } from '../cases/find-case.js';
import { readHistory } from '../cases/related-cases.js';
import type { Case } from '../core/case.js';
import { GainsayError } from '../core/errors.js';
import { countRoundsSinceApproval, DEFAULT_MAX_ROUNDS } from '../core/round.js';
import { counted } from '../core/text.js';
import { expireKept } from '../ledger/kept.js';
import { assertWritable } from '../ledger/lock.js';
import { viewLedger } from '../ledger/view.js';
import { placeFeedback } from '../verdicts/feedback.js';
import type { Config } from '../workspace/config.js';
import { withScratch } from '../workspace/scratch.js';
import { openWorkspace, refuseIfNested, type Workspace } from '../workspace/workspace.js';
import { carryApproval } from './prepare/carry-approval.js';
import { type Prepared, prepareReview, type ReviewOptions } from './prepare/prepare-review.js';
import { rerunKept } from './prepare/rerun-kept.js';
import { buildResult, type Held, type ReviewResult } from './result.js';
import { closeInterrupted } from './round/close.js';
import { estimatedTokens, planRound, type RoundPlan } from './round/plan.js';
import { writeResumeCommand } from './round/resume-command.js';
import { holdRound } from './round/run-round.js';

const DEFAULT_MAX_TOKENS = 5_000_000;
const DEFAULT_KEEP_DAYS = 30;

/** Holds one round on a subject, and records it. */
export async function review(options: ReviewOptions = {}): Promise<ReviewResult> {
  return (await reviewIn(openWorkspace(options), options)).result;
}

interface Reviewed {
  result: ReviewResult;
  config: Config;
  /** The result with what has been recorded since, such as reproductions. */
  readAgain(): Promise<ReviewResult>;
}

/** Each stage is one step below; docs/architecture.md describes them. */
export async function reviewIn(workspace: Workspace, options: ReviewOptions): Promise<Reviewed> {
  refuseIfNested(workspace);
  if (workspace.repo) assertWritable(workspace.store);
  return withScratch(workspace, async (scratch) => {
    const prepared = await rerunKept(workspace, await prepareReview(workspace, options, scratch, true), scratch);
    const { target, request, feedback, config } = prepared;
    const report = async (held: Held): Promise<Reviewed> => ({
      result: await buildResult(workspace, prepared, options, held),
      config,
      readAgain: () =>
        buildResult(workspace, prepared, options, { ...held, kase: readCase(viewLedger(workspace.store), held.kase) }),
    });

    const carried = await carryApproval(workspace, prepared, scratch);
    if (carried) return report({ ...carried, calls: 0, feedback: [] });

    const plan = await planWithinLimits(workspace, prepared, options, scratch);
    const resumeCommand = writeResumeCommand(options);
    const held = await holdRound(workspace, { target, request, plan, scratch, resumeCommand });

    const written = feedback ? await placeFeedback(workspace, held, feedback) : [];
    expireKept(workspace.store, config.keep_days ?? DEFAULT_KEEP_DAYS);
    return report({ ...held, calls: plan.calls.length, feedback: written });
  });
}

async function planWithinLimits(
  workspace: Workspace,
  prepared: Prepared,
  options: ReviewOptions,
  scratch: string,
): Promise<RoundPlan> {
  let { kase, request } = prepared;
  let plan = planRound(workspace, kase, request);
  if (await closeInterrupted(workspace, prepared, { scratch, except: plan.resumes })) {
    const view = viewLedger(workspace.store);
    kase = readCase(view, prepared.target);
    request = { ...request, history: readHistory(workspace, view, request.material.subject, kase) };
    plan = planRound(workspace, kase, request);
  }
  if (!plan.resumes && !options.anotherRound) refusePastRoundLimit(kase, request.policy.max_rounds);
  refusePastCeiling(plan, request.prompt, options.maxTokens ?? prepared.config.max_tokens);
  return plan;
}

function refusePastRoundLimit(kase: Case, limit = DEFAULT_MAX_ROUNDS): void {
  const rounds = countRoundsSinceApproval(kase);
  if (rounds < limit) return;
  throw new GainsayError(
    'round-limit',
    `Case ${kase.label} has had ${counted(rounds, 'round')} without an approval, and the limit is ${limit}. A person decides now: ` +
      'they can go on with --another-round, or give a verdict of their own.',
  );
}

function refusePastCeiling(plan: RoundPlan, prompt: string, ceiling = DEFAULT_MAX_TOKENS): void {
  const tokens = estimatedTokens(plan, prompt);
  if (tokens <= ceiling) return;
  throw new GainsayError(
    'over-ceiling',
    `This round would send about ${counted(tokens, 'token')} in ${counted(plan.calls.length, 'call')}, and the ceiling is ` +
      `${ceiling.toLocaleString('en')}. Nothing was sent. See why with --dry-run, or raise it with --max-tokens.`,
  );
}
