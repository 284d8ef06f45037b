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
}

export function renderQuestion({ number, title, context, options, other }: Question): string {
  const lines = [...options, `Other — ${other}`].map(
    (option, index) => `${index + 1}. ${option}${index === 0 ? ' (Recommended)' : ''}`,
  );
  return `---\n**Question ${number}: ${title}**\n\n${context}\n\n${lines.join('\n')}\n---`;
}

/** A choice is a number and nothing else: "1, and also…" is an answer in the person's own words. */
export function decide(question: Question, words: string, via: Channel): Decision {
  const digits = /^(?:option\s*)?[(#]?(\d{1,2})[.)]?$/i.exec(words.trim())?.[1];
  const choice = digits === undefined ? null : Number(digits);
  const offered = question.options.length;
  if (words.trim() === '' || (choice !== null && (choice < 1 || choice > offered))) {
    const lead = choice === offered + 1 ? 'For "Other", give' : `Choose a number from 1 to ${offered}, or give`;
    throw new GainsayError('bad-answer', `${lead} your answer in your own words.`);
  }
  return { words, choice, via };
}
