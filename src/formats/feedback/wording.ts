/*
 * What a feedback section says, apart from the choices that a Markdown formatter makes. Nothing here drops a letter, a
 * digit or a punctuation mark of the text, so whatever someone adds to a section changes the result.
 */

const ENTITIES: Record<string, string> = { '&lt;': '<', '&gt;': '>', '&amp;': '&' };

const LIST_MARKER = /^[ \t]*[*+](?=[ \t])/gm;
const CLOSED_HEADING = /^(#{1,6} .*\S) #{1,6}$/gm;
/** The two ways to write a heading of level 2. */
const UNDERLINED_HEADING = /^(Consultation\b.*)\n-{3,}$/gm;
/** Linters put angle brackets around a bare URL or e-mail address. */
const AUTOLINK = /(?<!\\)<((?:https?:\/\/|www\.|[\w.+-]{1,64}@)[^\s<>]+)>/g;
/** An escaped character, an entity, the start of real HTML, or a run of underscores. */
const MARKUP = /\\([!-/:-@[-`{-~])|&(?:lt|gt|amp);|<(?=[a-z!?/])|_+/gi;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
/** Formatters add and remove spaces around the characters of scripts that put none between words. */
const SPACED_CHARACTER = /(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}])[\p{L}\p{N}]/u;

/** Two sections with the same wording differ only in layout, list markers, emphasis marks and escapes. */
export function sectionWording(section: string): string {
  return section
    .replace(CLOSED_HEADING, '$1')
    .replace(UNDERLINED_HEADING, '## $1')
    .replace(LIST_MARKER, '-')
    .replace(AUTOLINK, '$1')
    .replace(MARKUP, plainMarkup)
    .replace(/[ \t\n]+/g, (space, at: number, text: string) =>
      isBetween(SPACED_CHARACTER, text, at, space.length) ? ' ' : '',
    );
}

function plainMarkup(markup: string, escaped: string | undefined, at: number, text: string): string {
  if (escaped) return escaped === '_' ? plainUnderscores('_', text, at, markup.length) : escaped;
  if (markup.startsWith('_')) return plainUnderscores(markup, text, at, markup.length);
  // Real HTML can hide the text after it, so it must differ from the escaped `<` that Gainsay writes.
  return markup === '<' ? '\0<' : (ENTITIES[markup] ?? markup);
}

/** Underscores and asterisks mark emphasis alike, except within a word. */
function plainUnderscores(run: string, text: string, at: number, length: number): string {
  return isBetween(WORD_CHARACTER, text, at, length) ? run : '*'.repeat(run.length);
}

/** Whether the characters on both sides of a stretch of text match. */
function isBetween(pattern: RegExp, text: string, at: number, length: number): boolean {
  return pattern.test(text.charAt(at - 1)) && pattern.test(text.charAt(at + length));
}
