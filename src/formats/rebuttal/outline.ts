import { classifyLines } from '../../core/fences.js';
import { splitTableRow } from '../../core/markdown.js';

/** A stretch of the file that may be an entry or hold entries. */
export interface Part {
  kind: 'heading' | 'item';
  line: number;
  title: string;
  /** The lines after the title, up to the first child. */
  own: string[];
  /** The lines after the title, children included. */
  all: string[];
  children: Part[];
}

interface Line {
  text: string;
  /** In a code fence or a comment. */
  literal: boolean;
}

interface Opening {
  /** A part ends where one of the same or a lower rank opens. Headings rank by their level. */
  rank: number;
  title: string;
  rest: string[];
}

const RANK = { labelled: 7, quote: 8, numbered: 9, bullet: 10, row: 11 };
const ID = String.raw`F\d+(?:@\w+)?`;
const IDS = `${ID}(?:(?:, ?| ?[&/+] ?|,? and )${ID}){0,200}`;
const LEADING_IDS = new RegExp(String.raw`^[*\[]{0,2}(${IDS})\b[*\]]{0,2}[\s:.)—–-]*`, 'i');
const ANSWER = String.raw`(?:addressed|fixed|rebutted|rejected|disputed|declined|won.?t fix|deferred|n/a|not.applicable)\b`;
/** A label with its answer opens an entry even when indented, or it would pass for more of the answer above. */
const INDENTED_ENTRY = new RegExp(
  String.raw`^\s{1,3}(?:[-*+•] +)?\*{0,2}${IDS}[*:.\s—–-]{1,8}${ANSWER}\*{0,2}(?:[:.]| [—–-])`,
  'i',
);
const LABELLED = new RegExp(
  String.raw`^(?:\*\*(?:[a-z]{0,2}\d+[.):]? |\(?[a-z]\) )|(?:\*\*)?(?:(?:issue|concern|finding|point)(?: #?\d+)?(?:\*\*)?(?::|\.\s| [—–(-]|$)|${IDS}(?:\*\*|[:.]| [—–(-]| ${ANSWER})))`,
  'i',
);
const BARE_LABEL = /^(?:issue|concern|finding|point)(?: #?\d+)?:?$/i;
const ANSWER_COLUMN = /status|disposition|answer|response|reply|action|resolution|decision|outcome/i;
const REASON_COLUMN = /reason|rationale|why|note|detail|change|fix|evidence|how|comment/i;

/**
 * The file as a tree of headings, labelled paragraphs, quotes, list items and table rows. It goes by line, because
 * authors put entries where Markdown sees none: on consecutive lines, or straight under a quote.
 */
export function readOutline(source: string[]): { root: Part; unclosed: number | null } {
  const root: Part = { kind: 'heading', line: 1, title: '', own: [], all: [], children: [] };
  const open = [{ rank: 0, part: root }];
  const { kinds, unclosed } = classifyLines(source);
  const lines = readLines(source, kinds);
  let columns: string[] | null = null;
  for (const [index, { text: line, literal }] of lines.entries()) {
    const isRow = !literal && line.startsWith('|');
    const isHeader = isRow && (columns === null || !/[^\s|:-]/.test(line));
    columns = isRow ? (columns ?? splitTableRow(line)) : null;
    const around = { previous: lines[index - 1]?.text ?? '', next: lines[index + 1]?.text ?? '' };
    const opening =
      literal || isHeader ? null : columns ? readRow(columns, line) : readOpening(line, around, open.at(-1)?.rank ?? 0);
    while (opening && (open.at(-1)?.rank ?? 0) >= opening.rank) open.pop();
    const parent = open.at(-1)?.part ?? root;
    for (const { part } of open) part.all.push(line);
    if (opening) {
      const { rank, title, rest } = opening;
      const kind = rank < RANK.labelled ? 'heading' : 'item';
      const part: Part = { kind, line: index + 1, title, own: [...rest], all: [...rest], children: [] };
      parent.children.push(part);
      open.push({ rank, part });
    } else if (parent.children.length === 0 && !isHeader) parent.own.push(line);
  }
  return { root, unclosed };
}

/** Comments are blanked and fenced code is marked, so that neither can open an entry. */
function readLines(source: string[], kinds: string[]): Line[] {
  const lines = source.map((line, at) => ({
    text: (kinds[at] === 'comment' ? line.replace(/^.*?(?:-->|$)/s, '') : line).trimEnd(),
    literal: kinds[at] !== 'text',
  }));
  // A list item's bold title may wrap. Its second line is left empty, to keep the line numbers.
  for (const [index, line] of lines.entries()) {
    const next = lines[index + 1];
    if (line.literal || !/^(?:\d+[.)]|-) \*\*[^*]+$/.test(line.text) || !next?.text.includes('**')) continue;
    line.text += ` ${next.text.trim()}`;
    next.text = '';
  }
  return lines;
}

function readOpening(
  text: string,
  { previous, next }: { previous: string; next: string },
  rank: number,
): Opening | null {
  const line = INDENTED_ENTRY.test(text) ? text.trimStart() : text;
  const heading = /^ {0,3}(#{1,6})(?:\s|(?=F\d+$))/.exec(line);
  if (heading?.[1]) return { rank: heading[1].length, title: line.slice(heading[0].length).trim(), rest: [] };
  if (LABELLED.test(line)) return { rank: RANK.labelled, ...splitTitle(line, next) };
  if (line.startsWith('>')) {
    const quotesAnew = !previous.startsWith('>') && (rank < RANK.labelled || rank === RANK.quote);
    return quotesAnew ? { rank: RANK.quote, title: '', rest: [line] } : null;
  }
  const marker = /^ ?(?:(\d{1,4})[.)]|[-*+•]) +(?:\[[ x]\] )?/.exec(line);
  if (!marker) return null;
  const { title, rest } = splitTitle(line.slice(marker[0].length), next);
  return marker[1]
    ? { rank: RANK.numbered, title: `${marker[1]}. ${title}`, rest }
    : { rank: RANK.bullet, title, rest };
}

/** Where an item's first line stops naming the finding and starts to answer it. */
function splitTitle(line: string, next: string): Omit<Opening, 'rank'> {
  const ids = LEADING_IDS.exec(line);
  const bold = /^\*\*(.{1,400}?)\*\*(?: \*?\([^()]{1,80}\)\*?)?/.exec(line);
  const head = bold && !BARE_LABEL.test(bold[1] ?? '') ? bold[0] : null;
  if (ids && ids[0].length >= (head?.length ?? 0)) return { title: ids[1] ?? '', rest: [line.slice(ids[0].length)] };
  // With the answer on the next line, a dash in this one is still the reviewer speaking.
  if (bold && !head && /^\s{0,8}(?:- )?\*\*/.test(next) && !/^\W{0,8}(?:issue|concern|finding|point)/i.test(next)) {
    return { title: line, rest: [] };
  }
  const label = head ?? bold?.[0] ?? /^\w+(?: #?\d+)?[:.]/.exec(LABELLED.test(line) ? line : '')?.[0] ?? '';
  const gap = head ? 0 : line.slice(label.length + 2).search(/ (?:[—–]|--?|->|→) |[.:?] /);
  const end = gap < 0 ? line.length : label.length + (head ? 0 : gap + 2);
  return { title: line.slice(0, end), rest: [line.slice(end).replace(/^[\s:.?—–→-]+(?:> )?/, '')] };
}

function readRow(columns: string[], line: string): Opening {
  const cells = splitTableRow(line);
  const named = [ANSWER_COLUMN, REASON_COLUMN].flatMap((name) =>
    [...columns.keys()].filter((index) => index > 0 && name.test(columns[index] ?? '')),
  );
  const answering = new Set(named.length > 0 ? named : [cells.length - 1]);
  const naming = cells.filter((_, index) => !answering.has(index));
  const answer = [...answering].map((index) => cells[index]).filter(Boolean);
  return { rank: RANK.row, title: naming.join(' — '), rest: [answer.join(': ')] };
}
