import { randomUUID } from 'node:crypto';
import { GainsayError } from '../core/errors.js';
import { callText } from './text/terms.js';

/** Codex drops the middle of a result of over about 49,000 characters. Counting bytes is safe for any script. */
const RESULT_BYTES = 45_000;
/** Leaves room for the lines around a part. */
const PART_BYTES = RESULT_BYTES - 500;
const PARTS_KEPT = 500;
const TICKET_PREFIX = 'part-';

/** Long results, handed over in parts. Each part ends with the call to `wait` that fetches the next. */
export interface Parts {
  /** The text itself if it is short enough, and otherwise its first part. */
  split(text: string): string;
  /** The part that a ticket names, or null for a ticket of another kind. */
  find(ticket: string): string | null;
}

export function openParts(): Parts {
  const kept = new Map<string, string>();
  return {
    split(text) {
      if (Buffer.byteLength(text) <= RESULT_BYTES) return text;
      const pieces = cutIntoPieces(text);
      const id = randomUUID();
      const ticket = (number: number): string => `${TICKET_PREFIX}${number}-${id}`;
      const parts = pieces.map((piece, index) => {
        const heading = `(Part ${index + 1} of ${pieces.length})\n`;
        const next = `\nNext: before you act on this, call ${callText('wait', { job: ticket(index + 2) })}.`;
        return index + 1 < pieces.length ? heading + piece + next : heading + piece;
      });
      for (const old of [...kept.keys()].slice(0, -PARTS_KEPT)) kept.delete(old);
      for (const [index, part] of parts.entries()) kept.set(ticket(index + 1), part);
      return parts[0] as string;
    },
    find(ticket) {
      if (!ticket.startsWith(TICKET_PREFIX)) return null;
      const part = kept.get(ticket);
      if (part !== undefined) return part;
      throw new GainsayError('unknown-job', 'That part is no longer kept. Make the first call again, or call `next`.');
    },
  };
}

/** Pieces end at a line's end where they can, and never inside a character. Joined, they are the text. */
function cutIntoPieces(text: string): string[] {
  const room = new Uint8Array(PART_BYTES);
  const pieces: string[] = [];
  for (let rest = text; rest !== ''; ) {
    const { read } = new TextEncoder().encodeInto(rest, room);
    const end = read === rest.length ? read : rest.lastIndexOf('\n', read - 1) + 1 || read;
    pieces.push(rest.slice(0, end));
    rest = rest.slice(end);
  }
  return pieces;
}
