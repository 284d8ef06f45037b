import * as z from 'zod';
import { inline } from '../../core/markdown.js';
import type { Asked, Decision } from '../../core/run.js';
import { oneLine } from '../../core/text.js';
import type { Task, TaskMaterial } from './step.js';

/* A person may ask something in place of an answer. That decides nothing: it gets a reply, and they are asked again. */

/** The ways to say "I don't know", as the source of a regular expression. */
export const DOES_NOT_KNOW = String.raw`(?:(?:hm+|sorry|honestly|well)\W+)?(?:i(?:['’]?m| am| have|['’]ve)? )?(?:really )?(?:no (?:idea|clue)|not sure|unsure|(?:don['’]?t|do not) (?:really )?(?:know|understand)|dunno|idk)`;

const ASKS = `(?:what|which|why|how|who|where)(?:['’]s| (?:do|does|did|is|are|would|should|will|can|could))|(?:can|could) you (?:explain|tell)|(?:please )?(?:explain|tell me)`;
const OPENS_AS_QUESTION = new RegExp(String.raw`^(?:${DOES_NOT_KNOW}\W*$|(?:${DOES_NOT_KNOW}\W+)?(?:${ASKS})\b)`, 'i');
const QUOTED = /`[^`]{0,500}`|"[^"]{0,500}"|“[^”]{0,500}”|(?<=^| )'[^']{0,500}'(?!\w)/g;

/** Whether the words ask something, or say only that the person does not know. A question in quotes is just text. */
export function isQuestionBack({ option, words }: Pick<Decision, 'option' | 'words'>): boolean {
  const own = oneLine(words).replace(QUOTED, '');
  return option === null && (/\?[!)]?(?: |$)|[？؟]/.test(own) || OPENS_AS_QUESTION.test(own));
}

const PROMPT = `The person was asked the question below. In place of an answer they asked something, or said that they do \
not know. Give a \`reply\` of one plain paragraph that answers them and helps them choose. Look in the project for any fact \
that you need, and say so if you do not know. If they seem to be asking for a change, tell them to state it without a \
question. Decide nothing for them: Gainsay shows your reply and asks the question again.`;

export function buildReplyTask(question: Asked, words: string, background: TaskMaterial[]): Task<{ reply: string }> {
  const options = question.options.map(({ text }, index) => `${index + 1}. ${text}`);
  return {
    name: 'explain',
    title: "Answering the person's question",
    role: 'author',
    access: 'read',
    prompt: PROMPT,
    material: [
      ...background,
      { title: 'The question', text: [question.title, question.context, ...options].join('\n') },
      { title: 'What the person said', text: words },
    ],
    schema: z.strictObject({ reply: z.string().trim().min(1) }),
  };
}

export function renderReply(reply: string): string {
  return `${inline(reply)}\n\nYour last words were taken as a question, so nothing is decided yet.`;
}
