import { inline } from '../../../core/markdown.js';
import { counted, shortened } from '../../../core/text.js';
import { describeTarget, type Setting, type Target } from './policy.js';
import { sentence } from './render-record.js';
import type { Consultation, Inquiry, ScoredReview } from './state.js';

/* The questions that Gainsay words itself. */

const EXIT = { id: 'exit', text: 'Exit without handoff.' };
const ACCEPT_RISK = {
  id: 'accept-risk',
  text: 'Explicitly accept the remaining risk, and leave this point as the plan has it.',
};
const ACCEPT_PLAN = { id: 'accept-plan', text: 'Accept the current plan and its remaining risk, and hand it off.' };
const CHANGE_TARGET = { id: 'change-target', text: 'Lower or change the target.' };
const AUTHORIZE_BATCH = { id: 'more-reviews', text: 'Authorize another bounded batch of reviews.' };

export const ANOTHER_ANSWER = 'give a different answer in your own words.';

export function gateQuestion({ target, maximum, completed }: Consultation): Inquiry {
  return {
    title: 'Ready to run the adversarial review?',
    context:
      `The plan is ready for a fresh review. The active stop policy is ${describeTarget(target)}, and the ` +
      `automatic-review limit is ${maximum}, with ${completed} reviews complete. The reviewer will receive only the ` +
      'complete plan and the references it explicitly names, so approval here controls when that isolated review begins.',
    options: [
      { id: 'review', text: 'Approve and run the adversarial review now.' },
      { id: 'add', text: 'Add something first.' },
    ],
    other: 'describe how you want to proceed.',
    aboutProcess: true,
    takesYes: true,
  };
}

export const ADDITION_QUESTION: Inquiry = {
  title: 'What should be added to the plan before it is reviewed?',
  context:
    'Your words are saved as a decision and the plan is revised to match. You can also edit `plan.md` yourself. ' +
    'Either way, you are asked again before a review starts.',
  options: [{ id: 'back', text: 'Go back to the review gate with `plan.md` as it now stands.' }],
  other: 'say what to add, in your own words.',
  aboutProcess: true,
};

export function referencesQuestion(problems: string[]): Inquiry {
  return {
    title: 'What should be done about the references that cannot be given to a reviewer?',
    context: `A reviewer must receive every reference that the plan names, in full. ${problems.map(inline).join(' ')}`,
    options: [
      { id: 'correct', text: 'Have the author correct or remove them.' },
      { id: 'check-again', text: 'Check again: I have mended them myself.' },
      EXIT,
    ],
    other: ANOTHER_ANSWER,
    aboutProcess: true,
  };
}

export function failureQuestion(failures: string[], { completed, maximum }: Consultation): Inquiry {
  return {
    title: 'The plan could not be reviewed. Should the review be tried again?',
    context:
      `${failures.map((failure) => sentence(inline(shortened(failure, 400)))).join(' ')} Nothing was approved, and ` +
      `this attempt does not count: ${completed} of ${counted(maximum, 'review')} used. To change reviewer, resume ` +
      'with `--reviewer` before you answer.',
    options: [{ id: 'retry', text: 'Run the review again.' }, EXIT],
    other: ANOTHER_ANSWER,
    aboutProcess: true,
  };
}

/** A decision that a review raised, with its four routes. */
export function decisionQuestion(
  content: { question: string; context: string; resolution: string },
  isReviewed: boolean,
): Inquiry {
  const ifAccepted =
    ' If you accept every risk that this review raised, the plan is handed off with no further review.';
  return {
    title: inline(content.question),
    about: inline(content.question),
    context: `${sentence(inline(content.context))} Resolving it leads to a revised plan and a fresh review.${isReviewed ? ifAccepted : ''}`,
    options: [{ id: 'resolve', text: `Resolve the decision: ${inline(content.resolution)}` }, ACCEPT_RISK, EXIT],
    other: 'resolve it another way, in your own words.',
  };
}

/** Accepting is recommended only for a plan that its reviewer found sound. */
export function limitQuestion(
  { target, maximum, completed, unresolved }: Consultation,
  latest?: ScoredReview,
): Inquiry {
  const routes = [ACCEPT_PLAN, CHANGE_TARGET, AUTHORIZE_BATCH];
  const score = latest
    ? `The latest review gave ${latest.rating}/5 (${latest.verdict}), and `
    : 'The plan is not approved, and ';
  return {
    title: 'The automatic-review limit is reached. How do you want to proceed?',
    context:
      `The limit is ${maximum}, with ${counted(completed, 'review')} complete, and the stop policy is ` +
      `${describeTarget(target)}. ${score}${counted(unresolved.length, 'comment is', 'comments are')} still to be ` +
      'applied. No further review runs unless you authorize it, and accepting the risk is not an approval: the handoff then lists what is still to be applied.',
    options: [...((latest?.rating ?? 0) >= 4 ? routes : routes.reverse()), EXIT],
    other: ANOTHER_ANSWER,
    aboutProcess: true,
  };
}

/** Each option's id is a value for the setting. `refused` is a value that the client gave and that is not allowed. */
export function settingQuestion(kind: Setting['kind'], state: Consultation, refused: string | null): Inquiry {
  const lead = refused === null ? '' : `"${inline(shortened(refused, 80))}" is not allowed. `;
  return kind === 'target' ? targetQuestion(state, lead) : countQuestion(kind, state, lead);
}

function targetQuestion({ reviews }: Consultation, lead: string): Inquiry {
  const rating = reviews.at(-1)?.rating;
  const targets = [...new Set<Target>([rating ?? 5, 5, 4, 'zero-comments'])].slice(0, 3);
  const latest = rating ? ` The latest review gave ${rating}/5: a target that it meets needs no further review.` : '';
  return {
    title: 'Which stop policy should end the reviews?',
    context: `${lead}A target is a whole rating from 1 to 5, or zero comments. Reviews stop once it is met.${latest}`,
    options: targets.map((target) => ({ id: String(target), text: `${describeTarget(target).replace('s', 'S')}.` })),
    other: 'name a target, such as "stop at 3/5".',
    aboutProcess: true,
  };
}

function countQuestion(kind: 'maximum' | 'batch', { completed }: Consultation, lead: string): Inquiry {
  const batch = kind === 'batch';
  return {
    title: batch ? 'How many more reviews do you authorize?' : 'How many reviews may run automatically?',
    context:
      `${lead}The number must be a positive whole number. Each review is a model call, and you are asked again ` +
      `when they are used up. So far ${counted(completed, 'review is', 'reviews are')} complete.`,
    options: (batch ? [1, 2, 3] : [5, 2, 3]).map((count) => ({
      id: String(count),
      text: batch ? `${counted(count, 'more review')}.` : `At most ${count} reviews.`,
    })),
    other: `name a number, such as "${batch ? '4 more' : 'at most 8'} reviews".`,
    aboutProcess: true,
  };
}

export function replaceQuestion(path: string): Inquiry {
  return {
    title: `Should the revised plan replace ${inline(path)}?`,
    context:
      'The consultation worked on a copy of your plan, and changed it. The handoff names that copy either way; ' +
      'replacing your file keeps the two from drifting apart.',
    options: [
      { id: 'replace', text: 'Replace my file with the revised plan.' },
      { id: 'leave', text: 'Leave my file as it is.' },
    ],
    other: 'say what to change in the plan first.',
    aboutProcess: true,
  };
}
