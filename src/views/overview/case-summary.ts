import { currentSubject } from '../../cases/find-case.js';
import { readHistory } from '../../cases/related-cases.js';
import { type Case, lastActivity } from '../../core/case.js';
import { verdictView } from '../../core/public-views.js';
import { explainNoVerdict } from '../../core/round.js';
import type { Standing } from '../../core/standing.js';
import { type Subject, subjectPlace } from '../../core/subject.js';
import { counted } from '../../core/text.js';
import { currentBranch } from '../../git/repository.js';
import { describeSubject } from '../../subjects/kinds.js';
import { type InTheWay, type ObstacleView, readLastStanding, showForCase } from '../../verdicts/in-the-way.js';
import { readStanding } from '../../verdicts/read-standing.js';
import type { Config } from '../../workspace/config.js';
import type { Workspace } from '../../workspace/workspace.js';
import { findUnfinishedRound, putRoundFirst, type UnfinishedRound } from '../unfinished-round.js';
import type { OpenLedger } from './cached-ledger.js';
import { caseWaitsFor, type Waiting } from './waiting.js';

/** Where a case stands. */
export interface CaseOverview {
  case: string;
  /** What is reviewed, in a line. */
  subject: string;
  gate: Exclude<Standing['state'], 'never-reviewed'> | 'edited' | 'unbound' | 'reviewing' | 'interrupted';
  /** Where that state comes from, in a sentence. */
  because: string;
  in_the_way: ObstacleView[];
  waiting: Waiting | null;
  unfinished: UnfinishedRound | null;
  rounds: number;
  updated: string;
  problems: string[];
}

export async function summarizeCase(ledger: OpenLedger, kase: Case, config: Config): Promise<CaseOverview> {
  const { workspace } = ledger;
  const standing = await currentStanding(ledger, kase, config);
  const overview = describeStanding(workspace, kase, standing);
  const { next } = overview;
  // A round that was interrupted cannot be resumed once its subject has been edited.
  const isOutdated = overview.gate === 'edited' && overview.unfinished?.state === 'interrupted';
  const step = isOutdated ? next : putRoundFirst(workspace, kase, next);
  return { ...overview, waiting: await caseWaitsFor(kase, step) };
}

/** For a case as it once stood. Only its own events count, and it waits for nothing. */
export async function summarizePast({ workspace }: OpenLedger, kase: Case, config: Config): Promise<CaseOverview> {
  const { subject } = kase;
  const standing =
    subject && (await readStanding(workspace, config, subject, { digest: subject.digest, cases: [kase], past: [] }));
  return { ...describeStanding(workspace, kase, standing), waiting: null };
}

function describeStanding(
  workspace: Workspace,
  kase: Case,
  standing: Standing | null,
): Omit<CaseOverview, 'waiting'> & InTheWay {
  const unfinished = findUnfinishedRound(workspace, kase);
  const state = standing?.state ?? (kase.problems.length > 0 ? 'damaged' : 'unbound');
  const gate = state === 'never-reviewed' ? 'edited' : state;
  const isUndecided = unfinished && !['approved', 'damaged', 'edited'].includes(gate);
  return {
    case: kase.label,
    subject: kase.subject ? subjectWords(workspace, kase.subject) : 'bound to no content',
    gate: isUndecided ? (unfinished.state === 'running' ? 'reviewing' : 'interrupted') : gate,
    because: explainStanding(kase, standing),
    ...showForCase(workspace, kase, standing),
    unfinished,
    rounds: kase.rounds.length,
    updated: lastActivity(kase),
    problems: kase.problems.map(({ message }) => message),
  };
}

/** For the subject as it is in this checkout, or else as it was last reviewed. Null if the case has no content. */
async function currentStanding(ledger: OpenLedger, kase: Case, config: Config): Promise<Standing | null> {
  const { workspace, view } = ledger;
  if (!kase.subject) return null;
  const current = mayBeEdited(ledger, kase, kase.subject) ? await currentSubject(workspace, view, kase) : null;
  const history = readHistory(workspace, view, current?.subject ?? kase.subject);
  return current
    ? readStanding(workspace, config, current.subject, history)
    : readLastStanding(workspace, config, kase, history);
}

/** Reading a change is slow, and only the latest case of the branch that is checked out can have been edited. */
function mayBeEdited({ workspace: { repo }, view }: OpenLedger, kase: Case, subject: Subject): boolean {
  if (subject.kind !== 'change') return true;
  if (!repo || subject.form === 'commit' || subject.branch !== currentBranch(repo)) return false;
  return (
    kase.place !== subjectPlace(subject) ||
    view.briefs(`place:${kase.place}`).find(({ place }) => place !== null)?.id === kase.id
  );
}

function subjectWords(workspace: Workspace, subject: Subject): string {
  if (subject.kind !== 'change') return describeSubject(workspace, subject);
  return `${counted(subject.paths.length, 'file')} on ${subject.branch}, against ${subject.base_name}`;
}

function explainStanding(kase: Case, gate: Standing | null): string {
  if (!gate) return 'No verdict here is for any content, so none opens a gate.';
  switch (gate.state) {
    case 'never-reviewed':
      return 'The subject has changed since its last review.';
    case 'damaged':
      return `The record of case ${gate.kase.label} cannot be trusted.`;
    case 'inconclusive':
      return `Round ${gate.round.label}: ${explainNoVerdict(gate.round) ?? 'it has not finished'}.`;
    default: {
      const { origin, label } = verdictView(gate.kase, gate.verdict);
      const { source, verdict } = gate.verdict;
      const isOwn = gate.kase.id === kase.id;
      const last = kase.rounds.at(-1);
      // The page lists the latest round's reviews beside this, so its rejection need not name them again.
      const isLatest = verdict === 'rejected' && source.kind === 'round' && source.round === last?.id;
      const where = `cycle ${label}${isOwn ? '' : ` of case ${gate.kase.label}`}`;
      return `It was ${verdict} by ${isLatest ? `round ${last.label}` : origin}, in ${where}.`;
    }
  }
}
