import { tryOr } from '../../core/errors.js';
import { decisionSchema, type Run } from '../../core/run.js';
import { loadDriver, replayRun } from '../../workflows/runner/driver.js';

/** What a person was asked and which option they chose, both in Markdown, and their own words. */
export interface DecisionText {
  question: string | null;
  option: string | null;
  words: string;
}

/** The question that an unfinished run waits on, in Markdown, if its next step is one. */
export async function findPendingQuestion(run: Run): Promise<string | null> {
  const driver = await loadDriver(run.workflow);
  // If the run cannot be replayed, `gainsay next` reports the error or starts it afresh.
  const [step] = run.version === driver.version ? tryOr(() => replayRun(driver, run).pending, []) : [];
  return step?.kind === 'question' ? step.question.title : null;
}

/** The decision that a step holds. Null for one that was kept from an earlier run, which shows it. */
export function readDecision({ steps }: Run, step: string): DecisionText | null {
  const { question, result } = steps.get(step) ?? {};
  const decision = decisionSchema.partial({ option: true }).safeParse(result).data;
  if (!decision || decision.kept) return null;
  const option = question?.options.find(({ id }) => id === decision.option);
  return { question: question?.title ?? null, option: option?.text ?? null, words: decision.words };
}
