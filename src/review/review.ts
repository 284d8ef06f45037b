import { readCase } from '../cases/find-case.js';
import { addVerdict, record } from '../cases/record.js';
import { readHistory } from '../cases/related-cases.js';
import type { Case, Round, Verdict } from '../core/case.js';
import { GainsayError } from '../core/errors.js';
import type { Outcome } from '../core/events.js';
import { isHeldIn, ranked } from '../core/finding.js';
import {
  type FindingView,
  findingView,
  type ReviewView,
  roundView,
  type SubjectView,
  subjectView,
} from '../core/public-views.js';
import { collectVotes, isIncremental } from '../core/round.js';
import { standingOf } from '../core/standing.js';
import { counted } from '../core/text.js';
import { expireKept } from '../ledger/kept.js';
import { assertWritable } from '../ledger/lock.js';
import { viewLedger } from '../ledger/view.js';
import type { LeftOut } from '../subjects/rules/left-out.js';
import { openCheckout, selectorWords } from '../subjects/select.js';
import { placeFeedback } from '../verdicts/feedback.js';
import { type InTheWay, showInTheWay } from '../verdicts/in-the-way.js';
import { withScratch } from '../workspace/scratch.js';
import { openWorkspace, refuseIfNested, type Workspace } from '../workspace/workspace.js';
import { approvalToCarry } from './prepare/carry-approval.js';
import { type Prepared, prepareReview, type ReviewOptions } from './prepare/prepare-review.js';
import { closeAbandoned } from './round/close-interrupted.js';
import { estimatedTokens, planRound, type RoundPlan } from './round/plan.js';
import { holdRound } from './round/run-round.js';

export interface ReviewResult extends InTheWay {
  case: string;
  /** For a carried approval, the round that gave it; 0 if a person did. */
  round: number;
  outcome: Outcome;
  /** Why it is inconclusive. */
  reason: string | null;
  reviews: ReviewView[];
  /** What this round raised or held to, ranked. */
  findings: FindingView[];
  /** Findings of other rounds that are still open. */
  earlier: FindingView[];
  /** Whether all that is left are findings that the author has declined and reviewers hold to. */
  dispute: boolean;
  /** Whether an approval now stands for this content. */
  gate_open: boolean;
  subject: SubjectView;
  new_case: boolean;
  /** How many calls this run made. None, if the last round was shown again. */
  calls: number;
  /** Whether an approval was carried across a rebase in place of a round. */
  carried: boolean;
  incremental: boolean;
  left_out: LeftOut[];
  untracked: string[];
  /** The files that hold this case's feedback. */
  feedback: string[];
  warnings: string[];
}

const DEFAULT_MAX_ROUNDS = 3;
const DEFAULT_MAX_TOKENS = 5_000_000;
const DEFAULT_KEEP_DAYS = 30;

/** Holds one round on a file or a change, and records it. */
export async function review(options: ReviewOptions = {}): Promise<ReviewResult> {
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  if (workspace.repo) assertWritable(workspace.store);
  return withScratch(workspace, async (scratch) => {
    let prepared = await prepareReview(workspace, options, scratch, true);
    const { target, request, feedback } = prepared;
    const carried = options.fresh || options.full ? null : await carryApproval(workspace, prepared, scratch);
    if (carried) return buildResult(workspace, prepared, options, { ...carried, calls: 0, feedback: [] });

    let plan = planRound(workspace, prepared.kase, request);
    if (await closeAbandoned(workspace, prepared, { scratch, except: plan.resumes })) {
      prepared = { ...prepared, kase: readCase(viewLedger(workspace.store), target) };
      plan = planRound(workspace, prepared.kase, request);
    }
    if (!plan.resumes && !options.anotherRound) refusePastRoundLimit(prepared);
    refusePastCeiling(plan, prepared, options);
    const held = await holdRound(workspace, { target, request, plan, scratch });
    const written = feedback ? await placeFeedback(workspace, held, feedback) : [];
    expireKept(workspace.store, prepared.config.keep_days ?? DEFAULT_KEEP_DAYS);
    return buildResult(workspace, prepared, options, { ...held, calls: plan.calls.length, feedback: written });
  });
}

/** An approval that a rebase left behind costs no call. */
async function carryApproval(
  workspace: Workspace,
  { kase, view, request }: Prepared,
  scratch: string,
): Promise<{ kase: Case; carried: Verdict } | null> {
  const { subject } = request.material;
  if (subject.kind !== 'change') return null;
  const last = kase.verdicts.at(-1);
  const standing = (): string => standingOf(request.history, request.policy).state;
  if (last?.carries && last.subject?.digest === subject.digest && standing() === 'approved')
    return { kase, carried: last };
  const approval = approvalToCarry(workspace, openCheckout(workspace, scratch, true), view, {
    kase,
    subject,
    policy: request.policy,
    panel: request.panel,
  });
  if (!approval) return null;
  request.material.retain();
  return record(workspace, (transaction) => {
    const draft = transaction.draft(kase);
    if (draft.kase.verdicts.at(-1)?.id !== approval.id) return null;
    const { source, message, id } = approval;
    const carried = addVerdict(workspace, transaction, draft, {
      verdict: 'approved',
      subject,
      source,
      message,
      carries: id,
    });
    return { kase: draft.kase, carried };
  });
}

/** A round in which no model answered cost the author no work, and does not count. */
function refusePastRoundLimit({ kase, request }: Prepared): void {
  const limit = request.policy.max_rounds ?? DEFAULT_MAX_ROUNDS;
  const approved = kase.verdicts.findLast(({ verdict }) => verdict === 'approved')?.clock ?? 0;
  const rounds = kase.rounds.filter((round) => round.clock > approved && collectVotes(round).length > 0).length;
  if (rounds < limit) return;
  throw new GainsayError(
    'round-limit',
    `Case ${kase.label} has had ${counted(rounds, 'round')} without an approval, and the limit is ${limit}. A person decides now: ` +
      'they can go on with --another-round, or give a verdict of their own.',
  );
}

function refusePastCeiling(plan: RoundPlan, { request, config }: Prepared, options: ReviewOptions): void {
  const ceiling = options.maxTokens ?? config.max_tokens ?? DEFAULT_MAX_TOKENS;
  const tokens = estimatedTokens(plan, request.prompt);
  if (tokens <= ceiling) return;
  throw new GainsayError(
    'over-ceiling',
    `This round would send about ${counted(tokens, 'token')} in ${counted(plan.calls.length, 'call')}, and the ceiling is ` +
      `${ceiling.toLocaleString('en')}. Nothing was sent. See why with --dry-run, or raise it with --max-tokens.`,
  );
}

type Held = { kase: Case; calls: number; feedback: string[] } & ({ round: Round } | { carried: Verdict });

function buildResult(workspace: Workspace, prepared: Prepared, options: ReviewOptions, held: Held): ReviewResult {
  const { kase } = held;
  const { material, policy } = prepared.request;
  const standing = standingOf(readHistory(workspace, viewLedger(workspace.store), material.subject), policy);
  const round = 'round' in held ? held.round : null;
  const source = 'carried' in held && held.carried.source.kind === 'round' ? held.carried.source.round : null;
  const findings = round ? kase.findings.filter((finding) => isHeldIn(finding, round.id)) : [];
  const own = new Set(findings);
  const earlier = kase.findings.filter((finding) => finding.state === 'open' && !own.has(finding));
  const viewed = (some: typeof findings): FindingView[] => ranked(some).map((finding) => findingView(kase, finding));
  const kinds = new Set(standing.obstacles.map(({ kind }) => kind));
  return {
    case: kase.label,
    round: (round ?? kase.rounds.find(({ id }) => id === source))?.number ?? 0,
    outcome: round ? (round.outcome ?? 'inconclusive') : 'approved',
    reason: round?.reason ?? null,
    reviews: round ? roundView(round).reviews : [],
    findings: viewed(findings),
    earlier: viewed(earlier),
    dispute: kinds.has('disputed') && !kinds.has('open'),
    gate_open: standing.state === 'approved',
    ...showInTheWay(standing, {
      subject: selectorWords(options),
      ownCase: kase.label,
      usualCase: options.case === undefined || 'pr' in options ? kase.label : null,
    }),
    subject: subjectView(material.subject),
    new_case: prepared.kase.events.length === 0,
    calls: held.calls,
    carried: !round,
    incremental: round !== null && isIncremental(round),
    left_out: material.leftOut,
    untracked: material.untracked,
    feedback: held.feedback,
    warnings: workspace.warnings,
  };
}
