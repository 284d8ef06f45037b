import { type Case, lastActivity } from '../../core/case.js';
import type { Policy } from '../../core/policy.js';
import { standingOf } from '../../core/standing.js';
import { placeOf, type Subject } from '../../core/subject.js';
import { counted, shellWord } from '../../core/text.js';
import { currentBranch } from '../../git/repository.js';
import type { LedgerView } from '../../ledger/view.js';
import { casesAt, currentSubject } from '../cases.js';
import { typedPath } from '../files.js';
import { selectorOf, selectorWords } from '../subject/select.js';
import { verdictView } from '../views.js';
import type { Workspace } from '../workspace.js';
import { pendingSteps } from './runs.js';
import { caseWaitsFor, type Gate, type Waiting } from './waiting.js';

export interface Source {
  workspace: Workspace;
  view: LedgerView;
}

/** Where a case stands. */
export interface Brief {
  case: string;
  /** What is reviewed, in a line. */
  subject: string;
  gate: Gate['state'] | 'reviewing';
  /** Where that state comes from, in a sentence. */
  because: string;
  waiting: Waiting | null;
  rounds: number;
  updated: string;
  problems: string[];
}

export async function briefOf(source: Source, kase: Case, policy: Policy): Promise<Brief> {
  const { workspace } = source;
  const gate = await gateOf(source, kase, policy);
  const run = kase.runs.at(-1);
  const review = [
    'gainsay review',
    ...(kase.subject ? selectorWords(selectorOf(workspace, kase.subject)) : []),
    ...(kase.place === null ? ['--case', shellWord(kase.label)] : []),
  ];
  const waiting = caseWaitsFor(kase, gate, run ? await pendingSteps(run) : [], review.join(' '));
  return {
    case: kase.label,
    subject: kase.subject ? subjectWords(workspace, kase.subject) : 'bound to no content',
    gate: gate.state === 'inconclusive' && waiting?.on === 'reviewers' ? 'reviewing' : gate.state,
    because: because(kase, gate),
    waiting,
    rounds: kase.rounds.length,
    updated: lastActivity(kase),
    problems: kase.problems.map(({ message }) => message),
  };
}

/** For the subject as it is in this checkout, or else as it was last reviewed. */
async function gateOf(source: Source, kase: Case, policy: Policy): Promise<Gate> {
  const { workspace, view } = source;
  const [problem] = kase.problems;
  if (problem) return { state: 'damaged', kase, problem };
  if (!kase.subject) return { state: 'unbound' };
  const current = mayBeEdited(source, kase, kase.subject) ? await currentSubject(workspace, view, kase) : null;
  const { digest } = current?.subject ?? kase.subject;
  const standing = standingOf(digest, view.indexed(`digest:${digest}`), policy);
  return standing.state === 'never-reviewed' ? { state: 'edited' } : standing;
}

/** Taking a change is slow, and only the latest case of the branch that is checked out can have been edited. */
function mayBeEdited({ workspace: { repo }, view }: Source, kase: Case, subject: Subject): boolean {
  if (subject.kind !== 'change') return true;
  if (!repo || subject.form === 'commit' || subject.branch !== currentBranch(repo)) return false;
  return kase.place !== placeOf(subject) || casesAt(view, subject).find(({ place }) => place !== null)?.id === kase.id;
}

function subjectWords(workspace: Workspace, subject: Subject): string {
  if (subject.kind !== 'change') return typedPath(workspace, subject.path);
  return `${counted(subject.paths.length, 'file')} on ${subject.branch}, against ${subject.base_name}`;
}

function because(kase: Case, gate: Gate): string {
  switch (gate.state) {
    case 'edited':
    case 'never-reviewed':
      return 'The subject has changed since its last review.';
    case 'unbound':
      return 'No verdict here is for any content, so none opens a gate.';
    case 'damaged':
      return `The record of case ${gate.kase.label} cannot be trusted.`;
    case 'inconclusive':
      return `Round ${gate.round.label}: ${gate.round.reason ?? 'it has not finished'}.`;
    default: {
      const { origin, label } = verdictView(gate.kase, gate.verdict);
      const { source, verdict } = gate.verdict;
      const isOwn = gate.kase.id === kase.id;
      const last = kase.rounds.at(-1);
      // An approval always names its votes. Those of the latest round's rejection are in plain view.
      const isLatest = verdict === 'rejected' && source.kind === 'round' && source.round === last?.id;
      const where = `cycle ${label}${isOwn ? '' : ` of case ${gate.kase.label}`}`;
      return `It was ${verdict} by ${isLatest ? `round ${last.label}` : origin}, in ${where}.`;
    }
  }
}
