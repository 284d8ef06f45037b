import { GainsayError } from '../core/errors.js';
import type { Channel, Decision } from '../core/run.js';

/** Something that only a person may settle. Its strings are Markdown: pass a model's words through `inline`. */
export interface Question {
  number: number;
  /** The complete, self-contained question. */
  title: string;
  /** The facts, why the decision is needed, and what it changes. */
  context: string;
  /** The recommendation comes first. */
  options: string[];
  /** What follows "Other — " in the last option. */
  other: string;
  /** It is about the procedure, not the product, so a mere "yes" or "no" is neither a choice nor worth recording. */
  aboutProcess?: boolean;
}

export function renderQuestion({ number, title, context, options, other }: Question): string {
  const lines = [...options, `Other — ${other}`].map(
    (option, index) => `${index + 1}. ${option}${index === 0 ? ' (Recommended)' : ''}`,
  );
  return `---\n**Question ${number}: ${title}**\n\n${context}\n\n${lines.join('\n')}\n---`;
}

const FILLER =
  /\b(?:y|yes|yep|yeah|n|no(?: comments?)?|nope|ok|okay|sure|please|thanks|lgtm|looks good|ready|go(?: ahead)?|proceed|continue|approved?|accept|retry|(?:do|run) it)\b/gi;

function isMereAssent(words: string): boolean {
  const rest = words.replace(FILLER, '');
  return rest !== words && /^\d?$/.test(rest.replace(/[\s,.!]/g, ''));
}

/** An option's number, or its whole text as it was shown, and nothing else. */
function choiceIn({ options }: Question, words: string): number | null {
  const digits = /^(?:option\s*)?[(#]?(\d{1,2})[.)]?$/i.exec(words.trim())?.[1];
  if (digits !== undefined) return Number(digits);
  const plain = (text: string): string => text.toLowerCase().replace(' (recommended)', '').trim().replace(/\.$/, '');
  const isSaid = (option: string, at: number): boolean =>
    [option, `${at + 1}. ${option}`].some((form) => plain(form) === plain(words));
  return options.findIndex(isSaid) + 1 || null;
}

/** "1, and also…" is no choice, but an answer in the person's own words. */
export function decide(question: Question, words: string, via: Channel): Decision {
  const choice = choiceIn(question, words);
  const offered = question.options.length;
  if (words.trim() === '' || (choice !== null && (choice < 1 || choice > offered))) {
    const lead = choice === offered + 1 ? 'For "Other", give' : `Choose a number from 1 to ${offered}, or give`;
    throw new GainsayError('bad-answer', `${lead} your answer in your own words.`);
  }
  if (choice === null && question.aboutProcess && isMereAssent(words)) {
    throw new GainsayError('bad-answer', `Give just a number from 1 to ${offered}, or say in full what you want.`);
  }
  return { words, choice, via };
}
