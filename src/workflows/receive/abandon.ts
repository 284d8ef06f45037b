import { record } from '../../cases/record.js';
import { GainsayError } from '../../core/errors.js';
import type { Ending, Run } from '../../core/run.js';
import type { Workspace } from '../../workspace/workspace.js';
import { locateRun } from '../runner/find-run.js';
import { endedResult, type StepResult } from '../runner/proceed.js';
import { withRunLock } from '../runner/run-lock.js';
import type { RunOptions } from '../runner/session.js';

const ABANDONED: Ending = {
  text: '**Abandoned.** No file was touched. The findings keep the rulings that were final, and the rest stay open.',
  ok: false,
  data: { status: 'Abandoned' },
};

/** Ends a case's unfinished run where it stands. */
export async function abandonRun(workspace: Workspace, name: string, options: RunOptions): Promise<StepResult> {
  const { place, kase, run } = locateRun(workspace, { ...options, case: name });
  await withRunLock(place, run.id, () =>
    record(workspace, (transaction) => {
      const draft = transaction.draft(kase);
      if (run.workflow !== 'receive' || draft.kase.runs.find(({ id }) => id === run.id)?.ending)
        throw new GainsayError('unknown-run', `Case ${kase.label} has no unfinished run of receive.`);
      draft.add({ type: 'run.ended', run: run.id, ending: ABANDONED });
    }),
  );
  // The run fell short, but this call did what it was asked to.
  return { ...endedResult(place, 'receive', ABANDONED), ok: true };
}

export function wasAbandoned({ ending }: Run): boolean {
  return ending?.data?.status === ABANDONED.data?.status;
}
