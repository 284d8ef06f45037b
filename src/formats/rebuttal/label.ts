import { type AnswerHint, findHints, findPlainHints } from './disposition.js';

/** What a heading or an item's opening says. */
export interface Label {
  /** Findings named outright, such as `F3`. */
  ids: string[];
  /** Reviewers' names as written, in lower case. */
  reviewers: string[];
  /** Places in a reviewer's list. */
  numbers: number[];
  /** The words that describe the finding. */
  subject: string;
  hints: AnswerHint[];
}

/** A file may have a section for a reviewer who raised nothing, and whose name no finding gives. */
const USUAL_REVIEWERS = ['claude', 'codex', 'gemini', 'gpt', 'lint'];
const FILLER = new Set(
  `approve approved request changes requested comment skipped pending verdict high medium low confidence blocking
  blocker non minor major nit nits review reviews reviewer reviewers feedback consultation response responses rebuttal
  rebuttals answers both all and to from by of the more other smaller one two three four five six issue issues point
  points finding findings concern concerns item items note notes suggestion suggestions comments round iteration key
  accepted addressed fixed taken adopted disputed rebutted rejected declined deferred partially acknowledged resolved
  not applicable n a out scope false positive positives`.split(/\s+/),
);
const ID = /\bF\d+(?:@\w+)?/gi;
/** An author's own code for an entry, such as `G-P4.1`, says nothing about the finding. */
const CODE = /^[A-Z]{1,2}-[A-Z]?\d[\d.-]{0,10} /;
const NUMBERS =
  /^(?:(?:issue|point|finding|concern|item)s? #?|#|[a-z]{1,2}(?=\d))?(\d{1,4}(?:(?:, ?| ?[&+] ?| and )#?\d{1,4}){0,20})(?:[.):](?=\s|$)|$)/i;

export function readLabel(title: string, reviewerNames: Set<string>): Label {
  const label: Label = { ids: [], reviewers: [], numbers: [], subject: '', hints: [] };
  const isReviewer = (word: string) => reviewerNames.has(word) || USUAL_REVIEWERS.includes(word);
  const segments = title
    .slice(0, 2000)
    .replaceAll('*', '')
    .split(/ (?:[—–·→]|--?) |: |:$|(?<!\w)[([]|[)\]](?![\w`])|(?<=^\w{0,2}\d)\. /)
    .map((segment) => segment.trim());
  for (const segment of segments.filter(Boolean)) {
    const isFirst = label.subject === '' && label.numbers.length === 0;
    const words = nameWords(segment.replace(ID, ''));
    const ids = segment.match(ID) ?? [];
    if (ids.length > 0 && words.every((word) => FILLER.has(word))) {
      label.ids.push(...ids);
      label.hints.push(...findHints(segment.replace(ID, '')));
    } else if (words.every((word) => isReviewer(word) || FILLER.has(word) || /^[a-z]{0,2}\d+$/.test(word))) {
      const reviewers = words.filter(isReviewer);
      const rest = segment.replace(/^\S+ /, (first) => (nameWords(first).every(isReviewer) ? '' : first));
      label.reviewers.push(...reviewers);
      if (isFirst) label.numbers = (NUMBERS.exec(rest)?.[1]?.match(/\d+/g) ?? []).map(Number);
      // "REQUEST_CHANGES" and "rejected" beside a name are the reviewer's verdict.
      if (reviewers.length === 0) label.hints.push(...findHints(segment));
    } else {
      const id = isFirst ? /^F\d+(?:@\w+)?(?= )/.exec(segment)?.[0] : undefined;
      if (id) label.ids.push(id);
      if (label.subject !== '' && words.length <= 4) label.hints.push(...findPlainHints(segment));
      label.subject += ` ${isFirst ? segment.replace(CODE, '') : segment}`;
    }
  }
  return { ...label, subject: label.subject.trim() };
}

export function nameWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
