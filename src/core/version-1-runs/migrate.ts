import type { Case } from '../case.js';
import { askedSchema, decisionSchema, endingSchema, type Run, stepName } from '../run.js';
import { readConsolidate } from './consolidate.js';
import { readConsult } from './consult.js';
import { readReceive } from './receive.js';
import type { OldAnswer, OldStep } from './steps.js';

/*
 * A run of version 1 stored each answer as an option's number, and neither its questions nor its ending. The readers
 * in this folder work those out from its steps. They describe stored data, so they never change with a workflow.
 */

const READERS = { consult: readConsult, consolidate: readConsolidate, receive: readReceive };

/** Fills in what later runs store for themselves. Nothing is written to the ledger. */
export function migrateRun(run: Run, kase: Case): void {
  if (run.workflow === 'prove') return;
  const steps = [...run.steps].map(([id, record]): OldStep => ({ id, name: stepName(id), ...record }));
  try {
    const ending = READERS[run.workflow](run.input as never, steps, kase, run.id);
    for (const { id, actor, at, question, result } of steps) {
      if (!question) continue;
      const { words, choice, via } = result as OldAnswer;
      const decision = decisionSchema.parse({ words, via, option: question.options[(choice ?? 0) - 1]?.id ?? null });
      run.steps.set(id, { actor, at, question: askedSchema.parse(question), result: decision });
    }
    run.ending = ending && endingSchema.parse(ending);
  } catch {
    // Version 1 did not write these steps. The run stays unfinished, and the rest of its case still opens.
  }
}
