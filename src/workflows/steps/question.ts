import { GainsayError } from '../../core/errors.js';
import type { Asked, Channel, Decision, Option } from '../../core/run.js';

/** Something that only a person may settle. Its strings are Markdown: pass a model's words through `inline`. */
export interface Question extends Asked {
  number: number;
  /** What follows "Other — " in the last option. */
  other: string;
  /** It is about the procedure, not the product, so a mere "yes" or "no" is neither a choice nor worth recording. */
  aboutProcess?: boolean;
  /** Its answer is recorded apart from it, where a mere "yes" or "no" would mean nothing. */
  refusesYesOrNo?: boolean;
  /** It can be answered with yes or no, and a plain "yes" chooses its first option. */
  takesYes?: boolean;
}

export const PROPOSED = 'proposed:';

/** An option that a model worded. It means what it says, so its answer serves as its id. */
export function proposedOption(answer: string, text = answer): Option {
  return { id: PROPOSED + answer, text };
}

export function renderQuestion({ number, title, context, options, other }: Question): string {
  const lines = [...options.map(({ text }) => text), `Other — ${other}`].map(
    (option, index) => `${index + 1}. ${option}${index === 0 ? ' (Recommended)' : ''}`,
  );
  return `---\n**Question ${number}: ${title}**\n\n${context}\n\n${lines.join('\n')}\n---`;
}

const YES =
  /\b(?:y|yes|yep|yeah|ok|okay|sure|lgtm|looks good|ready|go(?: ahead)?|proceed|continue|approved?|(?:do|run) it)\b/gi;
const OTHER_FILLER = /\b(?:n|no(?: comments?)?|nope|please|thanks|accept|retry)\b/gi;

function isPlainYes(words: string): boolean {
  const rest = words.replace(YES, '');
  return rest !== words && /^1?$/.test(rest.replace(/\b(?:please|thanks)\b|[\s,.!]/gi, ''));
}

function isBareYesOrNo(words: string): boolean {
  const rest = words.replace(YES, '').replace(OTHER_FILLER, '');
  return rest !== words && /^\d?$/.test(rest.replace(/[\s,.!]/g, ''));
}

/** An option's number, or its whole text as it was shown, and nothing else. */
function readChoice({ options }: Question, words: string): number | null {
  const digits = /^(?:option\s*)?[(#]?(\d{1,2})[.)]?$/i.exec(words.trim())?.[1];
  if (digits !== undefined) return Number(digits);
  const plain = (text: string): string => text.toLowerCase().replace(' (recommended)', '').trim().replace(/\.$/, '');
  const isSaid = ({ text }: Option, at: number): boolean =>
    [text, `${at + 1}. ${text}`].some((form) => plain(form) === plain(words));
  return options.findIndex(isSaid) + 1 || null;
}

/**
 * "1, and also…" is no choice, but an answer in the person's own words. `choice`, the option's number, is stored
 * for people to read, and no workflow sees it.
 */
export function decide(question: Question, words: string, via: Channel): Decision & { choice: number | null } {
  const choice = question.takesYes && isPlainYes(words) ? 1 : readChoice(question, words);
  const offered = question.options.length;
  if (words.trim() === '' || (choice !== null && (choice < 1 || choice > offered))) {
    const lead = choice === offered + 1 ? 'For "Other", give' : `Choose a number from 1 to ${offered}, or give`;
    throw new GainsayError('bad-answer', `${lead} your answer in your own words.`);
  }
  if (choice === null && (question.aboutProcess || question.refusesYesOrNo) && isBareYesOrNo(words)) {
    throw new GainsayError('bad-answer', `Give just a number from 1 to ${offered}, or say in full what you want.`);
  }
  return { words, choice, option: question.options[(choice ?? 0) - 1]?.id ?? null, via };
}
