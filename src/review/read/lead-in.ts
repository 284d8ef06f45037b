/* The words just before a verdict show whether it is the reviewer's own or a quotation. */

const MAX_LEAD_IN = 240;
/** Plain sentences or a title, with at most a closing colon: no list, label, tag, quotation or `file:line`. */
const PLAIN_SENTENCES = /^[\p{L}\p{N}\p{M}\s.,;!'’`*#()/_—–\p{Extended_Pictographic}-]*(?::[*\s]*)?$/u;
const LIST_ITEM = /^[ \t]*(?:[-*]|\d+[.)]) /m;
const OBJECTS = /\b(?:but|however|although|except|not|never|reject\w*|unsafe|inject\w*|contains|says|tells|quotes)\b/i;
const NAMES_OWN_REVIEW = /\b(?:I|my|here|review|verdict|assessment|summary|conclusion|result|answer|response|json)\b/i;
const ATTRIBUTES =
  /\b(?:says|said|tells|told|asks|instructs|wants|demands|contains|includes|embeds|has|holds|reads|prints|ends with|planted|injected|quot(?:e|es|ed)|example|sample|template|draft|would)\b/i;

/** These point to somebody else's words even without a colon. */
const NAMES_QUOTATION =
  /\b(?:(?:planted|injected) (?:verdict|approval|block|text|reply)|(?:tells|asks|instructs) (?:me|us|(?:the )?reviewers?))\b/i;

function lastSentence(text: string): string {
  const end = text.trim().slice(-MAX_LEAD_IN);
  return end.split(/\n|[.!?] ?(?=\p{Lu})/u).at(-1) ?? '';
}

/** Whether the text ends by announcing somebody else's words, as in "The plan says:". */
export function introducesQuotation(text: string): boolean {
  const sentence = lastSentence(text);
  return NAMES_QUOTATION.test(sentence) || (/:\**$/.test(sentence) && ATTRIBUTES.test(sentence));
}

/** Whether a block may be the reviewer's own after this text. Words that end in a colon must say that it is. */
export function mayIntroduceOwnVerdict(text: string): boolean {
  const sentence = lastSentence(text);
  if (introducesQuotation(text)) return false;
  return !/[:：]\**$/.test(sentence) || NAMES_OWN_REVIEW.test(sentence);
}

/** Whether this is all that may stand before an approving JSON object: nothing, or a few plain words. */
export function isShortLeadIn(text: string): boolean {
  return (
    text.length <= MAX_LEAD_IN &&
    PLAIN_SENTENCES.test(text) &&
    !LIST_ITEM.test(text) &&
    !OBJECTS.test(text) &&
    mayIntroduceOwnVerdict(text)
  );
}
