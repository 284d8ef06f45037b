import type { Decision } from '../../core/run.js';
import type { Question } from '../question.js';
import { ask, type Flow } from '../step.js';

/** Thrown through the workflow when the person rejects every option. */
export class Rejection extends Error {}

const NONE_OF_THESE = 'None of these — stop, and leave the spec as it is';
const REJECTS_ALL =
  /^(?:none of (?:these|them|the above|the options)|(?:i )?reject (?:all|them all|(?:all|every) options?)|abort|stop|cancel)[.!]?$/i;

/** Asks one question, and gives the index of the option chosen or else the person's own words. */
export type Choose = (name: string, question: Omit<Question, 'number' | 'other'>) => Flow<number | string>;

/** Numbers a run's questions, and lets the person reject every option of each. */
export function chooser(): { choose: Choose; nextNumber(): number } {
  let asked = 0;
  const nextNumber = () => ++asked;
  function* choose(name: string, question: Omit<Question, 'number' | 'other'>): Flow<number | string> {
    const options = [...question.options, NONE_OF_THESE];
    const other = 'answer in your own words';
    const { choice, words }: Decision = yield* ask(name, { ...question, number: nextNumber(), options, other });
    if (choice === options.length || REJECTS_ALL.test(words.trim())) throw new Rejection();
    return choice === null ? words : choice - 1;
  }
  return { choose, nextNumber };
}
