import type { AnswerKind } from '../../core/answer.js';

/** A phrase that suggests which answer the author means, such as "fixed" or "by design". */
export interface AnswerHint {
  /** Authors often write the last three, which do not settle a finding. */
  meaning: AnswerKind | 'partial' | 'unchanged' | 'noted';
  strength: number;
}

// A plain answer outranks a reason for one, which outranks mere agreement.
const PLAIN = 3;
const REASON = 2;
const AGREEMENT = 1;
const NONE = 0;
const OPENING_LENGTH = 300;

/** What may follow the word, so that "Fixed timeouts are fine" is not taken for "Fixed". */
const THEN = '(?=$| (?:and|as|at|by|for|in|it|now|per|the|this|to|until|via|with|above|below|because|since|both)\\b)';
const BEFORE = '(?:(?:all|both|already|now|i|we|and|but|this is|it is|points?|findings?|status) ){0,3}';

const PHRASES = [
  phrase(
    'partial',
    PLAIN,
    '(?:partial(?:ly)?|partly|mostly|(?:accepted|addressed|fixed) (?:in part|partially|partly))\\b',
  ),
  phrase(
    'unchanged',
    NONE,
    '(?:no (?:code )?(?:changes?|action)|not (?:yet )?(?:changed|modified|fixed|addressed|done))\\b',
  ),
  phrase('unchanged', NONE, '(?:(?:accepted|left|kept) as.is|(?:will|to be) (?:fix|address))'),
  phrase('noted', NONE, '(?:acknowledged|noted|confirmed|agreed)\\b'),
  phrase('addressed', PLAIN, `(?:addressed|fixed|resolved|done|implemented|corrected)${THEN}`),
  phrase('rebutted', PLAIN, `(?:rebutted|disputed|rejected|declined|disagreed?|not accepted|won.?t ?fix)${THEN}`),
  phrase('rebutted', PLAIN, `(?:(?:a )?false positives?|not an? (?:bug|defect|issue|problem))${THEN}`),
  phrase('deferred', PLAIN, `(?:deferred|deferring|defer|postponed)${THEN}`),
  phrase('not-applicable', PLAIN, `(?:not.applicable|n/a|does not apply|no longer applies|moot)${THEN}`),
  phrase('deferred', REASON, `(?:out.of.scope|follow.?up)${THEN}`),
  phrase('rebutted', REASON, `(?:by design|intentional|incorrect|working as intended)${THEN}`),
  phrase('addressed', AGREEMENT, `(?:accepted|adopted|taken|incorporated|applied)${THEN}`),
  phrase('addressed', AGREEMENT, '(?:fix|changes?|changes made)$'),
  phrase('addressed', AGREEMENT, '(?:added|changed|removed|updated|replaced|reworded|rewrote|clarified)\\b'),
];
const UNCHANGED: AnswerHint = { meaning: 'unchanged', strength: NONE };

const FIELD =
  /^[-\s*_]{0,8}(?:answer|status|action(?: taken)?|response|reply|disposition|resolution|decision|rebuttal)[*_]{0,2} ?:[*_]{0,2}\s*/i;
const ANSWER_WORD =
  /^[*_]{0,2}(?:addressed|fixed|rebutted|deferred|not.applicable|n\/a)[*_]{0,2}(?:[.:,]| ?[—–]| -|$)[*_]{0,2}\s*/im;
const BOLD_LABEL = /(?:^\s{0,8}(?:- )?|[.!:—] |\*\* )\*\*([^*]{1,120})\*\*/g;
const NOT_DONE =
  /\b(?:follow-?up|defer(?:red|ring)|(?:out of|not in) scope|later (?:PR|phase|release)|will (?:fix|address|do|add)|no (?:code )?changes? (?:is |was )?(?:needed|made|required))\b|\*\*:? none\b/i;
const BARE_DISPOSITION =
  /\b(?:addressed|fixed|done|resolved|accepted|rebutted|rejected|disputed|disagreed?|declined|deferred|not.applicable|n\/a|todo|tbd)\b/gi;

function phrase(meaning: AnswerHint['meaning'], strength: number, source: string): AnswerHint & { pattern: RegExp } {
  return { meaning, strength, pattern: new RegExp(`^${BEFORE}${source}`) };
}

/** The dispositions that open the clauses of a short phrase. */
export function findHints(text: string): AnswerHint[] {
  return withoutCode(text)
    .toLowerCase()
    .replace(/[*_]|\p{Extended_Pictographic}|\uFE0F|✓/gu, '')
    .split(/[.,;:!()[\]—–→+]| - | (?=but |and )/)
    .flatMap((clause) => PHRASES.find(({ pattern }) => pattern.test(clause.trim())) ?? []);
}

/** The dispositions that end a title, as in "Slow start — fixed in 1a2b3c". */
export function findPlainHints(text: string): AnswerHint[] {
  return findOpeningHints(text).filter(({ strength }) => strength === PLAIN);
}

/** What a reply's first sentence says and, unless that settles it, its second sentence and its labels. */
export function findHintsInReply(reply: string): AnswerHint[] {
  const opening = withoutCode(reply.replace(FIELD, ''));
  const [sentence = '', second = ''] = opening.split(/[.:](?:\*\*)?\s|\n/, 2);
  const asked = /^answer:\s*(addressed|rebutted|deferred|not-applicable) (?!in part|part)/i.exec(reply)?.[1];
  const first = asked ? findHints(asked) : sentence.split(/[—–;]| - /).flatMap(findOpeningHints);
  if (first.some(({ strength }) => strength === PLAIN)) return first;

  const later = [
    ...(first.length > 0 ? findOpeningHints(second) : findPlainHints(second)),
    ...findLabels(reply).flatMap(findHints),
  ];
  const hints = [...first, ...later];
  const meanings = new Set(hints.flatMap(({ meaning, strength }) => (strength > NONE ? meaning : [])));
  if (meanings.has('addressed') && meanings.size > 1 && readAnswerKind(first) !== readAnswerKind(hints)) {
    return [{ meaning: 'partial', strength: PLAIN }];
  }
  return NOT_DONE.test(opening) && !hints.some(({ strength }) => strength === PLAIN) ? [...hints, UNCHANGED] : hints;
}

/** The one answer that the hints give, or null if they give none or several. */
export function readAnswerKind(hints: AnswerHint[]): AnswerKind | null {
  const strongest = hints.reduce((most, { strength }) => Math.max(most, strength), NONE);
  const [meaning, other] = new Set(hints.filter(({ strength }) => strength === strongest).map((hint) => hint.meaning));
  if (!meaning || other || meaning === 'partial' || meaning === 'unchanged' || meaning === 'noted') return null;
  return meaning === 'addressed' && hints.some((hint) => hint.meaning === 'unchanged') ? null : meaning;
}

/** The reply without its field name, filled or not, and without an opening word that the answer's kind already carries. */
export function readAnswerText(reply: string): string {
  const field = FIELD.exec(reply)?.[0] ?? '';
  const word = ANSWER_WORD.exec(reply.slice(field.length));
  const cuts = [field + (word?.index === 0 ? word[0] : ''), field, ''];
  const cut = cuts.find((start) => start.split('**').length % 2 === 1) ?? '';
  return reply
    .slice(cut.length)
    .replace(/^[—–] |\nAnswer:$/g, '')
    .trim();
}

/** Whether a reply gives no reason: nothing, or a bare disposition. */
export function saysNothing(reply: string): boolean {
  return !/[\p{L}\p{N}]/u.test(reply.replace(FIELD, '').replace(BARE_DISPOSITION, ''));
}

/** A word after a comma is a disposition only if the phrase opens with one: not in "Slow, rejected by the API". */
function findOpeningHints(text: string): AnswerHint[] {
  return findHints(text.split(/[,(]| and | but /, 1)[0] ?? '').length > 0 ? findHints(text) : [];
}

function findLabels(reply: string): string[] {
  return reply.split('\n').flatMap((line, index) => {
    if (index > 0 && FIELD.test(line)) return line.replace(FIELD, '').split(/[.:]\s/, 1);
    return [...line.matchAll(BOLD_LABEL)].map((bold) => bold[1] ?? '');
  });
}

function withoutCode(text: string): string {
  return text.slice(0, OPENING_LENGTH).replace(/`[^`]*`/g, 'code');
}
