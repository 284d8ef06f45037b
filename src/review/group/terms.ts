const STOP_WORDS = new Set(
  `a about after all also an and any are as at be because been before being both but by can could did do does doing
  each either for from had has have how however if in instead into is it its may might more most must no nor not now of
  on once only or other rather same should since so some still such than that the their them then there these they this
  those through to too under until up use used uses using via was we were what when where whether which while who will
  with without would you your`.split(/\s+/),
);

/** Words that any two findings may share. A handful of findings is too few to learn that from. */
const COMMON_STEMS = new Set(
  `add behavior call case cause change check code consider ensure file fix function incorrect issue lead line make method
  missing need never new plan potential problem result section spec step value`
    .split(/\s+/)
    .map(stem),
);

const COMMON_WEIGHT = 0.3;
/** The parts of an identifier repeat what the whole already says. */
const PART_WEIGHT = 0.6;
/** A finding names its problem first: a first word counts double, and the bonus fades over about this many words. */
const LEAD_WORDS = 15;
const COMPARED_LENGTH = 2000;

/** Scripts that put no spaces between words are compared by pairs of characters. */
const UNSPACED = '[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}]';
const WORD = new RegExp(`(?=(${UNSPACED}{2})).|(?:(?!${UNSPACED})[\\p{L}\\p{M}\\p{N}_])+`, 'gu');

/** Enough to make "validates", "validated" and "validation" one term. */
function stem(word: string): string {
  return word.replace(/(?<=.{3})(?:ing|ies|ied|ed|es|ly|(?<!s)s|e|y)$/, '').replace(/^(\p{L}{5})\p{L}+$/u, '$1');
}

function splitWords(text: string): string[] {
  return [...text.slice(0, COMPARED_LENGTH).normalize('NFC').matchAll(WORD)].map((match) => match[1] ?? match[0]);
}

/** A text's terms and their weights. An identifier counts whole and by its parts, so `cacheKey` meets "cache key". */
export function weightedTerms(text: string): Map<string, number> {
  const terms = new Map<string, { weight: number; count: number }>();
  const add = (term: string, weight: number) => {
    const known = terms.get(term);
    if (known) known.count++;
    else terms.set(term, { weight, count: 1 });
  };
  splitWords(text).forEach((word, position) => {
    const lead = 1 + Math.exp(-position / LEAD_WORDS);
    const parts = word.split(/_+|(?<=\p{Ll})(?=\p{Lu})/u).map((part) => part.toLowerCase());
    if (parts.length > 1) add(`#${parts.join('')}`, lead);
    for (const term of parts.filter((part) => part.length > 1 && !STOP_WORDS.has(part)).map(stem)) {
      add(term, lead * (COMMON_STEMS.has(term) ? COMMON_WEIGHT : parts.length > 1 ? PART_WEIGHT : 1));
    }
  });
  return new Map([...terms].map(([term, { weight, count }]) => [term, weight * (1 + Math.log(count))]));
}
