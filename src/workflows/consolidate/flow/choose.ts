import type { Decision } from '../../../core/run.js';
import type { Question } from '../../steps/question.js';
import { buildReplyTask, isQuestionBack, renderReply } from '../../steps/question-back.js';
import { ask, assign, type Flow, notice } from '../../steps/step.js';
import type { Plan } from './plan.js';

/** Thrown through the workflow when the person rejects every option. */
export class Rejection extends Error {}

const NONE_OF_THESE = { id: 'none', text: 'None of these — stop, and leave the plan as it is' };
const REJECTS_ALL =
  /^(?:none of (?:these|them|the above|the options)|(?:i )?reject (?:all|them all|(?:all|every) options?)|abort|stop|cancel)[.!]?$/i;

export type AskNext = (name: string, question: Omit<Question, 'number'>) => Flow<Decision>;

/** Asks one question. It throws `Rejection` in place of returning one. */
export type Choose = (name: string, question: Omit<Question, 'number' | 'other'>) => Flow<Decision>;

/**
 * Numbers a run's questions. `ask` has the author reply to a question back, and asks again. `choose` also lets the
 * person reject every option.
 */
export function makeAsker(plan: Plan): { choose: Choose; ask: AskNext } {
  let asked = 0;
  function* askNext(name: string, question: Omit<Question, 'number'>): Flow<Decision> {
    for (;;) {
      const decision = yield* ask(name, { ...question, number: ++asked });
      if (!isQuestionBack(decision)) return decision;
      const { result } = yield* assign(buildReplyTask(question, decision.words, plan.material));
      yield* notice(renderReply(result.reply));
    }
  }
  function* choose(name: string, question: Omit<Question, 'number' | 'other'>): Flow<Decision> {
    const options = [...question.options, NONE_OF_THESE];
    const decision = yield* askNext(name, { ...question, options, other: 'answer in your own words' });
    if (decision.option === NONE_OF_THESE.id || REJECTS_ALL.test(decision.words.trim())) throw new Rejection();
    return decision;
  }
  return { choose, ask: askNext };
}
