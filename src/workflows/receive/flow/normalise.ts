import { oneLine } from '../../../core/text.js';
import { numbered } from '../../../formats/report/items.js';
import type { Item } from '../../../formats/report/model.js';
import { assign, type Flow } from '../../steps/step.js';
import prompt from '../prompts/normalise.md?raw';
import { notesAnswer } from './answers.js';
import { act } from './contract.js';

/** The author's reading of free review notes, each item in the notes' own words. */
export function* normalise(notes: string): Flow<Item[]> {
  const flat = oneLine(notes);
  const { result } = yield* assign({
    name: 'normalise',
    title: 'Listing the claims in the notes',
    role: 'author',
    access: 'read',
    prompt,
    material: [{ title: 'Review notes', text: notes.replaceAll('\r', '\n') }],
    schema: notesAnswer,
    check: ({ is_review, claims }) => [
      ...(!is_review && claims.length > 0 ? ['Text that is no review has no claims.'] : []),
      ...claims
        .filter(({ quote }) => !flat.includes(oneLine(quote)))
        .map(({ title }) => `"${oneLine(title)}": its \`quote\` is not in the notes. Copy it exactly.`),
    ],
  });
  if (!result.is_review) yield* act('refuse', 'The author read the file and found that it is no code review.');
  return numbered(result.claims.map((claim) => ({ ...claim, text: claim.quote, origins: ['review notes'] })));
}
