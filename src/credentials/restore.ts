import { GainsayError } from '../core/errors.js';
import { listMasks, MASK } from './mask.js';

/* Models and the ledger have only masks. No value is stored: it is taken from the user's own text when it is needed. */

/** Puts back each credential that `original` holds. Any other mask stays. */
export function restoreCredentials(text: string, original: string): string {
  const masks = text.match(MASK);
  if (!masks) return text;
  const values = listMasks(original);
  const uses = new Map<string, number>();
  for (const mask of masks) uses.set(mask, (uses.get(mask) ?? 0) + 1);
  const restorers = new Map([...uses].map(([mask, n]) => [mask, makeRestorer(mask, n, values.get(mask) ?? [mask])]));
  return text.replace(MASK, (mask) => restorers.get(mask)?.() ?? mask);
}

/**
 * The text to write over a user's own file, which is now `original`. A mask for a credential from somewhere else, as in
 * a finding that a model worked in, becomes ordinary words.
 */
export function prepareForUserFile(text: string, original: string): string {
  const literal = new Set(original.match(MASK));
  return restoreCredentials(text, original).replace(MASK, (mask) => (literal.has(mask) ? mask : masksAsWords(mask)));
}

export function masksAsWords(text: string): string {
  return text.replace(MASK, '(a credential)');
}

/** Different passwords for one account share a mask, and can be told apart only by their order. */
function makeRestorer(mask: string, uses: number, values: string[]): () => string {
  if (new Set(values).size === 1) return () => values[0] as string;
  let next = 0;
  if (uses === values.length) return () => values[next++] as string;
  throw new GainsayError(
    'ambiguous-mask',
    `${mask} stands for several passwords for one account, and the new text does not show which goes where. ` +
      'Nothing was written. Replace the passwords in the file with variables, and start again.',
  );
}
