import type { FeedbackTarget } from '../../core/events.js';
import { classifyLines } from '../../core/fences.js';
import { type Marked, markedIn, withMarkers } from './markers.js';

export interface Section {
  id: string;
  shape: FeedbackTarget['shape'];
  body: string;
}

const GATHERED = '## Consultation Feedback';
const GATHERED_LINE = /^\uFEFF?## Consultation Feedback[ \t]*\r?$/im;
const NEXT_HEADING = /(?:\r?\n){1,2}(?:<!-- gainsay:begin \w+ -->\r?\n)?#{1,2} /;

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
  const lines = text.slice(from).split('\n');
  const { kinds } = classifyLines(lines);
  const withoutCode = lines.map((line, at) => (kinds[at] === 'fence' ? line.replaceAll('#', ' ') : line));
  const next = withoutCode.join('\n').search(NEXT_HEADING);
  return next >= 0 ? from + next : text.length - (/\r?\n$/.exec(text.slice(-2))?.[0].length ?? 0);
}
