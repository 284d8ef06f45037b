import type { Decision, Run } from '../../core/run.js';
import { advance, type PendingStep } from '../../workflows/advance.js';
import { driverOf } from '../runner/drivers.js';

/** What a person was asked and which option they chose, both in Markdown, and their own words. */
export interface Decided {
  question: string | null;
  option: string | null;
  words: string;
}

/** The steps that a run is waiting on. One that cannot be replayed, as from a later Gainsay, waits on none that we know. */
export async function pendingSteps(run: Run): Promise<PendingStep[]> {
  try {
    return advance((await driverOf(run.workflow)).flow(structuredClone(run.input)), run).pending;
  } catch {
    return [];
  }
}

/** The ledger holds only the answer. The question comes back by replaying the run up to that step. */
export async function decisionAt(run: Run, step: string): Promise<Decided> {
  const steps = new Map(run.steps);
  const { words, choice } = (steps.get(step)?.result ?? {}) as Partial<Decision>;
  steps.delete(step);
  const asked = (await pendingSteps({ ...run, steps })).find(({ id }) => id === step);
  const question = asked?.kind === 'question' ? asked.question : null;
  return {
    question: question?.title ?? null,
    option: question?.options[(choice ?? 0) - 1] ?? null,
    words: String(words ?? ''),
  };
}
