import { fenced, inline } from '../../../core/markdown.js';
import { proposedOption } from '../../steps/question.js';
import { type Flow, notice } from '../../steps/step.js';
import { act, type FindingAnswer } from './contract.js';
import { askAuthor, askClient, keepAsDecision } from './conversation.js';
import { applyEdits, changeBetween, describeGrowth } from './plan.js';
import { ANOTHER_ANSWER } from './questions.js';
import { renderFindings } from './render-record.js';
import { type Consultation, listDecisions, type Stage, unplannedDecisions } from './state.js';
import { draftedPlan, draftTask, inquireTask, reviseTask, withNewDecisions } from './tasks.js';

/** A plan that the client brought starts from what its case already holds: open findings, and a person's decisions. */
export function* intake(state: Consultation): Flow<Stage> {
  const plan = state.plan ?? '';
  const { label, open, decided } = yield* act('inspectCase', { plan });
  for (const { title, text } of decided.filter(({ text }) => !plan.includes(text))) {
    const decision = { title: inline(title), words: text, number: null, options: [], option: null, sample: null };
    state.answers.push({ kind: 'decision', ...decision });
  }
  if (open.length === 0) return 'revise';
  state.unresolved = open;
  yield* notice(
    `These findings are open in case ${inline(label ?? '')}, so they come first:\n\n${renderFindings(open)}`,
  );
  return 'screen';
}

/** One question at a time, until the author finds no gap that is the client's to close. */
export function* inquire(state: Consultation): Flow<Stage> {
  if (!state.inquiry) {
    const { notes, question } = yield* askAuthor(state, inquireTask(state));
    state.notes = notes;
    if (!question) return state.plan === null ? 'draft' : 'revise';
    state.inquiry = {
      title: inline(question.question),
      context: inline(question.context),
      options: question.options.map((text) => proposedOption(inline(text))),
      about: inline(question.question),
      other: ANOTHER_ANSWER,
      sample: question.sample?.trim() ? question.sample : null,
    };
  }
  const answer = yield* askClient(state, 'question', state.inquiry);
  if (answer) {
    keepAsDecision(state, answer);
    state.inquiry = null;
  }
  return 'inquire';
}

export function* draft(state: Consultation): Flow<Stage> {
  const text = draftedPlan(yield* askAuthor(state, draftTask(state)), state);
  return (yield* savePlan(state, text)) ? 'gate' : 'inquire';
}

export function* revise(state: Consultation): Flow<Stage> {
  return (yield* correct(state)) ? 'gate' : 'inquire';
}

/**
 * One correction pass: the new decisions, the unresolved findings, and any `problems` with references. False if the
 * client edited the plan meanwhile. Their edit stands, and the pass is still to be made.
 */
export function* correct(state: Consultation, problems: string[] = []): Flow<boolean> {
  const before = state.plan ?? '';
  const plan = withNewDecisions(before, state);
  const work = [...state.unresolved, ...problems, ...unplannedDecisions(state).filter(({ kind }) => kind !== 'risk')];
  if (work.length === 0 && plan === before) return true;
  const { edits, applied } =
    work.length > 0 ? yield* askAuthor(state, reviseTask(state, plan, problems)) : { edits: [], applied: [] };
  const { text } = applyEdits(plan, edits);
  if (!(yield* savePlan(state, text))) return false;

  const hows = new Map(applied.map(({ id, how }) => [id, how]));
  const answers: FindingAnswer[] = [];
  for (const { id, permanentId, title } of state.unresolved) {
    const how = hows.get(id) ?? '';
    const own = edits.filter((edit) => edit.for.includes(id)).map((edit) => ({ old: edit.old, new: edit.new }));
    state.applied.push({ id, title, how, edits: own });
    if (permanentId) answers.push({ finding: permanentId, kind: 'applied', text: how });
  }
  if (answers.length > 0) yield* act('answerFindings', answers);
  state.unresolved = [];
  yield* notice(
    `The plan went ${describeGrowth(before, text)}:\n\n${fenced(changeBetween(before, text).diff, 'diff')}`,
  );
  return true;
}

function* savePlan(state: Consultation, text: string): Flow<boolean> {
  const edited = yield* act('savePlan', { text, known: state.plan });
  if (edited !== null) yield* keepClientEdit(state, edited);
  else Object.assign(state, { plan: text, planned: listDecisions(state).length });
  return edited === null;
}

/** Whether the client has edited `plan.md`. If so, their text is now the plan. */
export function* wasEdited(state: Consultation): Flow<boolean> {
  const edited = state.plan === null ? null : yield* act('findEdit', { known: state.plan });
  if (edited !== null) yield* keepClientEdit(state, edited);
  return edited !== null;
}

function* keepClientEdit(state: Consultation, edited: string): Flow<void> {
  const { diff, added } = changeBetween(state.plan ?? '', edited);
  state.edits = { diffs: [...state.edits.diffs, diff], lines: [...state.edits.lines, ...added] };
  Object.assign(state, { plan: edited, cleared: false, stop: null });
  yield* notice(
    `\`plan.md\` was edited by hand. The edit is kept, and counts as an addition:\n\n${fenced(diff, 'diff')}`,
  );
}
