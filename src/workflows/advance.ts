import type { StepRecord } from '../core/run.js';
import type { Aside, Ending, Flow, Step } from './step.js';

export type PendingStep = Step & { id: string };

/** Where a run stands. `asides` are those that it passed since its last recorded step. */
export type Position = { asides: Aside[] } & (
  | { pending: PendingStep[]; ending: null }
  | { pending: []; ending: Ending }
);

/** Replays a workflow over the recorded results, as far as they go. Ids differ between the runs of one case. */
export function advance(flow: Flow<Ending>, run: { number: number; steps: Map<string, StepRecord> }): Position {
  const counts = new Map<string, number>();
  const identify = (step: Step): PendingStep => {
    const count = (counts.get(step.name) ?? 0) + 1;
    counts.set(step.name, count);
    return { ...step, id: `${step.name}-${count}${run.number > 1 ? `.${run.number}` : ''}` };
  };

  let asides: Aside[] = [];
  for (let next = flow.next([]); ; ) {
    if (next.done) return { asides, pending: [], ending: next.value };
    if (!Array.isArray(next.value)) {
      asides.push(next.value);
      next = flow.next([]);
      continue;
    }
    const steps = next.value.map(identify);
    const pending = steps.filter(({ id }) => !run.steps.has(id));
    if (pending.length > 0) return { asides, pending, ending: null };
    if (steps.length > 0) asides = [];
    // A workflow may change what it is handed, and the records outlive this replay.
    next = flow.next(steps.map(({ id }) => structuredClone(run.steps.get(id) as StepRecord)));
  }
}
