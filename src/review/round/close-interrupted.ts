import type { Case, Round } from '../../core/case.js';
import { hasUncountedRequest } from '../../core/round.js';
import { loadReopener } from '../../subjects/kinds.js';
import type { Workspace } from '../../workspace/workspace.js';
import type { Prepared } from '../prepare/prepare-review.js';
import { closeRound } from './run-round.js';

/**
 * Closes the interrupted rounds, of this case or of this content, in which a model had already asked for changes.
 * Otherwise Ctrl-C and another panel would make a rejection vanish. Says whether there were any.
 */
export async function closeAbandoned(
  workspace: Workspace,
  { kase, view, request: { material } }: Prepared,
  { scratch, except }: { scratch: string; except: Round | null },
): Promise<boolean> {
  const { digest } = material.subject;
  const others = view.indexed(`digest:${digest}`).filter(({ id }) => id !== kase.id);
  const abandoned = [kase, ...others].flatMap((one): [Case, Round][] =>
    one.rounds
      .filter((round) => round.id !== except?.id && (one === kase || round.subject.digest === digest))
      .filter(hasUncountedRequest)
      .map((round) => [one, round]),
  );
  let closed = false;
  for (const [one, { id, label, subject }] of abandoned) {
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
