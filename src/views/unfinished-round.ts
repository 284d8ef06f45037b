import type { Case } from '../core/case.js';
import type { NextStep } from '../core/next-step.js';
import { collectReviews } from '../core/round.js';
import { shellWord } from '../core/text.js';
import { readRoundNote } from '../ledger/running-rounds.js';
import { selectorFor } from '../subjects/kinds.js';
import { selectorWords } from '../subjects/select.js';
import type { Workspace } from '../workspace/workspace.js';

export interface UnfinishedRound {
  round: number;
  /** `running` only while the process that holds it is alive on this machine. */
  state: 'running' | 'interrupted';
  /** The reviewers whose review is still missing. */
  awaited: string[];
}

/** The case's latest round, if it has not ended and no verdict has come since. */
export function findUnfinishedRound({ store }: Workspace, { rounds, verdicts }: Case): UnfinishedRound | null {
  const round = rounds.at(-1);
  if (!round) return null;
  const awaited = collectReviews(round).flatMap(({ member, missing }) => (missing.length > 0 ? member.name : []));
  const isOpen = round.outcome === null && !verdicts.some(({ clock }) => clock > round.clock);
  // A round that has closed runs again to call the reviewers that failed.
  const isRunning = (isOpen || awaited.length > 0) && readRoundNote(store, round.key)?.isRunning;
  return isRunning || isOpen ? { round: round.number, state: isRunning ? 'running' : 'interrupted', awaited } : null;
}

/** An unfinished round comes before what is in the way, since its result may change that. A repair or a workflow does not wait. */
export function putRoundFirst(workspace: Workspace, kase: Case, next: NextStep | null): NextStep | null {
  const unfinished = findUnfinishedRound(workspace, kase);
  if (!unfinished || !next || next.action === 'repair') return next;
  const { round, state, awaited } = unfinished;
  const step = { who: 'author', case: kase.label, finding: null } as const;
  if (state === 'running') {
    const who = awaited.length > 0 ? `${awaited.join(', ')} in` : 'the end of';
    return { ...step, action: 'wait', text: `Waiting for ${who} round ${round}.`, command: null };
  }
  if (next.action === 'resume') return next;
  const text = `Interrupted in round ${round}. Resume it: the reviews that had arrived are kept.`;
  return { ...step, action: 'review', text, command: resumeCommand(workspace, kase) };
}

/** The command that started the round, if that was on this machine. Otherwise a review by the usual panel. */
function resumeCommand(workspace: Workspace, kase: Case): string {
  const note = readRoundNote(workspace.store, kase.rounds.at(-1)?.key ?? '');
  if (!note?.command) return plainReviewCommand(workspace, kase);
  return note.cwd === workspace.cwd ? note.command : `cd ${shellWord(note.cwd)} && ${note.command}`;
}

/** It names no reviewer and no folder of this machine. */
export function plainReviewCommand(workspace: Workspace, { subject, place, label }: Case): string {
  const words = subject ? selectorWords(selectorFor(workspace, subject)) : [];
  return ['gainsay review', ...words, ...(place === null ? ['--case', shellWord(label)] : [])].join(' ');
}
