import type { Decision } from '../../../core/run.js';
import type { Question } from '../../steps/question.js';
import { ask, type Flow } from '../../steps/step.js';

/** Thrown through the workflow when the person rejects every option. */
export class Rejection extends Error {}

const NONE_OF_THESE = { id: 'none', text: 'None of these — stop, and leave the spec as it is' };
const REJECTS_ALL =
  /^(?:none of (?:these|them|the above|the options)|(?:i )?reject (?:all|them all|(?:all|every) options?)|abort|stop|cancel)[.!]?$/i;

/** Asks one question. It throws `Rejection` in place of returning one. */
export type Choose = (name: string, question: Omit<Question, 'number' | 'other'>) => Flow<Decision>;

/** Numbers a run's questions, and lets the person reject every option of each. */
export function chooser(): { choose: Choose; nextNumber(): number } {
  let asked = 0;
  const nextNumber = () => ++asked;
  function* choose(name: string, question: Omit<Question, 'number' | 'other'>): Flow<Decision> {
    const options = [...question.options, NONE_OF_THESE];
    const other = 'answer in your own words';
    const decision = yield* ask(name, { ...question, number: nextNumber(), options, other });
    if (decision.option === NONE_OF_THESE.id || REJECTS_ALL.test(decision.words.trim())) throw new Rejection();
    return decision;
  }
  return { choose, nextNumber };
}
