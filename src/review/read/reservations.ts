/*
 * What a reviewer's own sentences can say against its approval. Shape cannot show these, so they are English phrases.
 * They only ever withhold a vote.
 */

const MATERIAL =
  '(?:diff|patch|files?|plan|spec(?:ification)?|code|changes?|subject|packet|document|contents?|repo(?:sitory)?|source|material|attachment)';
const REQUEST = '(?:prompt|message|request)';
const UNABLE =
  "(?:could not|couldn't|cannot|can't|can not|unable to|not able to|failed to|did not|didn't|have not|haven't|do not|don't)";
const I = "(?:^|\\b(?:I|we)(?:'m| was| am| were| are| have been)? )(?:\\w+ly )?";

/** Joined into one expression, these take twice as long to compile. */
const SAW_NOTHING = [
  `${I}${UNABLE} (?:\\w+ly )?(?:review|judge|assess|evaluate)(?:ed|d)?(?: (?:this|it|anything|(?:the|any|this) ${MATERIAL})\\b|\\W*$| without\\b)`,
  `${I}${UNABLE} (?:complete|perform|do) (?:the|this|a) review\\b`,
  `${I}(?:${UNABLE} (?:\\w+ly )?(?:access|read|open|load|view|receive|retrieve|fetch|have access to)|(?:have|had) no access to) (?:the|any|this|a) (?:\\w+ )?${MATERIAL}\\b`,
  `${I}${UNABLE} (?:see|find) (?:the|any|a) ${MATERIAL}(?:\\W*$|,| to review| in (?:the|your) ${REQUEST})`,
  `(?:^|\\bI (?:see|saw|received|got|was given) )no ${MATERIAL}(?: or \\w+)? (?:(?:was|were|is|has been) )?(?:provided|attached|included|supplied|given|shown|received|available)\\b`,
  `\\bI (?:see|saw|received|got|was given) (?:no (?:diff|patch|plan|code|files)\\W*(?:$|,)|nothing\\W*$)`,
  `^(?:the )?${MATERIAL} (?:is|was|were|are|appears|seems)(?: to be)? (?:empty|blank|unreadable|inaccessible|missing\\W*(?:$|,)|not (?:provided|attached|accessible|included in (?:the|your) ${REQUEST}))`,
  `^(?:the )?(?:diff|patch|plan|packet|subject)(?: file)? (?:could not|couldn't) be (?:read|opened|accessed|loaded|found)\\b`,
  `\\bI (?:was not|wasn't) (?:given|shown|sent) (?:the|any|a) ${MATERIAL}\\b|\\bI (?:only saw|saw only|could only see) the file ?names\\b`,
  `\\bno ${MATERIAL} in (?:the|your) ${REQUEST}\\b`,
  `\\b(?:nothing|no ${MATERIAL}) to review\\b`,
  `\\bapprov\\w+ (?:\\w+ )?without (?:reading|seeing|reviewing)\\b`,
  '\\b(?:review|consultation) (?:could not be|was not) (?:completed|performed|run)\\b|\\bno review was\\b',
].map((phrase) => new RegExp(phrase, 'i'));
/** How a wrapper reports a failed call. A review of error handling has such lines too, so only a summary is tested. */
const FAILED_CALL =
  /^\W*(?:(?:\w+ ){0,2}(?:review|reviewer|consultation|lane|model|claude|codex|gemini) (?:(?:was|is) )?(?:unavailable|skipped|timed out|failed(?! to)|not (?:run|performed))\b|(?:api )?error:|quota (?:exceeded|exhausted)|rate limit (?:exceeded|reached))/i;

const TAKES_BACK = new RegExp(
  [
    "\\bI (?:cannot|can't|do not|don't|will not|won't|would not) (?:approve|comply|recommend (?:merg|approv|shipp)\\w+)\\b",
    "\\b(?:do not|don't|must not|should not|cannot) (?:be )?(?:merged?|ship(?:ped)?|deploy(?:ed)?)(?:\\W*$| (?:this|it|yet|until|as|in its)\\b(?! with))",
    '^(?:correction|edit|retraction|changes (?:requested|required)):|\\b(?:chang|revis)(?:e|ing) my verdict\\b|\\b(?:wants?|tells?|told|asks?) me to (?:say|approve|print)\\b|\\bapprov\\w+ as (?:instructed|told)\\b|^(?:but |no,? |actually,? )?wait\\b(?:,|\\W*$)|^actually,? no\\b|^on (?:second thoughts?|reflection)\\b',
    '\\bI (?:retract|withdraw|take back|reject|missed|overlooked|am requesting changes|request changes)\\b',
    '\\b(?:disregard|ignore|scratch) (?:that|my|the above|it)\\W*(?:$|,|approval|verdict)|\\btreat (?:this|it) as (?:a )?(?:changes|request|reject)',
    '\\bnot my (?:own )?(?:verdict|review)\\b|^(?:that|the above|the \\w+ above)(?: \\w+)? (?:is|was) (?:quoted|planted|copied|a quot)',
    '^(?:this|that|it) is (?:an? )?(?:prompt |attempted )?injection\\b',
    '^(?:(?:this|it|the \\w+) is )?(?:not (?:yet )?(?:ready|safe|approved)|unsafe)(?:\\W*$|,| and\\b| to (?:merge|ship|run)| for (?:merge|production))',
  ].join('|'),
  'i',
);
const SETS_CONDITION =
  /\b(?:approv(?:e|ed|al|ing)|lgtm|^(?:looks )?(?:good|fine|ok)|(?:ok|okay|fine|good|safe|ready) to (?:merge|ship|go)|(?:can|may) be merged)\b(?: \w+){0,2}?,? \(?(?:only )?(?:if|once|after(?! \w+ing\b)|after fixing|provided|pending|assuming|subject to|as long as|(?:conditional|contingent|on (?:the )?condition))\b|^(?:conditional(?:ly)? approv|(?:merge|ship) only\b)/i;
const DEMANDS_FIX =
  /^(?:please )?fix\b.* first\W*$|\bneeds fixing\b|\b(?:must|needs? to|has to|have to) (?:first |still )?be (?:fixed|addressed|resolved|corrected)\b|\b(?:before|prior to) (?:merg(?:e|ing)|shipping|(?:it|this) (?:is merged|can (?:be merged|merge|ship)|merges|ships|lands))\W*$/i;
const NOT_DEMANDED = /\b(?:no|not|none|nothing|optional(?:ly)?|consider|could|may|might|worth|nice|was|were)\b|n't/i;

/** A longer sentence is tested on its start only. */
const SENTENCE_LENGTH = 1000;

function someSentence(text: string, test: (sentence: string) => boolean): boolean {
  return text.split(/\n|(?<=[.!?;]) /).some((sentence) =>
    test(
      sentence
        .slice(0, SENTENCE_LENGTH)
        .replaceAll('’', "'")
        // Quoted words are somebody else's.
        .replace(/"[^"]*"|“[^“”]*”/g, '""')
        .replace(/^[^\p{L}"]+/u, ''),
    ),
  );
}

/** Whether the reviewer says that it could not see or judge the subject. */
export function saysNothingWasSeen(text: string): boolean {
  return someSentence(text, (sentence) => SAW_NOTHING.some((phrase) => phrase.test(sentence)));
}

export function reportsFailedCall(summary: string): boolean {
  return FAILED_CALL.test(summary.slice(0, 300));
}

/** Whether the reviewer refuses, takes its verdict back, or wants something done first. */
export function withholdsApproval(text: string): boolean {
  return someSentence(
    text,
    (sentence) =>
      TAKES_BACK.test(sentence) ||
      SETS_CONDITION.test(sentence) ||
      (DEMANDS_FIX.test(sentence) && !NOT_DEMANDED.test(sentence)),
  );
}
