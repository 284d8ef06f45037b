import { fenced, inline } from '../../../core/markdown.js';
import { paragraphs } from '../../../core/text.js';
import { answerText, decisionQuote, requestQuote } from './plan.js';
import { describeTarget } from './policy.js';
import {
  type ClientAnswer,
  type Consultation,
  listDecisions,
  type Notes,
  type PlanFinding,
  type ScoredReview,
  type StopReason,
} from './state.js';

export const NOTE_TITLES = {
  known_knowns: 'Known knowns',
  unknown_knowns: 'Unknown knowns',
  known_unknowns: 'Known unknowns',
  unknown_unknowns: 'Unknown unknowns',
} as const;

const STOP_REASONS: Record<StopReason, string> = {
  approved: 'the reviewer approved the plan',
  'target-met': 'the target was met',
  limit: 'the automatic-review limit was reached',
  'risk-accepted': 'the client accepted the remaining risk',
};

export function stopReason({ stop, exited }: Consultation): string | null {
  return exited ? 'the client exited without a handoff' : stop && STOP_REASONS[stop];
}

const NOT_REVIEWED = 'not yet reviewed';

/** The text with a full stop, unless it has an end already, so that more can follow it. */
export function sentence(text: string): string {
  return /(?:^|[.?!:]["'”)]?)$/.test(text) ? text : `${text}.`;
}

function bullets(items: string[], none: string): string {
  return items.map((item) => `- ${inline(item)}`).join('\n') || none;
}

function section(title: string, ...blocks: string[]): string {
  return [`## ${title}`, ...blocks].join('\n\n');
}

function renderKnowns(notes: Notes): string[] {
  return Object.entries(NOTE_TITLES).map(([key, title]) =>
    section(title, bullets(notes[key as keyof typeof NOTE_TITLES], 'None recorded.')),
  );
}

export function notesText(notes: Notes): string {
  return [section('Brief', inline(notes.brief)), ...renderKnowns(notes)].join('\n\n');
}

export function renderFindings(findings: PlanFinding[]): string {
  return findings
    .map(({ id, title, detail, needsPerson }) => {
      const flag = needsPerson ? ' (needs the client)' : '';
      return `- **${id}**${flag}: ${inline(title)}${detail && `\n  ${inline(detail)}`}`;
    })
    .join('\n');
}

/** The findings and notes of a review. */
export function reviewBody({ findings, notes }: ScoredReview): string[] {
  const noted = notes.length > 0 ? `Notes, which need no action:\n\n${bullets(notes, '')}` : '';
  return [renderFindings(findings), noted].filter(Boolean);
}

/** The text of `consultation.md`. */
export function renderRecord(state: Consultation, nextStep: string): string {
  const ended = state.exited || state.stage === 'handoff';
  const brief = paragraphs(state.request && requestQuote(state.request), inline(state.notes.brief));
  const answers = state.answers.filter(({ number }) => number !== null).map(renderAnswer);
  return `${paragraphs(
    '# Consultation',
    section('Brief', brief || 'Review an existing plan.'),
    ...renderKnowns(state.notes),
    section('Decisions', listDecisions(state).map(decisionQuote).join('\n\n') || 'None yet.'),
    section('Next step', nextStep, ...(ended ? [] : [`Next question number: ${state.nextQuestion}`])),
    section('Review-loop state', renderLoopFields(state)),
    state.reviews.length > 0 && section('Reviews', ...state.reviews.map(renderReview)),
    answers.length > 0 && section('Questions answered', ...answers),
    state.earlier !== null && section('Earlier record', fenced(state.earlier, 'markdown')),
  )}\n`;
}

function renderAnswer(answer: ClientAnswer): string {
  const text = answerText({ ...answer, options: answer.option ? answer.options : [], sample: null });
  return `**Question ${answer.number}: ${answer.title}**\n\n${text}`;
}

function renderLoopFields(state: Consultation): string {
  const latest = state.reviews.at(-1);
  const none = state.completed > 0 ? 'none' : `none (${NOT_REVIEWED})`;
  const absent = state.completed > 0 ? 'not recorded' : NOT_REVIEWED;
  const nested = (items: string[]): string => items.map((item) => `\n  - ${item}`).join('') || ` ${none}`;
  const titled = ({ id, title }: { id: string; title: string }): string => `${id}: ${inline(title)}`;
  const final = state.stop === null ? [] : state.applied;
  // Until the author has worded the questions, the reviewer's flags stand for them.
  const flagged = ['review', 'screen'].includes(state.stage) ? state.unresolved.filter((one) => one.needsPerson) : [];
  const pending = [...flagged.map(titled), ...state.pending.map(({ inquiry }) => inquiry.title)];
  return [
    `- Stop policy: ${describeTarget(state.target)}`,
    `- Score target: ${state.target === 'zero-comments' ? 'not applicable' : `${state.target}/5`}`,
    `- Maximum automatic reviews: ${state.maximum}`,
    `- Reviews completed: ${state.completed}`,
    `- Latest rating: ${latest ? `${latest.rating}/5` : absent}`,
    `- Latest verdict: ${latest?.verdict ?? absent}`,
    `- Unresolved actionable comments:${nested(state.unresolved.map(titled))}`,
    `- Pending human decision:${nested(pending)}`,
    `- Stop reason: ${stopReason(state) ?? none}`,
    `- Final comments applied without another review:${nested(final.map(titled))}`,
  ].join('\n');
}

function renderReview(review: ScoredReview): string {
  const { iteration, rating, verdict, provenance } = review;
  return [
    `### Review ${iteration}: ${rating}/5, ${verdict}`,
    provenance
      ? `Packet \`${provenance.packet}\`, plan \`${provenance.digest}\`, reviewed by ${provenance.reviewers.map(inline).join(', ')}.`
      : 'Carried over from the earlier record.',
    ...reviewBody(review),
  ].join('\n\n');
}
