import { fenced } from '../../../core/markdown.js';
import { counted } from '../../../core/text.js';
import { isQuestionBack, renderReply } from '../../steps/question-back.js';
import { ask, assign, type Flow, notice, type Task } from '../../steps/step.js';
import { type ConsultSeen, render } from './contract.js';
import { describeTarget, type Setting, statedSettings } from './policy.js';
import { settingQuestion } from './questions.js';
import { renderRecord } from './render-record.js';
import { applySettings, type ClientAnswer, type Consultation, type Inquiry } from './state.js';
import { replyTask } from './tasks.js';

/* Every question and task goes through here, so none is shown or sent before the state is saved. */

export function save(state: Consultation, nextStep: string): Flow<void> {
  return render('saveRecord', { text: renderRecord(state, nextStep) });
}

export function* askAuthor<Result>(state: Consultation, task: Task<Result, ConsultSeen>): Flow<Result> {
  yield* save(state, `Author's task: ${task.title.toLowerCase()}.`);
  return (yield* assign(task)).result;
}

/**
 * Asks the next numbered question, and records the answer as one about process. Null is an answer that needs nothing
 * more: an exit, or only a change of policy. Both may be given to any question, and so may a question back,
 * which the author answers before this one is asked again.
 */
export function* askClient(
  state: Consultation,
  name: string,
  { sample = null, ...question }: Inquiry,
): Flow<ClientAnswer | null> {
  const number = state.nextQuestion;
  yield* save(state, `Ask Question ${number}: ${question.title}`);
  if (sample) yield* notice(`A sample for the next question:\n\n${fenced(sample)}`);
  const { words, option, via } = yield* ask(name, { number, ...question });
  const { title, options } = question;
  const answer: ClientAnswer = { kind: 'process', number, title, options, sample, words, option, via };
  state.nextQuestion++;
  state.answers.push(answer);
  if (option === 'exit' || isExit(options.find(({ id }) => id === option)?.text ?? words)) {
    state.exited = true;
    return null;
  }
  if (isQuestionBack(answer)) {
    const { reply } = yield* askAuthor(state, replyTask(state, question, words));
    yield* notice(renderReply(reply));
    return yield* askClient(state, name, { ...question, sample });
  }
  const { settings, only } = statedSettings(words, question.aboutProcess);
  const before = policyText(state);
  applySettings(state, settings);
  if (policyText(state) !== before) yield* notice(policyText(state));
  return only ? null : answer;
}

function policyText({ target, maximum }: Consultation): string {
  return `The stop policy is now ${describeTarget(target)}, with at most ${counted(maximum, 'review')}.`;
}

function isExit(words: string): boolean {
  return /^(?:exit|quit)(?: without(?: a)? hand-?off)?[.!]?$/i.test(words.trim());
}

/** An answer that adds substance becomes a decision, and no review runs until the client approves a fresh gate. */
export function keepAsDecision(state: Consultation, answer: ClientAnswer): void {
  answer.kind = 'decision';
  state.cleared = false;
  state.stop = null;
}

/** Words given in place of a choice about process. The plan gets them without the question, which is not about it. */
export function keepAsAddition(state: Consultation, answer: ClientAnswer): 'inquire' {
  const addition = { ...answer, number: null, title: 'An addition by the client', options: [] };
  state.answers.push(addition);
  keepAsDecision(state, addition);
  return 'inquire';
}

/** Asks for the value of a setting. One that is not allowed is kept to be asked about in turn. */
export function* askSetting(state: Consultation, kind: Setting['kind'], refused: string | null): Flow<void> {
  const answer = yield* askClient(state, 'setting', settingQuestion(kind, state, refused));
  if (!answer) return;
  const stated = statedSettings(answer.words, true).settings.some((setting) => setting.kind === kind);
  if (!stated) applySettings(state, [{ kind, given: answer.option ?? answer.words }]);
}
