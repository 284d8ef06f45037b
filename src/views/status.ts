import { type CaseEnd, findEnded } from '../cases/ended-cases.js';
import { requireCase } from '../cases/find-case.js';
import { indexCases, readHistory } from '../cases/related-cases.js';
import { type Case, lastActivity } from '../core/case.js';
import { byRank, ranked } from '../core/finding.js';
import { memoize } from '../core/memoize.js';
import {
  type FindingView,
  findingView,
  type RoundView,
  roundView,
  type SubjectView,
  subjectView,
  type VerdictView,
  verdictView,
} from '../core/public-views.js';
import type { WorkflowName } from '../core/run.js';
import type { Standing } from '../core/standing.js';
import { viewLedger } from '../ledger/view.js';
import {
  findUnfinishedRun,
  type InTheWay,
  isReviewDue,
  readLastStanding,
  showForCase,
} from '../verdicts/in-the-way.js';
import { type ConsultationSummary, listConsultations } from '../workflows/consult/effects/under-way.js';
import { loadConfig } from '../workspace/config.js';
import { type Context, openWorkspace, type Workspace } from '../workspace/workspace.js';
import { findUnfinishedRound, putRoundFirst, type UnfinishedRound } from './unfinished-round.js';

export interface CaseSummary {
  case: string;
  /** The revision that last had a round or a verdict. It may have been edited since: `gate` tells. */
  subject: SubjectView | null;
  /** Which verdict stands for that revision. `unbound` if the case has no content. */
  standing: Standing['state'] | 'unbound';
  open_findings: number;
  last_verdict: VerdictView | null;
  /** The workflow whose latest run has not ended. `gainsay next` goes on with it. */
  unfinished_run: WorkflowName | null;
  /** Whether the next step is another review. */
  review_due: boolean;
  /** The latest round, if it is still running or was interrupted. */
  unfinished_round: UnfinishedRound | null;
  updated: string;
  /** Why the case is no longer live, or null if it is. */
  ended: CaseEnd | null;
}

export interface CaseStatus extends CaseSummary, InTheWay {
  findings: FindingView[];
  rounds: RoundView[];
  verdicts: VerdictView[];
  /** Events that are damaged, or that need a later Gainsay. */
  problems: string[];
}

export interface ProjectStatus {
  cases: CaseSummary[];
  /** How many cases were left out, because they have ended. */
  hidden: number;
  /** The unfinished consultations about this project. */
  consultations: ConsultationSummary[];
}

export interface StatusOptions extends Context {
  case?: string | undefined;
  /** List the cases that have ended too. */
  all?: boolean | undefined;
}

export interface Backlog {
  deferred: (FindingView & { case: string })[];
}

/** One case in full, or every live case in brief, the latest first. */
export function status(options: StatusOptions & { case: string }): Promise<CaseStatus>;
export function status(options?: StatusOptions & { case?: undefined }): Promise<ProjectStatus>;
export async function status(options: StatusOptions = {}): Promise<CaseStatus | ProjectStatus> {
  const workspace = openWorkspace(options);
  const config = await loadConfig(workspace);
  const view = viewLedger(workspace.store);
  if (options.case === undefined) {
    const cases = view.all();
    const ended = findEnded(workspace.repo, cases);
    const listed = cases.filter((kase) => options.all || !ended.has(kase));
    const forLive = indexCases(cases, ({ isLasting, openWork }) => isLasting || openWork !== null);
    // Ended work has no gate, and comparing each piece with all others on its branch could take a call to git for every pair.
    const forEnded = memoize(() => indexCases(cases, ({ isLasting }) => isLasting));
    const summaries: CaseSummary[] = [];
    for (const kase of listed) {
      const history = kase.subject && readHistory(workspace, ended.has(kase) ? forEnded() : forLive, kase.subject);
      const standing = history && (await readLastStanding(workspace, config, kase, history));
      summaries.push(summarize(workspace, kase, standing, ended.get(kase)));
    }
    return {
      cases: summaries.sort((a, b) => (a.updated < b.updated ? 1 : -1)),
      hidden: cases.length - listed.length,
      consultations: listConsultations(workspace),
    };
  }
  const kase = requireCase(view, options.case);
  const history = kase.subject && readHistory(workspace, view, kase.subject);
  const standing = history && (await readLastStanding(workspace, config, kase, history));
  const { in_the_way, next } = showForCase(workspace, kase, standing);
  return {
    ...summarize(workspace, kase, standing, findEnded(workspace.repo, [kase]).get(kase)),
    in_the_way,
    next: putRoundFirst(workspace, kase, next),
    findings: ranked(kase.findings).map((finding) => findingView(kase, finding)),
    rounds: kase.rounds.map(roundView),
    verdicts: kase.verdicts.map((verdict) => verdictView(kase, verdict)),
    problems: kase.problems.map(({ message }) => message),
  };
}

/** The deferred findings of every case, ended or not, the most serious first. */
export async function listDeferred(options: StatusOptions = {}): Promise<Backlog> {
  const workspace = openWorkspace(options);
  await loadConfig(workspace);
  const view = viewLedger(workspace.store);
  const cases = options.case === undefined ? view.all() : [requireCase(view, options.case)];
  const deferred = cases.flatMap((kase) =>
    kase.findings
      .filter(({ state }) => state === 'deferred')
      .map((finding) => ({ case: kase.label, ...findingView(kase, finding) })),
  );
  return { deferred: deferred.sort((a, b) => byRank(a, b) || a.case.localeCompare(b.case)) };
}

function summarize(
  workspace: Workspace,
  kase: Case,
  standing: Standing | null,
  ended: CaseEnd | null = null,
): CaseSummary {
  const { subject, problems } = kase;
  const last = kase.verdicts.at(-1);
  const unbound = problems.length > 0 ? 'damaged' : 'unbound';
  return {
    case: kase.label,
    subject: subject && subjectView(subject),
    standing: standing?.state ?? unbound,
    open_findings: kase.findings.filter(({ state }) => state === 'open').length,
    last_verdict: last ? verdictView(kase, last) : null,
    unfinished_run: findUnfinishedRun(kase)?.workflow ?? null,
    review_due: standing !== null && isReviewDue(standing),
    unfinished_round: findUnfinishedRound(workspace, kase),
    updated: lastActivity(kase),
    ended,
  };
}
