import { oneLine } from '../../../core/text.js';
import { assign, type Flow } from '../../steps/step.js';
import prompt from '../prompts/normalise.md?raw';
import { notesAnswer } from './answers.js';
import { act } from './contract.js';
import type { IncomingFinding } from './model.js';

/** The author's reading of free review notes, each finding in the notes' own words. */
export function* readNotes(notes: string): Flow<IncomingFinding[]> {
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
  return result.claims.map(({ kind, quote, entry, contract, effect, ...claim }) => ({
    ...claim,
    kind: kind === 'finding' ? 'defect' : kind,
    text: quote,
    reviewers: ['review notes'],
    key_words: { entry, contract, effect },
  }));
}
