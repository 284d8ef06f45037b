/** A stretch of a reply that starts like a JSON object. */
export interface Span {
  start: number;
  end: number;
  /** False if it stops before its last closing brace. */
  closed: boolean;
  /** How many keys it has at any depth, counting repeated ones. */
  keys: number;
}

function spanFrom(text: string, start: number): Span {
  let depth = 0;
  let keys = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') inString = !inString;
    else if (inString) continue;
    // JSON has no ticks outside strings: this is the end of a fence or of a fragment quoted in prose.
    else if (character === '`') return { start, end: at, closed: false, keys };
    else if (character === ':') keys++;
    else if (character === '{') depth++;
    else if (character === '}' && --depth === 0) return { start, end: at + 1, closed: true, keys };
  }
  return { start, end: text.length, closed: false, keys };
}

/** The outermost objects in a text, in one pass. */
export function objectSpans(text: string): Span[] {
  const opening = /\{\s*(?:["'][\w -]{1,40}["']|verdict)\s*:/g;
  const spans: Span[] = [];
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const span = spanFrom(text, match.index);
    spans.push(span);
    opening.lastIndex = span.end;
  }
  return spans;
}
