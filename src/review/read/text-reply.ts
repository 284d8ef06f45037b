import {
  CUT_OFF,
  type Draft,
  type DraftFinding,
  excerpt,
  findRatingDoubt,
  isSerious,
  NOT_REVIEWED,
  readRating,
} from './draft.js';
import { isHeading, nextFilled, type ReplyLine, readReplyLines } from './lines.js';
import { mergeFindings } from './merge.js';
import { saysNothingWasSeen, withholdsApproval } from './reservations.js';
import { statedVerdict } from './stated-verdict.js';
import { listedFindings, readNotes, taggedFindings, titledFindings } from './text-lists.js';
import { tableFindings } from './text-tables.js';
import { rejects, type Stance } from './verdict-words.js';

const KEY_ISSUES = /^key[_ ]issues(?::|$)/i;
const COUNT = /^actionable[_ ]comments:/i;
const SUMMARY = /^summary(?::|$)/i;
const PLACEHOLDER = /^\[[^\]]*\]$/;
const VERDICT_THEN_BUT = /^verdict\W+\w+[.!] (?:but|however)\b/i;
const RATING = /^(?:overall )?(?:rating|score):/i;
/** Each list is read to its end, so their number is limited to keep the time linear. */
const MAX_LISTS = 20;

/** The last line with this label. A fenced one is a quotation, unless the verdict is fenced too. */
function findField(lines: ReplyLine[], label: RegExp, fenced: boolean): { at: number; value: string } | null {
  const at = lines.findLastIndex((line) => line.fenced === fenced && line.indent < 4 && label.test(line.plain));
  const line = lines[at];
  return line ? { at, value: line.text.replace(/^[^:]*:?[*_]*/, '').trim() } : null;
}

function readSummary(lines: ReplyLine[], fenced: boolean): string {
  const summary = findField(lines, SUMMARY, fenced);
  if (!summary || summary.value) return summary?.value ?? '';
  const next = lines[nextFilled(lines, summary.at + 1)];
  return next && !next.marker && !/^[A-Z_]+:/.test(next.plain) ? next.text : '';
}

/** The findings under `KEY_ISSUES:` or `ACTIONABLE COMMENTS:`, or null if the reply has neither. */
function readDeclaredList(lines: ReplyLine[], fenced: boolean): DraftFinding[] | null {
  const lists: DraftFinding[][] = [];
  let rest = lines;
  while (lists.length < MAX_LISTS) {
    const label = findField(rest, KEY_ISSUES, fenced);
    if (!label) break;
    lists.unshift(listedFindings(rest, label.at + 1, label.value));
    rest = rest.slice(0, label.at);
  }
  if (lists.length > 0) return mergeFindings(lists);
  const count = findField(lines, COUNT, fenced);
  if (!count) return null;
  const below = lines.slice(count.at + 1);
  const body = below.slice(0, readNotes(below).at);
  const start = body.findIndex((line) =>
    isHeading(line) ? /\d/.test(line.plain) : line.marker !== '' || /^\w+ #?\d+[:.]/.test(line.plain),
  );
  return listedFindings(body, Math.max(start, 0));
}

/** Whether the list already has this finding: most words of its title are in one of the list's items. */
function isListed(finding: DraftFinding, listWords: Set<string>[]): boolean {
  const words = splitWords(finding.title);
  return listWords.some((item) => words.filter((word) => item.has(word)).length * 2 > words.length);
}

function splitWords(text: string): string[] {
  const start = text.slice(0, 1000).toLowerCase();
  return start.match(/[\p{L}\p{N}]{3,}/gu) ?? [];
}

/** A list, and the findings from elsewhere in the reply that it lacks or that it makes seem less serious. */
function addMissing(list: DraftFinding[], others: DraftFinding[], rejected: boolean): DraftFinding[] {
  const wordsIn = (findings: DraftFinding[]) =>
    findings.slice(0, 100).map(({ title, why }) => new Set(splitWords(`${title} ${why}`)));
  const all = wordsIn(list);
  const serious = wordsIn(list.filter((finding) => isSerious(finding) || (rejected && finding.severity === null)));
  return mergeFindings([list, others.filter((other) => !isListed(other, isSerious(other) ? serious : all))]);
}

/** Findings in every shape. Beside a list that the reply declares as its findings, only serious ones are added. */
function readFindings(lines: ReplyLine[], fenced: boolean, afterRejection: number | null): DraftFinding[] {
  const rejected = afterRejection !== null;
  const inBody = [taggedFindings(lines), tableFindings(lines)].reduce(
    (list, others) => addMissing(list, others, false),
    titledFindings(lines),
  );
  const declared = readDeclaredList(lines, fenced);
  if (!declared) return rejected ? addMissing(inBody, listedFindings(lines, afterRejection), false) : inBody;
  return addMissing(declared, rejected && declared.length === 0 ? inBody : inBody.filter(isSerious), rejected);
}

/** Codex's own review has no verdict word: it lists items by priority, or says in a paragraph that it found none. */
function impliedStance(lines: ReplyLine[]): Stance | null {
  const filled = lines.filter((line) => line.plain !== '');
  if (filled.some((line) => !line.fenced && line.marker === '-' && /^\[P[0-3]\] /.test(line.plain))) return 'comment';
  const paragraph = filled.length === 1 ? (filled[0]?.raw ?? '') : '';
  const clean =
    /^No actionable \w+ (?:were |was )?(?:found|identified)\b/.test(paragraph) && paragraph.trim().endsWith('.');
  return clean && !/\b(?:but|however|except|because|although|not|cannot|unable|failed)\b|n't/i.test(paragraph)
    ? 'approve'
    : null;
}

/** Agent CLIs print their last message twice. */
function removeRepeats(findings: DraftFinding[]): DraftFinding[] {
  const identify = ({ severity, path, line, title, why }: DraftFinding): string =>
    `${severity}:${path}:${line}:${title}:${why.split('\n', 1)}`;
  return [...new Map(findings.map((finding) => [identify(finding), finding])).values()];
}

/** Why the text cannot count as a vote in favour, if it cannot. Fenced and quoted lines are not the reviewer's words. */
function findDoubt(lines: ReplyLine[], stance: Stance | null, fenced: boolean, rating: string): string | null {
  const last = lines.findLast((line) => line.plain !== '')?.plain ?? '';
  if (/^(?:key[_ ]issues|summary|actionable comments):$/i.test(last)) return CUT_OFF;
  const own = lines.filter((line) => (fenced || !line.fenced) && !line.text.startsWith('>')).map(({ plain }) => plain);
  const unseen = stance === null ? undefined : own.find(saysNothingWasSeen);
  if (unseen) return `${NOT_REVIEWED}: ${excerpt(unseen)}`;
  if (stance !== 'approve') return null;
  const hasReservation = own.some((line) => withholdsApproval(line) || VERDICT_THEN_BUT.test(line));
  return findRatingDoubt(rating) ?? (hasReservation ? 'approves with a reservation' : null);
}

/** Reads a reply that is not JSON: Codev's block, the Consultant's shape or a free form. */
export function readText(reply: string): Draft {
  const all = readReplyLines(reply);
  const stated = statedVerdict(all);
  const lines = all.slice(stated?.from);
  const fenced = all[stated?.at ?? -1]?.fenced ?? false;
  const stance = stated ? stated.stance : impliedStance(lines);
  const afterRejection = stated && rejects(stance) ? stated.at - stated.from + 1 : null;
  const declared = /^\d{1,6}\b/.exec(findField(lines, COUNT, fenced)?.value.replaceAll('*', '') ?? '');
  const rating = findField(lines, RATING, fenced)?.value.replaceAll('*', '') ?? '';
  return {
    stance,
    rating: readRating(rating),
    summary: readSummary(lines, fenced),
    findings: removeRepeats(readFindings(lines, fenced, afterRejection)).filter(
      ({ title }) => !PLACEHOLDER.test(title),
    ),
    earlier: [],
    notes: readNotes(lines).notes,
    declared: declared ? Number(declared[0]) : null,
    doubt: findDoubt(lines, stance, fenced, rating),
  };
}
