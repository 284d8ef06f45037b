const STOP_WORDS = new Set(
  `a about after all also an and any are as at be because been before being both but by can could did do does doing
  each either for from had has have how however if in instead into is it its may might more most must no nor not now of
  on once only or other rather same should since so some still such than that the their them then there these they this
  those through to too under until up use used uses using via was we were what when where whether which while who will
  with without would you your`.split(/\s+/),
);

/** Enough to make "validates", "validated" and "validation" one term. */
function stem(word: string): string {
  return word.replace(/(?<=.{3})(?:ations?|at(?:e[sd]?|ing)|ions?|ing|ies|ied|ed|es|ly|(?<!s)s|e|y)$/, '');
}

/** How often each term occurs. An identifier counts whole and by its parts, so `cacheKey` meets "cache key". */
export function termCounts(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [word] of text.matchAll(/[\p{L}\p{N}_]+/gu)) {
    const parts = word.split(/_+|(?<=\p{Ll})(?=\p{Lu})/u).map((part) => part.toLowerCase());
    for (const part of parts.length > 1 ? [parts.join(''), ...parts] : parts) {
      if (part.length < 2 || STOP_WORDS.has(part)) continue;
      counts.set(stem(part), (counts.get(stem(part)) ?? 0) + 1);
    }
  }
  return counts;
}
