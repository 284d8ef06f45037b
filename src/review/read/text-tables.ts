import { splitTableRow } from '../../core/markdown.js';
import type { DraftFinding } from './draft.js';
import { extractTitle, findingFromText, readSeverity } from './finding-text.js';
import { isTitle, plainText, type ReplyLine } from './lines.js';
import { isSettled, namesFindings, saysNothing } from './text-lists.js';

const DIVIDER = /^\|? ?:?-+:? ?\|[ :|-]*$/;
const COLUMNS = {
  severity: /^(?:severity|sev|priority|level)\b/i,
  problem: /\b(?:finding|issue|problem|concern|summary|title|description|note|comment|details?)s?\b/i,
  place: /^(?:location|file|where|path)/i,
  line: /^lines?$/i,
  fix: /\b(?:fix|recommendation|suggestion|correction|action)/i,
  status: /^(?:status|state|disposition|resolution|result|verdict)/i,
};
type Column = keyof typeof COLUMNS;

function findColumns(header: ReplyLine): Record<Column, number> {
  const names = splitTableRow(header.raw).map(plainText);
  const entries = Object.entries(COLUMNS).map(([column, name]) => [column, names.findIndex((one) => name.test(one))]);
  return Object.fromEntries(entries);
}

/** Null for a row that is a tally, is already settled, or has no severity when one is needed. */
function readRow(cells: string[], columns: Record<Column, number>, needsSeverity: boolean): DraftFinding | null {
  const cell = (column: Column): string => cells[columns[column]] ?? '';
  const rated = cell('severity') || (cells.find((one) => !plainText(one).includes(' ') && readSeverity(one)) ?? '');
  // Linters' words are a severity only in that column: elsewhere "error" is usually a result.
  const severity = /^(?:error|fatal|severe|serious)$/i.test(plainText(cell('severity')))
    ? 'major'
    : readSeverity(rated);
  if ((needsSeverity && !severity && !cell('severity')) || isSettled(cell('status'))) return null;
  const labels = [rated, cell('place'), cell('fix'), cell('status')];
  const words = cells.filter((one) => /\p{L}{2}/u.test(one) && !labels.includes(one));
  const [longest] = words.toSorted((a, b) => b.length - a.length);
  const problem = cell('problem').includes(' ') ? cell('problem') : longest;
  if (!problem || saysNothing(problem) || (!severity && /^(?:ok|pass)/i.test(plainText(cell('status'))))) return null;
  const why = [problem, ...words.filter((one) => one !== problem && one.includes(' '))].join('\n');
  const finding = findingFromText(`${why}\nLocation: ${cell('place') || cells.join(' ')}`);
  const line = Number.parseInt(cell('line').slice(0, 7), 10) || finding.line;
  return {
    ...finding,
    title: extractTitle(problem),
    severity: severity ?? finding.severity,
    line,
    why,
    fix: cell('fix'),
  };
}

/** Each table row that has a severity, and each row of a table under a title such as "Findings". */
export function tableFindings(lines: ReplyLine[]): DraftFinding[] {
  const findings: DraftFinding[] = [];
  let title: ReplyLine | undefined;
  for (let at = 0; at < lines.length; at++) {
    const header = lines[at] as ReplyLine;
    if (isTitle(header)) title = header;
    if (header.fenced || !header.raw.includes('|') || !DIVIDER.test(lines[at + 1]?.raw.trim() ?? '')) continue;
    const columns = findColumns(header);
    const listsFindings = namesFindings(title) && columns.problem >= 0;
    const settled = isSettled(title?.plain ?? '');
    // "High" in a table about something else, such as confidence, is not a severity.
    const isRelevant = listsFindings || columns.severity >= 0 || columns.problem >= 0 || namesFindings(title);
    for (at++; lines[at + 1]?.raw.includes('|'); at++) {
      const finding =
        isRelevant && !settled && readRow(splitTableRow(lines[at + 1]?.raw ?? ''), columns, !listsFindings);
      if (finding) findings.push(finding);
    }
  }
  return findings;
}
