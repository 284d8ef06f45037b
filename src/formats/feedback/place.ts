import type { FeedbackTarget } from '../../core/events.js';
import { type Marked, markedIn, withMarkers } from './markers.js';

export interface Section {
  id: string;
  shape: FeedbackTarget['shape'];
  body: string;
}

const GATHERED = '## Consultation Feedback';
const GATHERED_LINE = /^\uFEFF?## Consultation Feedback[ \t]*\r?$/im;
const FENCE_OR_HEADING = /(?:\r?\n){1,2}(?: {0,3}(`{3,}|~{3,})|(?:<!-- gainsay:begin \w+ -->\r?\n)?#{1,2} )/g;

/**
 * Brings a file's sections up to date, and adds those that it lacks, in order. A section that someone has edited is
 * left as it is. No byte outside the markers changes, and `withoutSections` undoes every insertion.
 */
export function withSections(original: string, sections: Section[], isOurs: (section: Marked) => boolean): string {
  const eol = /^[^\n]*\r(?:\n|$)/.test(original) ? '\r\n' : '\n';
  return sections.reduce((text, { id, shape, body }, at) => {
    const present = markedIn(text);
    const own = present.find((marked) => marked.id === id);
    if (own && !isOurs(own)) return text;
    const laterIds = new Set(sections.slice(at + 1).map((section) => section.id));
    const start = own?.start ?? present.find((marked) => laterIds.has(marked.id))?.start ?? null;
    const place = start ?? insertionPoint(text, shape);
    const lead = shape === 'review-file' && !GATHERED_LINE.test(text.slice(0, place)) ? `${GATHERED}\n\n` : '';
    const block = withMarkers(id, lead + body).replaceAll('\n', eol);
    // A section that already says this keeps the layout that the user's formatter gave it.
    if (own && own.digest === markedIn(block)[0]?.digest) return text;
    if (own) return text.slice(0, place) + block + text.slice(own.end);
    if (start !== null) return text.slice(0, place) + block + eol + eol + text.slice(place);
    // A bare LF would turn the user's last CR into half of a line end of ours.
    const gap = (text[place - 1] === '\r' ? '\r\n' : eol) + eol;
    return text === '' ? block + eol : text.slice(0, place) + gap + block + text.slice(place);
  }, original);
}

/** Before the last line end of the file, or of its section of gathered feedback. */
function insertionPoint(text: string, shape: Section['shape']): number {
  const heading = shape === 'review-file' ? GATHERED_LINE.exec(text) : null;
  const from = heading ? heading.index + heading[0].trimEnd().length : text.length;
  let fence = '';
  for (const { 1: run, index } of text.slice(from).matchAll(FENCE_OR_HEADING)) {
    if (!run && !fence) return from + index;
    if (run?.startsWith(fence)) fence = fence ? '' : run;
  }
  return text.length - (/\r?\n$/.exec(text.slice(-2))?.[0].length ?? 0);
}
