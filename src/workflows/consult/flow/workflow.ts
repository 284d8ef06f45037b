import { inline } from '../../../core/markdown.js';
import type { Ending } from '../../../core/run.js';
import { documentDigest } from '../../../core/subject.js';
import { type Flow, notice } from '../../steps/step.js';
import { act } from './contract.js';
import { askClient, askSetting, keepAsAddition, save } from './conversation.js';
import { exitEnding, handoffEnding } from './handoff.js';
import { correct, draft, inquire, intake, revise, wasEdited } from './planning.js';
import { replaceQuestion } from './questions.js';
import { decide, gate, judge, limit, review, screen, targetMet } from './review-loop.js';
import type { Consultation, Stage } from './state.js';

/** Each stage returns the next. A stage reads only `state`, so a new run can start at any of them from a saved state. */
const STAGES: Record<Exclude<Stage, 'handoff'>, (state: Consultation) => Flow<Stage>> = {
  intake,
  inquire,
  draft,
  revise,
  gate,
  review,
  screen,
  decide,
  judge,
  limit,
  finish,
  replace,
};

/** A decision that a review raised is put to the client before anything else, an edit of theirs included. */
const DECIDING: Stage[] = ['intake', 'screen', 'decide'];

/** The consultation, from wherever `state` stands. It keeps `state` up to date as it goes. */
export function* consult(state: Consultation): Flow<Ending> {
  yield* save(state, 'Inspect the facts.');
  while (!state.exited) {
    if ((yield* wasEdited(state)) && !DECIDING.includes(state.stage)) state.stage = 'inquire';
    reopenIfTargetRaised(state);
    const [refused] = state.refused;
    if (refused) yield* askSetting(state, refused.kind, refused.given);
    else if (state.stage === 'handoff') break;
    else state.stage = yield* STAGES[state.stage](state);
  }
  yield* save(state, state.exited ? 'None: the client exited without a handoff.' : 'Hand the plan to a builder.');
  if (state.exited) return { ...exitEnding(state), state };
  return { ...handoffEnding(state, yield* act('inspectCase', { plan: state.plan ?? '' })), state };
}

/** A target that is raised after it was met sends the plan back to a gate. */
function reopenIfTargetRaised(state: Consultation): void {
  if (state.stop === 'target-met' && !targetMet(state))
    Object.assign(state, { stop: null, cleared: false, stage: 'revise' });
}

/** The remaining findings are applied once, and no review follows. */
function* finish(state: Consultation): Flow<Stage> {
  return (yield* correct(state)) ? 'replace' : 'inquire';
}

/** The user's own file changes only if they say so. */
function* replace(state: Consultation): Flow<Stage> {
  const { origin, plan } = state;
  if (!origin || plan === null || documentDigest(plan) === origin.copy) return 'handoff';
  const answer = yield* askClient(state, 'replace', replaceQuestion(origin.path));
  if (!answer) return 'replace';
  if (answer.option === null) return keepAsAddition(state, answer);
  if (answer.option !== 'replace') return 'handoff';
  const file = yield* act('replaceOrigin', { plan, origin });
  if (file) {
    state.origin = { ...origin, file, copy: documentDigest(plan) };
    yield* notice(`Replaced ${inline(origin.path)}.`);
  } else yield* notice(`${inline(origin.path)} has changed since the consultation read it, so it was left alone.`);
  return 'handoff';
}
