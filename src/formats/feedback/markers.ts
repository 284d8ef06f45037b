import { normalized, sha256 } from '../../core/text.js';
import { sectionWording } from './wording.js';

/** One round's feedback in a user's file, from its first marker to the end of its last. */
export interface Marked {
  id: string;
  start: number;
  end: number;
  /** The digest of its wording, which the ledger records when Gainsay writes a section. */
  digest: string;
  /** Gainsay wrote it if the ledger has any of these: `digest`, or one of the kind that format 1 ledgers first held. */
  digests: string[];
}

const MARKER = /(?<=^\uFEFF?|\n)<!-- gainsay:(?:begin ([0-9a-f]{12})|end) -->(?=\r?\n|$)/g;

export function markerId(roundId: string): string {
  return roundId.slice(0, 12);
}

export function withMarkers(id: string, body: string): string {
  return `<!-- gainsay:begin ${id} -->\n\n${body}\n\n<!-- gainsay:end -->`;
}

/** Line ends do not count, since git and editors convert them. */
export function outputDigest(text: string): string {
  return sha256(normalized(text));
}

/**
 * Older ledgers know a section by its exact text, which had no blank line inside a marker or under a reviewer's name.
 * Taking those out again, and joining wrapped lines, recognises such a section after Prettier.
 */
function sectionDigests(section: string): Pick<Marked, 'digest' | 'digests'> {
  const text = normalized(section);
  const digest = sha256(`wording\n${sectionWording(text)}`);
  const compact = text.replace(/(?<=-->\n)\n|(?<=\n)\n(?=- |<!-- gainsay:end)/g, '').replace(/\n +(?![ ]|- )/g, ' ');
  return { digest, digests: [digest, outputDigest(compact)] };
}

export function markedIn(text: string): Marked[] {
  const found: Marked[] = [];
  let open: { id: string; start: number } | null = null;
  for (const { 0: marker, 1: id, index } of text.matchAll(MARKER)) {
    const end = index + marker.length;
    if (!id && open) found.push({ ...open, end, ...sectionDigests(text.slice(open.start, end)) });
    open = id ? { id, start: index } : null;
  }
  return found;
}

/** The text as it would be had these sections never been inserted. */
export function withoutSections(text: string, sections: Marked[]): string {
  const pieces = sections.map(({ start }, at) => text.slice(sections[at - 1]?.end, start));
  // A section was inserted with up to two line ends before it.
  const kept = pieces.map((piece) => piece.slice(0, -4) + piece.slice(-4).replace(/(?:\r?\n){1,2}$/, ''));
  return kept.join('') + text.slice(sections.at(-1)?.end);
}

/** The text with these sections emptied, so that every other line keeps its number. */
export function withSectionsBlank(text: string, sections: Marked[]): string {
  const kept = sections.map(
    ({ start, end }, at) => text.slice(sections[at - 1]?.end, start) + text.slice(start, end).replace(/[^\n]+/g, ''),
  );
  return kept.join('') + text.slice(sections.at(-1)?.end);
}
