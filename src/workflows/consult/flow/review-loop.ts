import { join } from 'node:path';
import { inline } from '../../../core/markdown.js';
import { documentDigest } from '../../../core/subject.js';
import { counted } from '../../../core/text.js';
import { type Flow, notice } from '../../steps/step.js';
import { act, type SavedPacket } from './contract.js';
import { askAuthor, askClient, askSetting, keepAsAddition, keepAsDecision, save } from './conversation.js';
import { listFilledSections, PLAN_SECTIONS } from './plan.js';
import { correct } from './planning.js';
import { meets } from './policy.js';
import {
  ADDITION_QUESTION,
  decisionQuestion,
  failureQuestion,
  gateQuestion,
  limitQuestion,
  referencesQuestion,
} from './questions.js';
import { reviewBody } from './render-record.js';
import { chooseVerdict } from './score.js';
import { atLimit, type Consultation, type PlanFinding, type Stage, unplannedDecisions } from './state.js';
import { screenTask } from './tasks.js';

/** Asks whether to run the review. Only a bare choice to approve starts it. At the limit, the gate is shown only after a change of target. */
export function* gate(state: Consultation): Flow<Stage> {
  if (atLimit(state) && (!state.retargeted || targetMet(state))) return 'limit';
  const packet = yield* act('savePacket', { plan: state.plan ?? '' });
  if ('problems' in packet) return yield* mendReferences(state, packet.problems);
  state.references = packet.references;

  yield* notice(gateNotice(state, packet));
  let answer = yield* askClient(state, 'gate', gateQuestion(state));
  if (answer?.option === 'review') {
    Object.assign(state, { cleared: true, stop: null, maximum: Math.max(state.maximum, state.completed + 1) });
    return 'review';
  }
  if (answer?.option === 'add') answer = yield* askClient(state, 'addition', ADDITION_QUESTION);
  return answer?.option === null ? keepAsAddition(state, answer) : 'gate';
}

function gateNotice(state: Consultation, packet: SavedPacket): string {
  const references = counted(Object.keys(packet.references).length, 'reference');
  const sound = listFilledSections(state.plan ?? '');
  const lacking = PLAN_SECTIONS.filter((name) => !sound.includes(name));
  return [
    `The plan is at ${inline(join(state.folder, 'plan.md'))}. Its packet, with ${references}, is \`${packet.path}\` beside it.`,
    ...(lacking.length > 0 ? [`Of a plan's usual sections, it lacks: ${lacking.join(', ')}.`] : []),
    ...(state.reviews.length > 0 ? [ratingsSoFar(state)] : []),
    ...(atLimit(state) ? ['The limit is used up, so approving authorizes one more review.'] : []),
  ].join(' ');
}

function ratingsSoFar({ reviews }: Consultation): string {
  return `Ratings so far: ${reviews.map(({ rating }) => `${rating}/5`).join(' → ')}.`;
}

function* mendReferences(state: Consultation, problems: string[]): Flow<Stage> {
  const answer = yield* askClient(state, 'references', referencesQuestion(problems));
  if (answer?.option === null) return keepAsAddition(state, answer);
  return answer?.option !== 'correct' || (yield* correct(state, problems)) ? 'gate' : 'inquire';
}

/** A failed review uses none of the limit, and approves nothing. */
export function* review(state: Consultation): Flow<Stage> {
  if (atLimit(state)) return 'limit';
  if (!state.cleared) return 'gate';
  const plan = state.plan ?? '';
  const packet = yield* act('savePacket', { plan });
  if ('problems' in packet || referenceChanged(state, packet)) {
    state.cleared = false;
    yield* notice('A reference has changed since the review was approved, which counts as an addition.');
    return 'gate';
  }
  state.references = packet.references;

  const iteration = state.completed + 1;
  yield* save(state, `Run review ${iteration} on \`${packet.path}\`.`);
  const result = yield* act('runPanel', { plan, packet, iteration });
  if (!result.review) {
    const answer = yield* askClient(state, 'retry', failureQuestion(result.failures, state));
    return answer?.option === null ? keepAsAddition(state, answer) : 'review';
  }

  const { reviewers, ...score } = result.review;
  const older = yield* listOlderBlockers(state, score.findings);
  if (older.length > 0) {
    const findings = [...score.findings, ...older];
    Object.assign(score, { findings, count: findings.length, verdict: chooseVerdict(findings) });
  }
  const scored = { ...score, iteration, provenance: { reviewers, packet: packet.path, digest: documentDigest(plan) } };
  state.reviews.push(scored);
  Object.assign(state, { completed: iteration, unresolved: score.findings, applied: [], retargeted: false });
  state.edits = { diffs: [], lines: [] };
  yield* save(state, `Act on review ${iteration}.`);
  yield* notice(
    [
      `**Review ${iteration} of at most ${state.maximum}: ${score.rating}/5, ${score.verdict}.** ${ratingsSoFar(state)}`,
      ...result.failures.map((failure) => `Not counted: ${inline(failure)}`),
      ...older.map(({ id }) => `${id} was already open in the plan's case, and counts too.`),
      ...reviewBody(scored),
    ].join('\n\n'),
  );
  return score.findings.length > 0 ? 'screen' : 'judge';
}

/** A blind reviewer knows nothing of the case. Its approval does not close a blocking finding that is open there. */
function* listOlderBlockers(state: Consultation, raised: PlanFinding[]): Flow<PlanFinding[]> {
  const known = new Set([...raised, ...state.accepted].map(({ permanentId }) => permanentId));
  const { open } = yield* act('inspectCase', { plan: state.plan ?? '' });
  return open.filter(({ blocks, permanentId }) => blocks && !known.has(permanentId));
}

function referenceChanged(state: Consultation, { references }: SavedPacket): boolean {
  return Object.entries(references).some(([name, digest]) => (state.references[name] ?? digest) !== digest);
}

/** A finding that needs the client makes the review BLOCKERS, whatever its score, before the target is looked at. */
export function* screen(state: Consultation): Flow<Stage> {
  const { decisions } = yield* askAuthor(state, screenTask(state));
  if (decisions.length === 0 && state.cleared) return 'judge';
  if (decisions.length === 0)
    return state.origin && state.completed + state.edits.diffs.length === 0 ? 'revise' : 'inquire';
  state.pending = decisions.map(({ comments, ...content }) => ({
    findings: comments,
    inquiry: decisionQuestion(content, state.completed > 0),
  }));
  const raised = new Set(decisions.flatMap(({ comments }) => comments));
  state.unresolved = state.unresolved.map((finding) => ({ ...finding, needsPerson: raised.has(finding.id) }));
  const latest = state.reviews.at(-1);
  if (latest) Object.assign(latest, { verdict: 'BLOCKERS', findings: state.unresolved });
  return 'decide';
}

/** A resolution leads to a revision and a fresh gate. Accepting every risk leads to the handoff. */
export function* decide(state: Consultation): Flow<Stage> {
  const [first, ...rest] = state.pending;
  if (!first) {
    const decisions = unplannedDecisions(state);
    if (state.edits.diffs.length > 0 || decisions.some(({ option }) => option === null)) return 'inquire';
    if (state.completed === 0 || decisions.some(({ kind }) => kind !== 'risk')) return 'revise';
    state.stop = 'risk-accepted';
    return 'finish';
  }
  const answer = yield* askClient(state, 'decision', first.inquiry);
  if (!answer) return 'decide';
  state.pending = rest;
  keepAsDecision(state, answer);
  const decided = state.unresolved.filter(({ id }) => first.findings.includes(id));
  const isAccepted = answer.option === 'accept-risk';
  if (isAccepted) {
    answer.kind = 'risk';
    state.accepted.push(...decided);
    state.unresolved = state.unresolved.filter((finding) => !decided.includes(finding));
  }
  const text = answer.options.find(({ id }) => id === answer.option)?.text ?? answer.words;
  const given = { kind: isAccepted ? 'risk-accepted' : 'resolved', text, via: answer.via ?? 'relayed' } as const;
  const answers = decided.flatMap(({ permanentId }) => (permanentId ? { finding: permanentId, ...given } : []));
  if (answers.length > 0) yield* act('answerFindings', answers);
  return 'decide';
}

export function targetMet(state: Consultation): boolean {
  const latest = state.reviews.at(-1);
  return latest !== undefined && meets(state.target, latest);
}

/** Applies the stop policy to a review that needs nothing of the client. */
export function* judge(state: Consultation): Flow<Stage> {
  state.retargeted = false;
  if (state.reviews.at(-1)?.verdict === 'APPROVED') state.stop = 'approved';
  else if (targetMet(state)) state.stop = 'target-met';
  else if (atLimit(state)) return 'limit';
  else return (yield* correct(state)) ? 'review' : 'inquire';
  return 'finish';
}

/** Asks how to go on at the review limit. A changed target is checked against the latest review; any further review waits at a gate. */
export function* limit(state: Consultation): Flow<Stage> {
  if (state.retargeted && targetMet(state)) {
    Object.assign(state, { stop: 'target-met', retargeted: false });
    return 'finish';
  }
  if (state.retargeted || !atLimit(state)) {
    Object.assign(state, { stop: null, cleared: false });
    return 'revise';
  }
  state.stop = 'limit';
  const answer = yield* askClient(state, 'limit', limitQuestion(state, state.reviews.at(-1)));
  if (!answer) return 'limit';
  if (answer.option === null) return keepAsAddition(state, answer);
  if (answer.option === 'accept-plan') {
    Object.assign(state, { stop: 'risk-accepted', accepted: [...state.accepted, ...state.unresolved], unresolved: [] });
    return 'finish';
  }
  yield* askSetting(state, answer.option === 'change-target' ? 'target' : 'batch', null);
  return 'limit';
}
