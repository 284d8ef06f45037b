import { classifyLines } from '../../core/fences.js';
import type { Severity } from '../../core/review.js';
import { findSeverity, readHeading } from './comment-heading.js';

/*
 * A review bot folds the claims that it cannot post on a line into its review's body:
 *
 *     <details><summary>Major comments (2)</summary>
 *     <details><summary>src/cart.js (2)</summary>
 *     `12-14`: **The title**
 */

export interface FoldedClaim {
  title: string;
  severity: Severity | null;
  path: string | null;
  line: number | null;
  text: string;
}

/** A `<details>` element. Its pieces, joined, are its source. */
interface Fold {
  pieces: (Piece | Fold)[];
}

/** A line, or a part of one that a tag ends. */
interface Piece {
  text: string;
  isCode: boolean;
}

/** Deeper elements are read as text. */
const MAX_DEPTH = 20;
const TAG_OR_SPAN = /(`[^`]*`|<\/?details\b[^<>]*>)/i;
/** How a claim starts: with its lines, under a file's summary, or with its whole place in bold. */
const OPENING = /^(?:Line range hint )?`(\d+)(?:-\d+)?`: *|^\*\*([^\s*]+):(\d+)(?:-\d+)?\*\*$/;
const COUNTED = /\(\d+\)$/;
const FILE_SUMMARY = /^([^\s()]\S*?)(?:-\d+-\d+)? \(\d+\)$/;
const WRAPPING = /<\/?(?:details|summary|blockquote)\b[^<>]*>/gi;

/** Each claim that a text folds away, and all the rest of the text, in parts. `outside` is the part in no fold. */
export function splitFoldedClaims(text: string): { claims: FoldedClaim[]; rest: string[]; outside: string } {
  const claims: FoldedClaim[] = [];
  const rest: string[] = [];

  const visit = (fold: Fold, inherited: Severity | null, isInList: boolean): void => {
    const summary = readSummary(fold);
    const file = FILE_SUMMARY.exec(summary)?.[1] ?? null;
    const isList = COUNTED.test(summary);
    const severity = (isList && !file ? findSeverity(summary) : null) ?? inherited;
    const add = (words: string, path: string | null, line: number | null): void => {
      const heading = readHeading(words);
      if (/^LGTM\W*$/.test(heading.title)) rest.push(words);
      else claims.push({ ...heading, severity: heading.severity ?? severity, path, line, text: words });
    };
    const { lead, sections } = splitAtOpenings(fold);
    const hasInner = lead.some((piece) => 'pieces' in piece && (!file || COUNTED.test(readSummary(piece))));
    if (isInList && sections.length === 0 && !(isList && hasInner)) {
      // One entry of a list, in a shape that is not known here, stays whole.
      const words = unwrap(file ? source(lead).replace(/<summary>.*?<\/summary>/s, '') : source(lead));
      if (words !== '') add(words, file, null);
      return;
    }
    const own = unwrap(source(lead.filter((piece) => 'text' in piece)));
    if (/\p{L}/u.test(own) && !(isList && own === summary)) rest.push(own);
    for (const inner of lead) if ('pieces' in inner) visit(inner, severity, isList);
    for (const { opening, pieces } of sections) {
      const [whole, line, path, lineInPlace] = opening;
      add(tidy(source(pieces).trimStart().slice(whole.length)), path ?? file, Number(line ?? lineInPlace));
    }
  };

  const root = parseFolds(text);
  const outside = unwrap(source(root.pieces.filter((piece) => 'text' in piece)));
  if (/\p{L}/u.test(outside)) rest.push(outside);
  for (const fold of root.pieces) if ('pieces' in fold) visit(fold, null, false);
  return { claims, rest, outside };
}

function parseFolds(text: string): Fold {
  // Bots put whole sections in an alert, which is a block quote.
  const lines = text.split('\n').map((line) => line.replace(/^> ?/, ''));
  const { kinds } = classifyLines(lines);
  const open: Fold[] = [{ pieces: [] }];
  for (const [index, line] of lines.entries()) {
    if (kinds[index] === 'comment') continue;
    const isCode = kinds[index] === 'fence';
    for (const part of isCode || !/<\/?details/i.test(line) ? [`${line}\n`] : `${line}\n`.split(TAG_OR_SPAN)) {
      if (!isCode && /^<details/i.test(part) && open.length < MAX_DEPTH) {
        const fold = { pieces: [] };
        open.at(-1)?.pieces.push(fold);
        open.push(fold);
      }
      open.at(-1)?.pieces.push({ text: part, isCode });
      if (!isCode && /^<\/details/i.test(part) && open.length > 1) open.pop();
    }
  }
  return open[0] as Fold;
}

type Section = Fold & { opening: RegExpExecArray };

function splitAtOpenings({ pieces }: Fold): { lead: Fold['pieces']; sections: Section[] } {
  const lead: Fold['pieces'] = [];
  const sections: Section[] = [];
  for (const piece of pieces) {
    const opening = 'text' in piece && !piece.isCode && OPENING.exec(piece.text.trim());
    if (opening) sections.push({ opening, pieces: [] });
    (sections.at(-1)?.pieces ?? lead).push(piece);
  }
  return { lead, sections };
}

function readSummary({ pieces }: Fold): string {
  const start = pieces.slice(0, 8).map((piece) => ('text' in piece ? piece.text.slice(0, 1000) : ''));
  return (/<summary>(.*?)<\/summary>/s.exec(start.join(''))?.[1] ?? '').replace(/<[^<>]*>/g, '').trim();
}

function source(pieces: Fold['pieces']): string {
  return pieces.map((piece) => ('text' in piece ? piece.text : source(piece.pieces))).join('');
}

function unwrap(text: string): string {
  return text
    .replace(WRAPPING, '\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}

/** Without the rule between two claims, or the tags that close the file's fold. */
function tidy(text: string): string {
  const trimmed = text.replace(/\n{3,}/g, '\n\n').trim();
  return trimmed.replace(/(?:<\/blockquote>\s?)?<\/details>$|\n---$/, '').trim();
}
