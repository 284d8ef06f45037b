import type { DraftFinding } from './draft.js';
import { findingFromText, NUMBERED, opensFinding, readSeverity, startsWithField } from './finding-text.js';
import { isHeading, isTitle, nextFilled, plainText, type ReplyLine } from './lines.js';

/** The lines that a reply's blocks are made of. Each ends the list before it. */
const BLOCK_LINE = /^(?:(?:verdict|summary|confidence|pr_summary|rating|actionable comments) ?[:=]|<verdict>|-{3,}$)/i;
const NOTES = /^(?:(?:optional|informational|additional|other|non-blocking) ){0,2}notes?(?: ?\([^()]*\))?(?::(.*)|$)/i;
const FINDINGS_TITLE =
  /^(?:[\w-]+ ){0,2}(?:findings|issues|concerns|problems|blockers|required changes|review comments?|(?:must|should)[ -]fix)(?: found)?(?: ?\([^()]*\))?:?$/i;
const SEVERITY_TITLE = /^[\w-]+(?: (?:priority|severity))?(?: ?\([^()]*\))?:?$/i;
const SETTLED = /\b(?:closed|closure|resolved|fixed|addressed|mitigated|prior|previous|earlier|verified|strengths)\b/i;
const UNSETTLED = /\b(?:not|still|open|remain\w*|partial\w*|partly|unresolved|unaddressed|outstanding|new|be)\b/i;
/** A finding that follows "None" in the same item: "None blocking. Major: …". */
const LATER_SENTENCE = /(?<=[.;] )(?=\S)/;
const NOTHING =
  /^\W*(?:none\b(?! of\b)|n\/a\b|nothing (?:blocking|else|to report)|no (?:[\w-]+ ){0,3}(?:issues?|blockers?|concerns?|findings?|problems?)(?: (?:found|identified|remain\w*|in|from|were)\b|\s*(?:[.:;,—–(]|$))|\[issue\b|$)/i;
/** A longer line is one finding, however many numbers it holds. */
const INLINE_LIST_LENGTH = 10_000;
const SEVERITY_FIELD = /^severity:/i;

/** Whether a title or a status says that its findings are dealt with. */
export function isSettled(text: string): boolean {
  return SETTLED.test(text) && !UNSETTLED.test(text);
}

/** Whether an item only says that there is nothing to report. */
export function saysNothing(text: string): boolean {
  return NOTHING.test(plainText(text.slice(0, 200)));
}

/** Whether the line is a title such as "Findings", "Blocking issues" or "Critical". */
export function namesFindings(line: ReplyLine | undefined): boolean {
  if (!line || line.plain.length > 200 || !isTitle(line)) return false;
  return FINDINGS_TITLE.test(line.plain) || (SEVERITY_TITLE.test(line.plain) && readSeverity(line.plain) !== null);
}

function listMarker(line: ReplyLine): string {
  return line.marker || (NUMBERED.test(line.plain) ? '1' : '');
}

/** Whether a line that is not the next item belongs to the item that `first` opens. */
function continuesItem(first: ReplyLine, line: ReplyLine, previous: ReplyLine | undefined): boolean {
  if (line.plain === '' || (line.fenced && !first.fenced)) return true;
  if (line.indent > first.indent && !isHeading(first)) return true;
  if (BLOCK_LINE.test(line.plain) || (line.marker !== '-' && NOTES.test(line.plain))) return false;
  if (isHeading(line)) return isHeading(first) && line.marker.length > first.marker.length;
  if (isHeading(first) || startsWithField(line.text)) return true;
  if (line.marker) return first.marker === '1' || previous?.plain !== '';
  return previous?.plain !== '' && !isTitle(line);
}

/** The item that opens at `at`, and the index of the line after it. */
function itemAt(
  lines: ReplyLine[],
  at: number,
  opensNext: (line: ReplyLine) => boolean,
): { text: string; end: number } {
  const first = lines[at] as ReplyLine;
  const body = [first.text];
  let end = at + 1;
  for (let line = lines[end]; line; line = lines[++end]) {
    if (opensNext(line) || !continuesItem(first, line, lines[end - 1])) break;
    if (line.plain || !first.fenced) body.push(line.fenced && !first.fenced ? line.raw : line.raw.trim());
  }
  return { text: body.join('\n').trim(), end };
}

/** Where a numbered list goes on after the loose paragraphs at `from`, or `from` if it does not go on. */
function findListContinuation(lines: ReplyLine[], from: number): number {
  const isParagraph = (line?: ReplyLine) =>
    line && !listMarker(line) && !BLOCK_LINE.test(line.plain) && !NOTES.test(line.plain);
  let at = from;
  while (isParagraph(lines[at]) && !isTitle(lines[at] as ReplyLine)) at++;
  const next = lines[at];
  return next && listMarker(next) === '1' && /^\D*(?:[2-9]|\d\d)/.test(next.raw) ? at : from;
}

/** The top-level items of the list that starts at or just after `from`. */
function listAt(lines: ReplyLine[], from: number): { items: string[]; end: number } {
  let end = nextFilled(lines, from);
  const first = lines[end];
  const items: string[] = [];
  if (!first || !listMarker(first)) return { items, end: from };
  const opensItem = (line?: ReplyLine) =>
    line !== undefined &&
    listMarker(line) === listMarker(first) &&
    line.indent <= first.indent + 1 &&
    line.fenced === first.fenced &&
    !BLOCK_LINE.test(line.plain) &&
    !(isHeading(line) && NOTES.test(line.plain)) &&
    // In a flat list of fields, each finding runs from one severity to the next.
    (!SEVERITY_FIELD.test(first.plain) || SEVERITY_FIELD.test(line.plain));
  while (opensItem(lines[end])) {
    const item = itemAt(lines, end, opensItem);
    end = listMarker(first) === '1' ? findListContinuation(lines, item.end) : item.end;
    items.push([item.text, ...lines.slice(item.end, end).map((line) => line.raw)].join('\n').trim());
  }
  return { items, end };
}

function readItems(items: string[]): DraftFinding[] {
  return items.flatMap((item) => {
    if (!saysNothing(item)) return [findingFromText(item)];
    const sentences = item.split(LATER_SENTENCE);
    const at = sentences.findIndex((sentence, index) => index > 0 && opensFinding(plainText(sentence.slice(0, 200))));
    return at < 0 ? [] : [findingFromText(sentences.slice(at).join(''))];
  });
}

/** The findings in the list at `from`. A checklist is not such a list, and nor are headings without numbers. */
export function listedFindings(lines: ReplyLine[], from: number, onLabelLine = ''): DraftFinding[] {
  const first = lines[nextFilled(lines, from)];
  const sections = first && isHeading(first) && !/^(?:\w+ ?)?\d/.test(first.plain);
  const items = sections || /^\[[ x]\]/i.test(first?.plain ?? '') ? [] : listAt(lines, from).items;
  if (!onLabelLine || (onLabelLine.endsWith(':') && items.length > 0)) return readItems(items);
  const text = onLabelLine.replace(/^\[(.*)\]$|^- /, '$1');
  const inline = text.length <= INLINE_LIST_LENGTH ? text.split(/(?:^| )\(?\d\) |; (?=\(?\d[.)] )/) : [text];
  return readItems([...inline, ...(lines[from]?.marker ? items : [])]);
}

/** Items anywhere that open with a severity or a number, outside sections about what is already settled. */
export function taggedFindings(lines: ReplyLine[]): DraftFinding[] {
  const tagged = (line: ReplyLine) =>
    !line.fenced && line.indent < 4 && opensFinding(line.plain) && !/^suggestion:/i.test(line.plain);
  const items: string[] = [];
  let settled = false;
  let lastTitle: ReplyLine | undefined;
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] as ReplyLine;
    if (!tagged(line)) {
      if (isTitle(line)) [settled, lastTitle] = [isSettled(line.plain), line];
      at++;
      continue;
    }
    const isField = (next: ReplyLine) =>
      startsWithField(next.text) && !(SEVERITY_FIELD.test(line.plain) && tagged(next));
    const isSibling = (next: ReplyLine) =>
      next.marker !== '' && next.marker === line.marker && next.indent <= line.indent;
    const { text, end } = itemAt(lines, at, (next) => (tagged(next) || isSibling(next)) && !isField(next));
    // A finding that is a title over a list of fields is found at its `Severity:` field.
    const title = SEVERITY_FIELD.test(line.plain) && !namesFindings(lastTitle) ? lastTitle : undefined;
    if (!settled) items.push(title ? `${title.text}\n${text}` : text);
    lastTitle = undefined;
    at = end;
  }
  // "Critical: 0" and "Blocking: none" are tallies, and a lone "P3:" is the title of a list.
  return readItems(items).filter(
    ({ title }) =>
      !NOTHING.test(title) && !(/^[\w-]+$/.test(title) && readSeverity(title)) && !/^\d+\b\W*(?:$|\(|\w+:)/.test(title),
  );
}

/** The lists under titles such as "Findings" or "Blocking issues". The title's severity is its items' default. */
export function titledFindings(lines: ReplyLine[]): DraftFinding[] {
  const sections: DraftFinding[][] = [];
  for (let at = 0; at < lines.length; at++) {
    const title = lines[at] as ReplyLine;
    if (!namesFindings(title) || isSettled(title.plain) || /^no /i.test(title.plain)) continue;
    const first = lines[nextFilled(lines, at + 1)];
    if (!first || namesFindings(first)) continue;
    if (isHeading(first) && first.marker.length <= (title.marker.length || 2)) continue;
    const { items, end } = listAt(lines, at + 1);
    const severity = readSeverity(title.plain.replace(/^(?:blockers|must[ -]fix)/i, 'blocker'));
    sections.push(readItems(items).map((finding) => ({ ...finding, severity: finding.severity ?? severity })));
    at = Math.max(at, end - 1);
  }
  return sections.flat();
}

/** The remarks under the last "Notes" title, and the index of that title. */
export function readNotes(lines: ReplyLine[]): { notes: string[]; at: number } {
  const at = lines.findLastIndex(
    (line) => !line.fenced && line.indent === 0 && !/^[-1]/.test(line.marker) && NOTES.test(line.plain),
  );
  if (at < 0) return { notes: [], at: lines.length };
  const inline = NOTES.exec(lines[at]?.plain ?? '')?.[1]?.trim() ?? '';
  const next = lines[nextFilled(lines, at + 1)];
  const paragraph = !inline && next && !next.marker && !BLOCK_LINE.test(next.plain) ? next.text : '';
  const items = next && isHeading(next) ? [] : listAt(lines, at + 1).items;
  return { notes: [inline, paragraph, ...items].filter((note) => !NOTHING.test(note.slice(0, 200))), at };
}
