import { addVerdict, type CaseTarget, record } from '../../cases/record.js';
import { readHistory } from '../../cases/related-cases.js';
import type { Case, Round } from '../../core/case.js';
import { collectVotes, isIncremental, listUncountedRequests } from '../../core/round.js';
import { mayContinue } from '../../ledger/signatures.js';
import { loadReopener } from '../../subjects/kinds.js';
import type { Snapshot } from '../../subjects/rules/snapshot.js';
import type { Workspace } from '../../workspace/workspace.js';
import { buildClosing } from '../decide/closing.js';
import type { Prepared } from '../prepare/prepare-review.js';

export interface HeldRound {
  kase: Case;
  round: Round;
}

const VERDICTS = { approved: 'approved', changes: 'rejected', inconclusive: null } as const;

/** Turns the reviews that have arrived into findings and an outcome, and records those with the verdict in one commit. */
export function closeRound(
  workspace: Workspace,
  target: CaseTarget,
  snapshot: Snapshot,
  id: string,
): Promise<HeldRound> {
  return record(workspace, (transaction) => {
    const draft = transaction.draft(target);
    const current = (): HeldRound => ({
      kase: draft.kase,
      round: draft.kase.rounds.find((one) => one.id === id) as Round,
    });
    const { kase, round } = current();
    if (round.outcome !== null && round.reviews.every((review) => round.counted.has(review.id))) return current();

    const closing = buildClosing(kase, round, snapshot, readHistory(workspace, transaction.view, round.subject, kase));
    draft.add(closing);
    const verdict = VERDICTS[closing.outcome];
    const votes = collectVotes(round);
    const earlier = kase.verdicts.findLast(({ source }) => source.kind === 'round' && source.round === id);
    // An approval that a late reviewer joins is recorded again, since policy counts its votes.
    const hasMoreVotes = earlier?.source.kind === 'round' && earlier.source.votes.length < votes.length;
    if (verdict && (earlier?.verdict !== verdict || (verdict === 'approved' && hasMoreVotes))) {
      const source = { kind: 'round', round: id, votes, incremental: isIncremental(round) } as const;
      addVerdict(workspace, transaction, draft, { verdict, subject: round.subject, source, message: '' });
    }
    return current();
  });
}

/**
 * Closes the interrupted rounds, of this case or of the same work, in which a model had already asked for changes.
 * Otherwise Ctrl-C and another panel would make a rejection vanish. Says whether there were any.
 */
export async function closeInterrupted(
  workspace: Workspace,
  { kase, request: { material, history } }: Prepared,
  { scratch, except }: { scratch: string; except: Round | null },
): Promise<boolean> {
  const { digest } = material.subject;
  const others = history.cases.filter(({ id }) => id !== kase.id);
  const interrupted = [kase, ...others].flatMap((one): [Case, Round][] =>
    one.rounds
      .filter((round) => round.id !== except?.id)
      .filter((round) => listUncountedRequests(round).length > 0)
      .filter((round) => round.unsigned || mayContinue(workspace.store, round))
      .map((round) => [one, round]),
  );
  let closed = false;
  for (const [one, { id, label, subject }] of interrupted) {
    const seen = subject.digest === digest ? material : (await loadReopener(workspace, scratch))(subject);
    if (!seen) continue;
    await closeRound(workspace, one, seen.snapshot, id);
    workspace.warn(
      `Round ${label} of case ${one.label} was cut short after a reviewer asked for changes. That stands.`,
    );
    closed = true;
  }
  return closed;
}
