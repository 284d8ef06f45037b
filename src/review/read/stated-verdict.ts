import { introducesQuotation, mayIntroduceOwnVerdict } from './lead-in.js';
import { isTitle, nextFilled, type ReplyLine } from './lines.js';
import { isTemplate, opensWithCondition, readPhrase, rejects, type Stance, strictest } from './verdict-words.js';

interface Statement {
  at: number;
  /** Null when a verdict label is followed by words that are not in the table. */
  stance: Stance | null;
  /** In a fence, a block quote or quotation marks, or announced as a quotation, and so perhaps somebody else's words. */
  quoted: boolean;
}

export interface StatedVerdict {
  stance: Stance | null;
  /** The line of the verdict that counts, and the first line of its round. */
  at: number;
  from: number;
}

const QUALIFIER = '(?:(?:my|final|overall|review|reviewer|summary|updated|revised|round \\d+)[ _]){0,2}';
const VERDICT = new RegExp(`^(?:> ?)?${QUALIFIER}verdict(?: ?\\([^()]{0,40}\\))?(?: ?[:=：—–]| -| is\\b:?|$)(.*)`, 'i');
/** These labels also introduce ordinary prose, so they count only before a verdict word that stands alone. */
const OTHER_LABEL = new RegExp(
  `^${QUALIFIER}(?:overall|recommendation|decision|assessment|conclusion)(?::|$)(.*)`,
  'i',
);
/** Agent CLIs join their messages with nothing between them. */
const MID_LINE = /[.!?)] ?(?:VERDICT|Verdict|OVERALL):(.*)/;
const TAG = /(?:^|[.!?] ?)<verdict>([^<]*)(?:<\/verdict>|$)/i;
const TICKED = /^\[[xX✓]\]/;
/** Words that test runners and error messages print too, which need a label to be a verdict. */
const NEEDS_LABEL = /^(?:pass|fail|go|hold|major|minor|block|return|change\b|comment|accept|denied)/i;
const NEW_ROUND = /\b(?:(?:round|iteration|cycle|pass|review)[ -]#?\d|re-?review|second (?:round|review|pass))/i;
const BANNER = /={3} ?round \d/i;
const MAX_BOXES = 10;
const BOX = /^\[.\]/;

/** The one ticked box of the checklist at `from`. */
function readTickedBox(lines: ReplyLine[], from: number): string {
  const boxes: string[] = [];
  for (let at = from; boxes.length < MAX_BOXES && BOX.test(lines[at]?.plain ?? ''); at = nextFilled(lines, at + 1)) {
    boxes.push(lines[at]?.plain ?? '');
  }
  const chosen = boxes.filter((box) => TICKED.test(box));
  return chosen.length === 1 ? chosen.join('').replace(TICKED, '') : '';
}

/** The words that a label introduces, on its own line or below it, with any condition that follows on the next. */
function readAfterLabel(lines: ReplyLine[], label: number, rest: string): string {
  const at = rest.trim() ? label : nextFilled(lines, label + 1);
  const words = rest.trim() || (lines[at]?.plain ?? '');
  if (at > label && BOX.test(words)) return readTickedBox(lines, at);
  const next = lines[nextFilled(lines, at + 1)]?.plain ?? '';
  return opensWithCondition(next) ? `${words}, ${next}` : words;
}

/** Lines that a verdict block may have above its verdict. */
const BLOCK_OPENING = /^(?:-{3,}$|(?:rating|summary|confidence):|$)/i;
const MAX_LINES_ABOVE = 8;

/** The line of prose above the verdict block that holds the line `at`. */
function findLeadIn(lines: ReplyLine[], at: number): string {
  const above = lines.slice(Math.max(at - MAX_LINES_ABOVE, 0), at);
  return above.findLast((line) => !line.fenced && !BLOCK_OPENING.test(line.plain))?.plain ?? '';
}

function isQuoted(lines: ReplyLine[], line: ReplyLine, at: number): boolean {
  if (line.fenced || line.indent >= 4 || /^(?:>|`verdict[^`]{3})/i.test(line.text)) return true;
  const before = line.text.slice(0, Math.max(line.text.search(/verdict|overall/i), 0));
  return before.split(/["“”]/).length % 2 === 0 || (lines[at - 1]?.text.endsWith('<!--') ?? false);
}

function statementAt(lines: ReplyLine[], line: ReplyLine, at: number): Statement[] {
  // "This file has a flaw:" may precede the reviewer's own rejection, so a lead-in only ever discounts an approval.
  const state = (stance: Stance | null): Statement[] => [
    {
      at,
      stance,
      quoted: isQuoted(lines, line, at) || (stance === 'approve' && introducesQuotation(findLeadIn(lines, at))),
    },
  ];
  const [, rest] = VERDICT.exec(line.plain) ?? TAG.exec(line.plain) ?? MID_LINE.exec(line.plain) ?? [];
  if (rest !== undefined) {
    const words = readAfterLabel(lines, at, rest);
    const stance = readPhrase(words)?.stance ?? null;
    // A heading over prose, or over a labelled verdict, says nothing by itself.
    return stance || (rest.trim() && !isTemplate(words)) ? state(stance) : [];
  }
  const [, other] = OTHER_LABEL.exec(line.plain) ?? [];
  const phrase = other === undefined ? null : readPhrase(readAfterLabel(lines, at, other));
  return phrase?.alone && phrase.stance !== 'failed' ? state(phrase.stance) : [];
}

/** A verdict word without a label. It opens or closes the reply, or stands out on a line of its own. */
function bareStatements(lines: ReplyLine[]): Statement[] {
  const first = nextFilled(lines, 0);
  const last = lines.findLastIndex((line) => line.plain !== '');
  return lines.flatMap((line, at) => {
    const standsOut = !line.marker && /^(?:[A-Z][A-Z _-]{3,30}|Approved)[.!]?$/.test(line.plain);
    if (at !== first && at !== last && !standsOut) return [];
    if (line.fenced || line.indent >= 4 || /^[-1]/.test(line.marker) || !/^\p{L}/u.test(line.plain)) return [];
    const phrase = NEEDS_LABEL.test(line.plain) ? null : readPhrase(readAfterLabel(lines, at, line.plain));
    if (!phrase?.alone || phrase.stance === 'failed') return [];
    if (phrase.stance === 'approve' && !mayIntroduceOwnVerdict(findLeadIn(lines, at))) return [];
    const wholeLine = standsOut || (/^[\w -]+[.!]?$/.test(line.plain) && !lines[at - 1]?.plain);
    return wholeLine || (at === first && /^[A-Z]{2}/.test(line.plain))
      ? [{ at, stance: phrase.stance, quoted: false }]
      : [];
  });
}

/** Different verdicts on adjacent lines are the choices that a prompt offered. */
function withoutMenus(statements: Statement[]): Statement[] {
  const offeredWith = (one: Statement, other?: Statement) =>
    other !== undefined &&
    Math.abs(one.at - other.at) === 1 &&
    one.stance !== other.stance &&
    one.stance &&
    other.stance;
  return statements.filter(
    (one, index) => !offeredWith(one, statements[index - 1]) && !offeredWith(one, statements[index + 1]),
  );
}

/** A fenced approval is the reviewer's own if it is the whole reply, or a whole verdict block that is not quoted. */
function isOwn(lines: ReplyLine[], { at, stance }: Statement): boolean {
  if (stance !== 'approve') return true;
  if (!lines[at]?.fenced) return false;
  if (lines.every((line) => line.fenced || line.plain === '')) return true;
  const isBlock = lines
    .slice(at, at + 4)
    .some((line) => line.fenced && /^(?:summary|actionable comments):/i.test(line.plain));
  const opening = lines.findLastIndex((line, index) => index < at && !line.fenced) + 1;
  return isBlock && mayIntroduceOwnVerdict(findLeadIn(lines, opening));
}

/** Whether a later line is a rejection, with or without a label: `REJECTED`, `Status: changes requested`. */
function isRejectedAfter(lines: ReplyLine[], at: number): boolean {
  return lines.slice(at + 1).some(({ plain, marker, fenced }) => {
    if (plain.length > 60 || marker || (fenced && !VERDICT.test(plain))) return false;
    const words = plain.replace(/^[^:]*: /, '');
    const phrase = /^[\w -]+[.!]?$/.test(words) && !NEEDS_LABEL.test(words) ? readPhrase(words) : null;
    return phrase?.alone === true && rejects(phrase.stance);
  });
}

/** Front matter is the record of a review, so no later round in the body lifts its rejection. */
function inFrontMatter(lines: ReplyLine[], { at }: Statement): boolean {
  const end = lines.findIndex((line, index) => index > 0 && line.text === '---');
  return lines[0]?.text === '---' && at < end && lines[at]?.raw.startsWith('verdict:') === true;
}

/** A title that names a round, or the line after a banner, which may be glued to the end of the round before. */
function opensRound(line: ReplyLine, previous: ReplyLine | undefined): boolean {
  const title = isTitle(line) || /^(?:[=-]{2}|round\b)/i.test(line.plain);
  return !line.fenced && ((title && NEW_ROUND.test(line.plain.slice(0, 80))) || BANNER.test(previous?.plain ?? ''));
}

/** The last round counts, and within it the strictest verdict. Quoted verdicts count only if there is no other. */
export function statedVerdict(lines: ReplyLine[]): StatedVerdict | null {
  const all = withoutMenus(lines.flatMap((line, at) => (line.plain ? statementAt(lines, line, at) : [])));
  let own = all.filter((statement) => !statement.quoted);
  if (own.length === 0) own = bareStatements(lines);
  if (own.length === 0 && new Set(all.map(({ stance }) => stance)).size === 1) {
    own = all.slice(-1).filter((statement) => isOwn(lines, statement));
  }
  const [first] = own;
  const last = own.at(-1);
  if (!first || !last) return null;

  const opening = lines.findLastIndex((line, at) => at > first.at && at <= last.at && opensRound(line, lines[at - 1]));
  const recorded = inFrontMatter(lines, first);
  const from = recorded ? 0 : Math.max(opening, 0);
  const stance = strictest(own.filter(({ at }) => at >= from).map((statement) => statement.stance));
  const unclear =
    (last.stance === null && !rejects(stance) && !recorded) ||
    (stance === 'approve' &&
      (isRejectedAfter(lines, last.at) || own.some((one) => one.at >= from && !one.stance && !recorded)));
  return { stance: unclear ? null : stance, at: last.at, from };
}
