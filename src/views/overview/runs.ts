import { decisionSchema, type Run } from '../../core/run.js';
import { loadDriver, replayRun } from '../../workflows/runner/driver.js';
import type { PendingStep } from '../../workflows/steps/advance.js';

/** What a person was asked and which option they chose, both in Markdown, and their own words. */
export interface DecisionText {
  question: string | null;
  option: string | null;
  words: string;
}

/** `restart` stands for whatever Gainsay itself must do first, where a run's next step is not known. */
export type AwaitedStep = PendingStep | { kind: 'restart' };

/** The steps that a run is waiting on. Only a run that has ended waits on none. */
export async function pendingSteps(run: Run): Promise<AwaitedStep[]> {
  if (run.ending) return [];
  const driver = await loadDriver(run.workflow);
  try {
    const pending = run.version === driver.version ? replayRun(driver, run).pending : [];
    if (pending.length > 0) return pending;
  } catch {
    // `gainsay next` reports the error, or starts the run afresh.
  }
  return [{ kind: 'restart' }];
}

/** The decision that a step holds. Null for one that was kept from an earlier run, which shows it. */
export function readDecision({ steps }: Run, step: string): DecisionText | null {
  const { question, result } = steps.get(step) ?? {};
  const decision = decisionSchema.partial({ option: true }).safeParse(result).data;
  if (!decision || decision.kept) return null;
  const option = question?.options.find(({ id }) => id === decision.option);
  return { question: question?.title ?? null, option: option?.text ?? null, words: decision.words };
}
