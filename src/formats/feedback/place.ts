import type { FeedbackTarget } from '../../core/events.js';
import { markedIn, withMarkers } from './markers.js';

export interface Section {
  id: string;
  shape: FeedbackTarget['shape'];
  body: string;
}

const GATHERED = '## Consultation Feedback';
const GATHERED_LINE = /^\uFEFF?## Consultation Feedback[ \t]*\r?$/im;

/**
 * Brings a file's sections up to date, and adds those that it lacks, in order. One that someone has edited is theirs,
 * and is left as it is. No byte outside the markers changes, and `withoutSections` undoes every insertion.
 */
export function withSections(original: string, sections: Section[], isOurs: (digest: string) => boolean): string {
  const eol = /\r?\n/.exec(original)?.[0] ?? '\n';
  return sections.reduce((text, { id, shape, body }, at) => {
    const present = markedIn(text);
    const own = present.find((marked) => marked.id === id);
    if (own && !isOurs(own.digest)) return text;
    const laterIds = new Set(sections.slice(at + 1).map((section) => section.id));
    const start = own?.start ?? present.find((marked) => laterIds.has(marked.id))?.start ?? null;
    const place = start ?? insertionPoint(text, shape);
    const lead = shape === 'review-file' && !GATHERED_LINE.test(text.slice(0, place)) ? `${GATHERED}\n\n` : '';
    const block = withMarkers(id, lead + body).replaceAll('\n', eol);
    if (own) return text.slice(0, place) + block + text.slice(own.end);
    if (start !== null) return text.slice(0, place) + block + eol + eol + text.slice(place);
    return text === '' ? block + eol : text.slice(0, place) + eol + eol + block + text.slice(place);
  }, original);
}

/** Before the last line end of the file, or of its section of gathered feedback. */
function insertionPoint(text: string, shape: Section['shape']): number {
  const heading = shape === 'review-file' ? GATHERED_LINE.exec(text) : null;
  const from = heading ? heading.index + heading[0].trimEnd().length : text.length;
  const next = /(?:\r?\n){1,2}(?:<!-- gainsay:begin \w+ -->\r?\n)?#{1,2} /.exec(text.slice(from));
  return next ? from + next.index : text.length - (/\r?\n$/.exec(text.slice(-2))?.[0].length ?? 0);
}
