import { GainsayError } from '../../core/errors.js';
import { chosenOption, decisionSchema, type Ending, type Run, type StepRecord, stepId } from '../../core/run.js';
import { maskCredentials } from '../../credentials/mask.js';
import type { Flow, Output, Step } from './step.js';

export type PendingStep = Step & { id: string };

/** Where a run stands. `outputs` are those that it yielded since its last recorded step. */
export type Position = { outputs: Output[] } & (
  | { pending: PendingStep[]; ending: null }
  | { pending: []; ending: Ending }
);

/** Replays a workflow over the recorded results, as far as they go. Throws `run-mismatch` if one does not fit its step. */
export function advance(flow: Flow<Ending>, run: Pick<Run, 'number' | 'steps'>): Position {
  const counts = new Map<string, number>();
  const identify = (step: Step): PendingStep => {
    const count = (counts.get(step.name) ?? 0) + 1;
    counts.set(step.name, count);
    return { ...step, id: stepId(step.name, count, run.number) };
  };

  let outputs: Output[] = [];
  for (let next = flow.next([]); ; ) {
    if (next.done) return { outputs, pending: [], ending: next.value };
    if (!Array.isArray(next.value)) {
      outputs.push(next.value);
      next = flow.next([]);
      continue;
    }
    const steps = next.value.map(identify);
    const pending = steps.filter(({ id }) => !run.steps.has(id));
    if (pending.length > 0) return { outputs, pending, ending: null };
    if (steps.length > 0) outputs = [];
    next = flow.next(steps.map((step) => checkRecord(step, run.steps.get(step.id) as StepRecord)));
  }
}

/** Parsing also copies the result, so a workflow may change what it receives. */
function checkRecord(step: PendingStep, record: StepRecord): StepRecord {
  const { success, data } = (step.kind === 'question' ? decisionSchema : step.schema).safeParse(record.result);
  if (success && isSameQuestion(step, record)) return { ...record, result: data };
  throw new GainsayError('run-mismatch', `The stored result of step ${step.id} does not fit that step.`);
}

/** An answer holds only for the question that was asked, and only while its option is still offered. */
function isSameQuestion(step: Step, { question: asked, result }: StepRecord): boolean {
  if (step.kind !== 'question') return true;
  const { question } = step;
  const decision = decisionSchema.parse(result);
  const isOffered = decision.option === null || chosenOption(question, decision) !== undefined;
  // The ledger masks whatever looks like a credential.
  const isSame = (stored = '', now = ''): boolean => stored === now || stored === maskCredentials(now);
  return isOffered && isSame(asked?.title, question.title) && isSame(asked?.about, question.about);
}
