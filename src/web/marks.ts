import { diffWordsWithSpace } from 'diff';
import { unescaped, visibleText } from './markdown.js';

/* Marks words inside HTML that Gainsay has rendered. */

/** One character of the text that a reader sees, and where it is in the HTML. */
interface Character {
  text: string;
  piece: number;
  start: number;
  end: number;
}

/** Past this much HTML, the search is not worth its time, and the line is tinted whole. */
const MAX_SEARCHED_LENGTH = 50_000;
const MAX_WORD_EDITS = 60;
const TAG_OR_CHARACTER = /<[^>]*>|&#?\w+;|./gsu;
/** A list's bullet or number, a task's box, a heading's or a block quote's mark, or a diff's sign. */
const LINE_PREFIX = /^(?:[ \t]*(?:[-+*>]|#+ |\d+[.)] |\[[ xX]\] ))+/gm;

/**
 * Wraps the quote in `<mark>` elements, in place. `pieces` are consecutive pieces of HTML, and the quote was found in
 * the one at index `at`, though it may start before that and end after it. Returns false if its words are not there.
 */
export function markQuote(pieces: { html: string }[], at: number, quote: string, className: string): boolean {
  // A quote may join lines that the source wraps.
  const reach = quote.split('\n').length + Math.ceil(quote.length / 40);
  const first = Math.max(0, at - reach);
  const nearby = pieces.slice(first, at + reach + 1);
  if (nearby.reduce((length, { html }) => length + html.length, 0) > MAX_SEARCHED_LENGTH) return false;
  const characters = nearby.flatMap(({ html }, piece) => listCharacters(html, piece));

  // First as it was typed. Then by its letters and digits alone, since Markdown's own marks are not rendered.
  const find = (words: string): Character[] | null =>
    findNearest(characters, words, /\S/u, at - first) ??
    findNearest(characters, visibleText(words.replace(LINE_PREFIX, '')), /[\p{L}\p{N}]/u, at - first);
  const whole = find(quote);
  const matched = new Set(whole ?? quote.split(/\.{3}|…/).flatMap((part) => find(part) ?? []));
  const byPiece = nearby.map((): Character[] => []);
  for (const character of characters) if (matched.has(character)) byPiece[character.piece]?.push(character);
  for (const [index, piece] of nearby.entries()) piece.html = wrapInMarks(piece.html, byPiece[index] ?? [], className);
  return matched.size > 0;
}

/** Marks, in place, the words that differ between a removed line and the line that replaced it, if most are the same. */
export function markEditedWords(removed: { html: string }, added: { html: string }): void {
  const sides = [removed, added].map((line) => ({ line, characters: listCharacters(line.html, 0) }));
  const [before = '', after = ''] = sides.map(({ characters }) => characters.map(({ text }) => text).join(''));
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS }) ?? [];
  const kept = changes.flatMap((change) => (change.added || change.removed ? [] : change.value)).join('');
  if (kept.length < Math.min(before.length, after.length) / 2) return;
  for (const { line, characters } of sides) {
    const own = changes.filter((change) => (line === removed ? !change.added : !change.removed));
    const isEdited = own.flatMap((change) => [...change.value].map(() => change.added || change.removed));
    line.html = wrapInMarks(
      line.html,
      characters.filter((_, at) => isEdited[at]),
      'edit',
    );
  }
}

function listCharacters(html: string, piece: number): Character[] {
  return [...html.matchAll(TAG_OR_CHARACTER)].flatMap(({ 0: text, index }) =>
    text.startsWith('<')
      ? []
      : { text: text.length > 2 ? unescaped(text) : text, piece, start: index, end: index + text.length },
  );
}

/** The match nearest to the wanted piece. Only the characters that `counts` accepts are compared. */
function findNearest(characters: Character[], words: string, counts: RegExp, piece: number): Character[] | null {
  const plain = (text: string): string => text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const wanted = plain([...words].filter((one) => counts.test(one)).join(''));
  // For each code unit of the compared text, the index of its character.
  const indexes = characters.flatMap(({ text }, index) =>
    counts.test(text) ? Array<number>(text.length).fill(index) : [],
  );
  const compared = plain(characters.flatMap(({ text }) => (counts.test(text) ? text : [])).join(''));
  const from = Math.max(
    0,
    indexes.findIndex((index) => (characters[index]?.piece ?? 0) >= piece),
  );
  const matches = (wanted ? [compared.indexOf(wanted, from), compared.lastIndexOf(wanted, from)] : [])
    .filter((start) => start >= 0)
    .map((start) => characters.slice(indexes[start], (indexes[start + wanted.length - 1] ?? 0) + 1));
  const distance = (match: Character[]): number =>
    Math.max((match[0]?.piece ?? 0) - piece, piece - (match.at(-1)?.piece ?? 0), 0);
  return matches.sort((a, b) => distance(a) - distance(b))[0] ?? null;
}

/** A mark never crosses a tag, so a quote that does gets several. White space between table cells gets none. */
function wrapInMarks(html: string, characters: Character[], className: string): string {
  const runs: { start: number; end: number }[] = [];
  for (const { start, end } of characters) {
    const last = runs.at(-1);
    if (last?.end === start) last.end = end;
    else runs.push({ start, end });
  }
  return runs.reduceRight((marked, { start, end }) => {
    const text = html.slice(start, end);
    return /^\s*\n\s*$/.test(text)
      ? marked
      : `${marked.slice(0, start)}<mark class="${className}">${text}</mark>${marked.slice(end)}`;
  }, html);
}
