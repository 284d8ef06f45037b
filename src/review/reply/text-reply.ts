import { CUT_OFF, type Draft, type DraftFinding, ratingOf } from './draft.js';
import { isHeading, type Line, linesOf, nextFilled } from './lines.js';
import { statedVerdict } from './stated-verdict.js';
import { listedFindings, notesOf, taggedFindings, titledFindings } from './text-lists.js';
import { rejects, type Stance } from './verdict-words.js';

const KEY_ISSUES = /^key[_ ]issues(?::|$)/i;
const COUNT = /^actionable[_ ]comments:/i;
const SUMMARY = /^summary(?::|$)/i;
const RATING = /^rating:/i;

/** The last line with this label. A fenced one is a quotation, unless the verdict is fenced too. */
function field(lines: Line[], label: RegExp, fenced: boolean): { at: number; value: string } | null {
  const at = lines.findLastIndex((line) => line.fenced === fenced && line.indent < 4 && label.test(line.plain));
  const line = lines[at];
  return line ? { at, value: line.text.replace(/^[^:]*:?[*_]*/, '').trim() } : null;
}

function summaryOf(lines: Line[], fenced: boolean): string {
  const summary = field(lines, SUMMARY, fenced);
  if (!summary || summary.value) return summary?.value ?? '';
  const next = lines[nextFilled(lines, summary.at + 1)];
  return next && !next.marker && !/^[A-Z_]+:/.test(next.plain) ? next.text : '';
}

/** A list that the reply names as its findings is the only one read. Otherwise the most explicit shape wins. */
function findingsOf(lines: Line[], fenced: boolean, afterVerdict: number | null): DraftFinding[] {
  const keyIssues = field(lines, KEY_ISSUES, fenced);
  if (keyIssues) return listedFindings(lines, keyIssues.at + 1, keyIssues.value);
  const count = field(lines, COUNT, fenced);
  if (count) {
    const below = lines.slice(count.at + 1);
    const body = below.slice(0, notesOf(below).at);
    const start = body.findIndex((line) =>
      isHeading(line) ? /\d/.test(line.plain) : line.marker !== '' || /^\w+ #?\d+[:.]/.test(line.plain),
    );
    return listedFindings(body, Math.max(start, 0));
  }
  const titled = titledFindings(lines);
  const tagged = taggedFindings(lines);
  if (titled.length > 0) {
    // A blocker counts even if it stands outside the list.
    const isBlocker = (finding: DraftFinding) => finding.severity === 'blocker';
    return titled.some(isBlocker) ? titled : [...titled, ...tagged.filter(isBlocker)];
  }
  const listed = afterVerdict === null ? [] : listedFindings(lines, afterVerdict);
  return tagged.length >= listed.length ? tagged : listed;
}

/** Codex's own review has no verdict word: it lists items by priority, or says in a paragraph that it found none. */
function impliedStance(lines: Line[]): Stance | null {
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
function distinct(findings: DraftFinding[]): DraftFinding[] {
  return [
    ...new Map(
      findings.map((finding) => [
        `${finding.path}:${finding.line}:${finding.title}:${finding.why.split('\n', 1)}`,
        finding,
      ]),
    ).values(),
  ];
}

/** Reads a reply that is not JSON: Codev's block, the Consultant's shape or a free form. */
export function readText(reply: string): Draft {
  const all = linesOf(reply);
  const stated = statedVerdict(all);
  const lines = all.slice(stated?.from);
  const fenced = all[stated?.at ?? -1]?.fenced ?? false;
  const stance = stated ? stated.stance : impliedStance(lines);
  const afterVerdict = stated && rejects(stance) ? stated.at - stated.from + 1 : null;
  const declared = /^\d{1,6}\b/.exec(field(lines, COUNT, fenced)?.value.replaceAll('*', '') ?? '');
  const last = lines.findLast((line) => line.plain !== '')?.plain ?? '';
  return {
    stance,
    rating: ratingOf(field(lines, RATING, fenced)?.value.replaceAll('*', '') ?? ''),
    summary: summaryOf(lines, fenced),
    findings: distinct(findingsOf(lines, fenced, afterVerdict)),
    earlier: [],
    notes: notesOf(lines).notes,
    declared: declared ? Number(declared[0]) : null,
    doubt: /^(?:key[_ ]issues|summary|actionable comments):$/i.test(last) ? CUT_OFF : null,
  };
}
