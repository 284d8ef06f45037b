import type { Piece } from '../../subjects/rules/snapshot.js';
import { type Block, renderBlocks } from './blocks.js';
import { type Briefing, fitBriefing } from './briefing.js';
import type { EarlierFinding } from './earlier-findings.js';
import { relatedTogether, slicePiece } from './split.js';

export interface PacketContent {
  references: Block[];
  briefing: Briefing;
  /** What the whole subject is. Every part carries it. */
  overview: string;
  pieces: Piece[];
  earlier: EarlierFinding[];
  /** What people have rejected or decided. Every part carries it. */
  rulings: string[];
}

export interface Part {
  packet: string;
  /** The paths that it holds, whole or in part. */
  covers: string[];
}

/** Room for the lines around a block, and for saying which part this is. */
const BLOCK_BYTES = 80;
const NOTE_BYTES = 400;
const MIN_ROOM_BYTES = 500;
/** Every part repeats the briefing, so a small model gets less of it. */
const BRIEFING_SHARE = 0.2;

/** One packet if it fits in `budget` bytes, else as many as it takes. Null if what every part repeats leaves no room. */
export function splitIntoParts({ briefing, ...rest }: PacketContent, budget: number): Part[] | null {
  const given = { ...rest, references: [...rest.references, ...fitBriefing(briefing, budget * BRIEFING_SHARE)] };
  const whole = buildPart(given, given.pieces, given.earlier, '');
  if (Buffer.byteLength(whole.packet) <= budget) return [whole];

  const content = { ...given, overview: given.overview || outlineDocument(given.pieces, budget / 20) };
  const fixed = Buffer.byteLength(buildPart(content, [], content.earlier, '').packet) + NOTE_BYTES;
  const room = budget - fixed;
  if (content.pieces.length === 0 || room < Math.max(MIN_ROOM_BYTES, budget / 10)) return null;
  const bins: Piece[][] = [];
  let free = 0;
  for (const family of relatedTogether(content.pieces)) {
    const size = family.reduce((sum, piece) => sum + blockSize(piece), 0);
    if (size > free && size <= room) free = 0;
    for (const slice of family.flatMap((piece) =>
      slicePiece(piece, room - (blockSize(piece) - Buffer.byteLength(piece.text))),
    )) {
      if (blockSize(slice) > free) {
        bins.push([]);
        free = room;
      }
      bins.at(-1)?.push(slice);
      free -= blockSize(slice);
    }
  }
  const everywhere = new Set(content.pieces.map(({ path }) => path));
  return bins.map((pieces, at) => {
    const here = new Set(pieces.map(({ path }) => path));
    const earlier = content.earlier.filter(({ path }) => path === null || here.has(path) || !everywhere.has(path));
    const note = `This is part ${at + 1} of ${bins.length}. The other parts are reviewed separately.`;
    return buildPart(content, pieces, earlier, note);
  });
}

/** A document's headings, as deep as fits in `room` characters. */
function outlineDocument(pieces: Piece[], room: number): string {
  const headings = pieces.flatMap(({ text }) => text.match(/^#{1,3} .{1,120}/gm) ?? []);
  const outlines = [3, 2, 1].map((depth) => headings.filter((line) => line.indexOf(' ') <= depth).join('\n'));
  const outline = outlines.find(({ length }) => length <= room);
  return outline ? `The whole document's headings:\n${outline}` : '';
}

/** What changes least from call to call comes first, so that a provider's prompt cache can serve it. */
function buildPart(
  { references, overview, rulings }: Omit<PacketContent, 'briefing'>,
  pieces: Piece[],
  earlier: EarlierFinding[],
  note: string,
): Part {
  const about = [overview, note].filter(Boolean).join('\n\n');
  const blocks = [
    ...references,
    ...(about ? [{ title: 'overview', text: about }] : []),
    ...pieces,
    ...(rulings.length > 0 ? [{ title: 'rulings by people', text: rulings.join('\n\n') }] : []),
    ...(earlier.length > 0 ? [{ title: 'earlier findings', text: earlier.map(({ text }) => text).join('\n\n') }] : []),
  ];
  return { packet: renderBlocks(blocks), covers: [...new Set(pieces.map(({ path }) => path))] };
}

function blockSize({ title, text }: Block): number {
  return Buffer.byteLength(title) + Buffer.byteLength(text) + BLOCK_BYTES;
}
