import { posix } from 'node:path';
import { groupBy } from '../../core/lists.js';

/** Room for a slice to say where it starts. */
const HEADER_BYTES = 100;
const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;

/** Files in path order, with each test or header moved next to the file that it is named after. */
export function relatedTogether<File extends { path: string }>(files: File[]): File[][] {
  const families = groupBy(files, ({ path }) => {
    const name = posix.basename(path).toLowerCase();
    const stem = name.replace(/^test_|(?:[_-](?:test|spec))?\..*$/g, '');
    return ['', 'index', 'main', 'mod', '__init__'].includes(stem) ? path : stem;
  });
  return [...families.values()];
}

/** A text in slices of at most `room` bytes: at hunks or headings where it can, else at lines, else within a line. */
export function slicePiece<Text extends { text: string }>(piece: Text, room: number): Text[] {
  if (Buffer.byteLength(piece.text) <= room) return [piece];
  const limit = Math.max(room - HEADER_BYTES, HEADER_BYTES);
  const isPatch = piece.text.startsWith('diff --git ');
  const slices: string[] = [];
  let [slice, size, line] = ['', 0, 1];
  const flush = (next: string): void => {
    if (size === 0) return;
    slices.push(slice);
    [slice, size] = [`[continued, at line ${Number(HUNK.exec(next)?.[2] ?? line)} of the file]\n`, 0];
  };
  for (const section of piece.text.split(isPatch ? /(?<=\n)(?=@@ )/ : /(?<=\n)(?=#{1,6} )/)) {
    const bytes = Buffer.byteLength(section);
    if (size + bytes > limit && bytes <= limit) flush(section);
    for (const row of section.split(/(?<=\n)/)) {
      for (const chunk of cutIntoChunks(row, limit)) {
        if (size + Buffer.byteLength(chunk) > limit) flush(chunk);
        slice += chunk;
        size += Buffer.byteLength(chunk);
      }
      const start = isPatch ? HUNK.exec(row)?.[2] : undefined;
      if (start) line = Number(start);
      else if (!isPatch || /^[ +]/.test(row)) line++;
    }
  }
  flush('');
  return slices.map((text) => ({ ...piece, text }));
}

function cutIntoChunks(row: string, limit: number): string[] {
  if (Buffer.byteLength(row) <= limit) return [row];
  return row.match(new RegExp(`[^]{1,${Math.floor(limit / 4)}}`, 'gu')) ?? [];
}
