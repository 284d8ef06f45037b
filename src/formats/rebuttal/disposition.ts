import type { AnswerKind } from '../../core/answer.js';

/** `partial` and `unchanged` are said often, and are none of the four answers. */
type Meaning = AnswerKind | 'partial' | 'unchanged';

export interface Sign {
  meaning: Meaning;
  /** A plain answer outranks a reason, which outranks mere agreement. */
  strength: number;
}

const PLAIN = 3;
const REASON = 2;
const AGREEMENT = 1;
/** What may follow the word, so that "Fixed timeouts are fine" is not taken for "Fixed". */
const THEN = '(?=$| (?:and|as|at|by|for|in|it|now|per|the|this|to|until|via|with|above|below|because|since|but)\\b)';

const PHRASES = (
  [
    [
      'partial',
      PLAIN,
      String.raw`(?:partial(?:ly)?|partly|mostly|half|(?:accepted|addressed|fixed) (?:in part|partially|partly))\b`,
    ],
    [
      'unchanged',
      0,
      String.raw`(?:no (?:code )?(?:changes?|action)|not (?:yet )?(?:changed|modified|fixed|addressed|done)|(?:accepted|left|kept) as.is|will (?:fix|address))\b`,
    ],
    ['addressed', PLAIN, `(?:addressed|fixed|resolved|done|implemented|corrected)${THEN}`],
    [
      'rebutted',
      PLAIN,
      `(?:rebutted|disputed|rejected|declined|disagreed?|not accepted|won.?t ?fix|false positive|not an? (?:bug|defect|issue|problem))${THEN}`,
    ],
    ['deferred', PLAIN, `(?:deferred|deferring|defer|postponed)${THEN}`],
    ['not-applicable', PLAIN, `(?:not.applicable|n/a|does not apply|no longer applies|moot)${THEN}`],
    ['deferred', REASON, `(?:out.of.scope|follow.?up)${THEN}`],
    ['rebutted', REASON, `(?:by design|intentional|incorrect|working as intended)${THEN}`],
    ['addressed', AGREEMENT, `(?:accepted|adopted|taken|incorporated|applied|fix|changes?|changes made)${THEN}`],
    ['addressed', AGREEMENT, String.raw`(?:added|changed|removed|updated|replaced|reworded|rewrote|clarified)\b`],
  ] as const
).map(([meaning, strength, phrase]) => ({
  meaning,
  strength,
  pattern: new RegExp(`^(?:(?:all|both|already|now|i|we|and|but|this is|it is|points?|findings?) ){0,3}${phrase}`),
}));

const FIELD =
  /^[-\s*_]{0,8}(?:answer|status|action(?: taken)?|response|reply|disposition|resolution|decision|rebuttal)[*_]{0,2} ?:[*_]{0,2}\s*/i;
const ANSWER_WORD =
  /^[*_]{0,2}(?:addressed|fixed|rebutted|deferred|not.applicable|n\/a)[*_]{0,2}(?:[.:,]| ?[—–]| -|$)[*_]{0,2}\s*/i;
const PUT_OFF = /\b(?:follow-?up|defer(?:red|ring)|out of scope|later (?:PR|phase|release)|will (?:fix|address|do))\b/i;

/** The dispositions that open the clauses of a short phrase. */
export function signsIn(phrase: string): Sign[] {
  return phrase
    .slice(0, 300)
    .toLowerCase()
    .replace(/`[^`]*`/g, 'code')
    .replace(/[*_]|\p{Extended_Pictographic}|\uFE0F|[✓✔]/gu, '')
    .split(/[.,;:!()[\]—–→+]| - | (?=but |and )/)
    .flatMap((clause) => PHRASES.find(({ pattern }) => pattern.test(clause.trim())) ?? []);
}

/** The dispositions in a reply's first sentence, and in its bold phrases unless that sentence settles it. */
export function signsInReply(reply: string): Sign[] {
  const opening = reply.replace(FIELD, '').slice(0, 300);
  const word = /^(?:addressed|rebutted|deferred|not-applicable)(?= (?!in part|part))/i.exec(opening)?.[0];
  const first = signsIn(word && /^answer/i.test(reply) ? word : (opening.split(/[.:](?:\*\*)?\s|\n/, 1)[0] ?? ''));
  if (first.some(({ strength }) => strength === PLAIN)) return first;
  const labels = reply.split('\n').flatMap((line, index) => {
    if (index > 0 && FIELD.test(line)) return line.replace(FIELD, '').split(/[.:]\s/, 1);
    return [...line.matchAll(/(?:^\s{0,8}(?:- )?|[.!:—] )\*\*([^*]{1,120})\*\*/g)].map((bold) => bold[1] ?? '');
  });
  const second = opening.split(/\.(?:\*\*)?\s/, 2)[1] ?? '';
  const signs = [...first, ...[...labels, second.split(/[,:;(—]/, 1)[0] ?? ''].flatMap(signsIn)];
  const onlyAgrees = signs.length > 0 && signs.every(({ strength }) => strength === AGREEMENT);
  return onlyAgrees && PUT_OFF.test(opening) ? [...signs, { meaning: 'unchanged', strength: 0 }] : signs;
}

/** The one answer that the signs give, or null if they give none or several. */
export function answerOf(signs: Sign[]): AnswerKind | null {
  const strongest = signs.reduce((most, { strength }) => Math.max(most, strength), 0);
  const [meaning, other] = new Set(signs.filter(({ strength }) => strength === strongest).map((sign) => sign.meaning));
  if (!meaning || other || meaning === 'partial' || meaning === 'unchanged') return null;
  return meaning === 'addressed' && signs.some((sign) => sign.meaning === 'unchanged') ? null : meaning;
}

/** The reply without its field name, and without an opening word that the answer's kind already carries. */
export function wordsOf(reply: string): string {
  const words = reply.replace(FIELD, '');
  const word = ANSWER_WORD.exec(words)?.[0] ?? '';
  const isBalanced = word.split('**').length % 2 === 1;
  return (isBalanced ? words.slice(word.length) : words).trim();
}

/** Whether the words give no reason: nothing, or a bare disposition. */
export function saysNothing(words: string): boolean {
  const bare =
    /\b(?:status|addressed|fixed|done|resolved|accepted|rebutted|rejected|disputed|disagreed?|declined|deferred|not.applicable|n\/a|todo|tbd)\b/gi;
  return !/[\p{L}\p{N}]/u.test(words.replace(bare, ''));
}
