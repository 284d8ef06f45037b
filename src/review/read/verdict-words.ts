/** What a verdict phrase says. `blockers` asks for a person's decision, and `failed` reports that no review ran. */
export type Stance = 'approve' | 'comment' | 'changes' | 'blockers' | 'failed';

/** The first row that matches counts. A space stands for a space, a hyphen or an underscore. */
const WORDS: [Stance, string][] = [
  ['failed', 'unavailable|error|skipped|timeout|timed out|inconclusive|unknown|pending|none|n/a|tbd'],
  ['blockers', 'blockers'],
  ['changes', 'request(?:ed|ing|s)? changes?|changes?(?: (?:requested|required|needed))?|revise|rework|reject(?:ed)?'],
  ['changes', '(?:needs?|requires?) (?:\\w+ )?(?:changes?|work|fix(?:es)?|revisions?|rework|attention|improvements?)'],
  ['changes', '(?:revisions?|fix(?:es)?) (?:required|needed|first)|major(?: (?:issues|revisions?|rethink))?'],
  ['changes', 'block(?:ed|er|ing)?|no go|nogo|no ship|fail(?:ed)?|hold|return(?:ed)?(?: for| to)?|denied|nack'],
  ['changes', "(?:not|do not|don't|cannot) (?:yet )?(?:approved?|ready|met|merge|ship|pass|accept(?:ed)?|lgtm)"],
  ['changes', 'conditional(?:ly)?(?: (?:pass|go|approv(?:ed?|al)|accept(?:ed)?))?|patch is incorrect'],
  ['comment', 'comment(?:s|ed)?|minor|neutral|needs discussion'],
  ['approve', 'approved?|accept(?:ed)?|lgtm|go|ship(?: it)?|pass(?:ed)?|ready (?:to|for) merge|patch is correct'],
];

const PATTERNS = WORDS.map(([stance, words]) => ({
  stance,
  pattern: new RegExp(`^(?:${words.replaceAll(' ', '[ _-]')})(?![\\p{L}\\p{N}])`, 'iu'),
}));

const STRICTEST_FIRST: Stance[] = ['blockers', 'changes', 'failed', 'comment', 'approve'];

/** All that may follow an approving word without a break. */
const HARMLESS =
  /^(?:[ _-]with[ _-](?:(?:minor|optional|non-blocking)[ _-])?(?:notes?|nits?|comments?|suggestions?)| as[ -]is| (?:for|to) (?:merge|implementation))/i;
const BREAK = /^(?:\s*$|\s*[.,;:!(\])<—–\p{Extended_Pictographic}✓]|\s+-)/u;
const CONDITION = new RegExp(
  [
    '\\b(?:if|once|unless|until|provided|providing|pending|assuming|contingent|conditional(?:ly)?|subject to)\\b',
    '\\b(?:(?:as|so) long as|only (?:after|when|with)|on (?:the )?condition|after \\w+ing|not yet|but (?:please )?fix)\\b',
    '\\bwith (?:\\w+ )?(?:conditions|changes|fixes|revisions|reservations|caveats)\\b',
    '(?<!\\bno )\\b(?:must|before merg\\w+)\\b',
    '^\\W*(?:after|when|but|except|however|not)\\b',
  ].join('|'),
  'i',
);
const CONDITION_OPENS =
  /^\W*(?:only (?:if|once|after|when)|once|unless|provided|pending|assuming|subject to|as long as|conditional on)\b/i;
/** Words that also open ordinary sentences, such as "Changes look good". In capitals they are still verdicts. */
const EVERYDAY = /^(?:changes?|major|minor|comments?|block(?:er|ers|ing)?|hold|return|error|none|unknown|pending)$/i;

/** Long enough for any verdict and its sentence, and it bounds the work on a very long line. */
const PHRASE_LENGTH = 1000;

export interface Phrase {
  stance: Stance;
  /** The verdict word stands by itself, and is not just how a sentence begins ("Reject empty names"). */
  alone: boolean;
}

interface Word {
  stance: Stance;
  spelling: string;
  rest: string;
}

function leadingWord(text: string): Word | null {
  const words = text.slice(0, PHRASE_LENGTH).replace(/^[^\p{L}\p{N}~]+/u, '');
  for (const { stance, pattern } of PATTERNS) {
    const match = pattern.exec(words);
    if (match) return { stance, spelling: match[0], rest: words.slice(match[0].length) };
  }
  return null;
}

/** `APPROVE | REQUEST_CHANGES`, or `<your verdict>`: the question, not an answer. */
export function isTemplate(text: string): boolean {
  const word = leadingWord(text);
  if (!word) return /^(?:[[<{…]|\.\.\.|one of\b)/i.test(text);
  const alternative = /^[\s"'\])>]*(?:\([^()]*\)\s*)?(?:[|/,]\s*(?:or\b)?|or\b)\W*(?:verdict\W+)?(.*)/is.exec(
    word.rest,
  );
  const other = leadingWord(alternative?.[1] ?? '');
  return (
    other !== null &&
    other.stance !== word.stance &&
    (BREAK.test(other.rest) || /^\s*(?:[|/"'>]|or\b)/.test(other.rest))
  );
}

/** Reads the words after a verdict label. An approval with a condition on it is a request for changes. */
export function readPhrase(text: string): Phrase | null {
  const word = leadingWord(text);
  if (!word || isTemplate(text)) return null;
  const rest = word.rest.replace(HARMLESS, '').replace(/^["']/, '');
  const alone = BREAK.test(rest);
  if (!alone && EVERYDAY.test(word.spelling) && /[a-z]/.test(word.spelling)) return null;
  if (word.stance !== 'approve') return { stance: word.stance, alone };
  if (isQualified(rest)) return { stance: 'changes', alone };
  return alone ? { stance: 'approve', alone } : null;
}

/** Whether the words after an approval put a condition on it or take it back. */
function isQualified(rest: string): boolean {
  const [sentence = '', next = ''] = rest.replace(/_|-(?=with\b)|(?<=\bwith)-/gi, ' ').split(/[.!]\s/, 2);
  const second = leadingWord(rest);
  const retracted = second !== null && rejects(second.stance) && BREAK.test(second.rest);
  return retracted || CONDITION.test(sentence) || opensWithCondition(next);
}

export function opensWithCondition(text: string): boolean {
  return CONDITION_OPENS.test(text) || /^\(?(?:if|but)\b/.test(text);
}

export function rejects(stance: Stance | null): boolean {
  return stance === 'changes' || stance === 'blockers';
}

export function strictest(stances: (Stance | null)[]): Stance | null {
  return STRICTEST_FIRST.find((stance) => stances.includes(stance)) ?? null;
}
