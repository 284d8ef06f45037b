import * as z from 'zod';
import { defineEdit, toPlainUnion, words } from '../plan.js';

const file = words.describe('Its path, exactly as you were given it');

/** All that the author can do to a Markdown plan. Only `amend` can reach the user's words, and they are asked first. */
export const editSchema = toPlainUnion(
  z.discriminatedUnion('edit', [
    defineEdit('replace', { file, old: words, new: z.string() }),
    defineEdit('insert', { file, after: words, text: words }),
    defineEdit('add-test', { file, after: words, text: words }),
    defineEdit('amend', { file, old: words, new: z.string(), why: words }),
  ]),
);
export type MarkdownEdit = z.infer<typeof editSchema>;
