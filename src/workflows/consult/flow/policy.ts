import { oneLine } from '../../../core/text.js';

/** The least rating that ends the review loop, or a review with no actionable comment. */
export type Target = number | 'zero-comments';

export interface StopPolicy {
  target: Target;
  /** How many reviews may run without a new authorisation. */
  maximum: number;
}

export const DEFAULT_POLICY: StopPolicy = { target: 5, maximum: 5 };

/** A value as the client gave it, which may not be allowed. */
export interface Setting {
  kind: 'target' | 'maximum' | 'batch';
  given: string;
}

const NUMBER = '(-?\\d+(?:\\.\\d+)?)';
const TARGET_IS = '(?:(?:lower|raise|change|set) )?(?:the )?target(?: to| is|:)?';
const STATEMENTS: [Setting['kind'], RegExp][] = [
  ['target', new RegExp(`^(?:stop(?:[ -]at| when)?|${TARGET_IS}) (?:zero|no|0)[ -]comments(?: remain)?$`)],
  ['target', new RegExp(`^(?:stop[ -]at|${TARGET_IS}) (-?[\\d.]+(?: ?/ ?\\d+)?)$`)],
  ['maximum', new RegExp(`^(?:at most|up to|max(?:imum)?(?: of)?) ${NUMBER} (?:automatic )?reviews?$`)],
  [
    'maximum',
    new RegExp(`^(?:set )?(?:the )?(?:(?:automatic[ -])?review limit|max[ -]reviews)(?: to| is| of|:)? ${NUMBER}$`),
  ],
  ['batch', new RegExp(`^(?:(?:run|authori[sz]e) )?${NUMBER} more reviews?$`)],
];

/**
 * The settings that words state explicitly. Each must be a whole clause, so "don't stop at 3/5" changes nothing.
 * Where the words are about the product, "stop at 3" may be too, so a rating needs its "/5".
 * `only` is whether the words say nothing else.
 */
export function statedSettings(words: string, aboutProcess = false): { settings: Setting[]; only: boolean } {
  const clauses = words
    .toLowerCase()
    .split(/[,;\n]|[.!](?=\s|$)|\band\b/)
    .map((clause) => oneLine(clause).replace(/^please /, ''))
    .filter((clause) => clause !== '');
  const settings = clauses.flatMap((clause) =>
    STATEMENTS.flatMap(([kind, pattern]) => {
      const match = pattern.exec(clause);
      const given = match?.[1] ?? 'zero-comments';
      return match && (aboutProcess || kind !== 'target' || /comments$|\/ ?5$/.test(given)) ? [{ kind, given }] : [];
    }),
  );
  return { settings, only: settings.length > 0 && settings.length === clauses.length };
}

export function readTarget(given: string): Target | null {
  const text = given.trim().toLowerCase();
  if (/^zero[ -]comments$/.test(text)) return 'zero-comments';
  const rating = /^([1-5])(?: ?\/ ?5)?$/.exec(text)?.[1];
  return rating === undefined ? null : Number(rating);
}

export function readCount(given: string): number | null {
  return /^\d{1,6}$/.test(given.trim()) && Number(given) > 0 ? Number(given) : null;
}

export function describeTarget(target: Target): string {
  return target === 'zero-comments' ? 'stop when zero comments remain' : `stop at ${target}/5`;
}

export function meets(target: Target, review: { rating: number; count: number }): boolean {
  return target === 'zero-comments' ? review.count === 0 : review.rating >= target;
}
