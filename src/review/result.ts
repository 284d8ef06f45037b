import { type Case, findRoundBehind, type Round, type Verdict } from '../core/case.js';
import type { Outcome } from '../core/events.js';
import { isHeldIn, ranked } from '../core/finding.js';
import { isProven } from '../core/proof-view.js';
import {
  type FindingView,
  findingView,
  type ReviewView,
  type RoundView,
  roundView,
  type SubjectView,
  subjectView,
} from '../core/public-views.js';
import type { RequirementView } from '../core/requirement-status.js';
import type { LeftOut } from '../subjects/rules/left-out.js';
import { selectorWords } from '../subjects/select.js';
import { type InTheWay, showInTheWay } from '../verdicts/in-the-way.js';
import { readStanding } from '../verdicts/read-standing.js';
import type { Workspace } from '../workspace/workspace.js';
import type { Prepared, ReviewOptions } from './prepare/prepare-review.js';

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
  /** The plan that the change was held to, and whether an approval stands for that plan. */
  against: RoundView['against'];
  /** Where each of that plan's requirements and tasks stands. */
  requirements: RequirementView[];
  /** Findings of other rounds that are still open. */
  earlier: FindingView[];
  /** Findings that are closed because a run that failed now passes. */
  proven: FindingView[];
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
  /** The files of project rules that reviewers were given. */
  rules: string[];
  /** The files that hold this case's feedback. */
  feedback: string[];
  warnings: string[];
}

export type Held = { kase: Case; calls: number; feedback: string[] } & ({ round: Round } | { carried: Verdict });

export async function buildResult(
  workspace: Workspace,
  prepared: Prepared,
  options: ReviewOptions,
  held: Held,
): Promise<ReviewResult> {
  const { kase } = held;
  const { material, against } = prepared.request;
  const standing = await readStanding(workspace, prepared.config, material.subject);
  const round = 'round' in held ? held.round : null;
  const shown = round && roundView(round);
  const findings = round ? kase.findings.filter((finding) => isHeldIn(finding, round.id)) : [];
  const own = new Set(findings);
  const earlier = kase.findings.filter((finding) => finding.state === 'open' && !own.has(finding));
  const viewed = (some: typeof findings): FindingView[] => ranked(some).map((finding) => findingView(kase, finding));
  const kinds = new Set(standing.obstacles.map(({ kind }) => kind));
  return {
    case: kase.label,
    round: ('round' in held ? held.round : findRoundBehind(kase, held.carried))?.number ?? 0,
    outcome: round ? (round.outcome ?? 'inconclusive') : 'approved',
    reason: round?.reason ?? null,
    reviews: shown?.reviews ?? [],
    findings: viewed(findings),
    against: against ? { paths: against.stored.paths, approved: against.stored.approved } : null,
    requirements: shown?.requirements ?? [],
    earlier: viewed(earlier),
    proven: viewed(kase.findings.filter(({ state }) => state === 'addressed')).filter(isProven),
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
    incremental: shown?.incremental ?? false,
    left_out: material.leftOut,
    untracked: material.untracked,
    rules: prepared.request.briefing?.rules.map(({ path }) => path) ?? [],
    feedback: held.feedback,
    warnings: workspace.warnings,
  };
}
