import { SEVERITY_WORDS, type Severity } from '../../core/review.js';
import { shortened } from '../../core/text.js';
import type { DraftFinding } from './draft.js';
import { plainText } from './lines.js';

const SEVERITY = SEVERITY_WORDS.map(([, words]) => words).join('|');
const SEVERITY_BY_WORD = new Map(
  SEVERITY_WORDS.flatMap(([severity, words]) => words.split('|').map((word) => [word, severity])),
);

/** `[P1] …`, `(minor) …`, `Blocker: …`, `HIGH — …`; not the first word of "Critical section is too long". */
const TAG = new RegExp(
  `^(?:[[(](${SEVERITY})[\\])]:?|(${SEVERITY})(?: (?:issue|finding|bug|suggestion|severity)(?: \\d+)?)?(?: ?\\([^()]{0,40}\\))?(?::| ?[—–]| -))\\s*(?:[—–-] )?`,
  'i',
);
const TRAILING_TAG = new RegExp(`[[(](?:severity: )?(${SEVERITY})[\\])]`, 'i');

/** `Issue 2:`, `Finding #1 —`. */
export const NUMBERED = /^(?:finding|issue|comment) #?\d+(?: \([^()]{0,40}\))?(?:[:.]| [—–-])\s*/i;

const FIELDS = {
  severity: 'severity|priority',
  place: 'location|file|where',
  quote: 'quote',
  why: 'why|problem|description|claim|impact|(?:concrete )?failure(?: scenario)?',
  evidence: 'evidence',
  fix: '(?:(?:suggested|minimal|required|proposed) )?(?:fix|correction)|suggestion|recommendation',
  decision: 'decision(?: needed| required)?|(?:needed|required|client) decision|needs decision',
};
type Field = keyof typeof FIELDS;
const LABEL = new RegExp(
  `(?:^(?:[-*] )?|(?<=[.!?"”\`)*] )|(?<=[—–] ))\\*{0,2}(?:${Object.entries(FIELDS)
    .map(([field, words]) => `(?<${field}>${words})`)
    .join('|')})\\*{0,2}:\\*{0,2}(?=\\s|$)`,
  'gim',
);

const PLACE = /(?<![^\s`'"([*])((?:[\p{L}\p{N}_@.~/-]{1,300})\.[a-z]\w{0,9})(?::|#L|`?,? \(?lines? )(\d{1,7})/iu;
const FILE = /^[`*]*([\p{L}\p{N}_@.~/-]{1,300}\.[a-z]\w{0,9})(?![\w/])/iu;
const QUOTATION = '"([^"\\n]{4,500})"|“([^“”\\n]{4,500})”';
const EVIDENCE = new RegExp(`${QUOTATION}|^\`([^\`\\n]{4,500})\`\\.?$`);
const SAYS = new RegExp(`\\b(?:says|states|reads):? (?:${QUOTATION})`);

export function readSeverity(word: string): Severity | null {
  return SEVERITY_BY_WORD.get(/^[\w-]*/.exec(plainText(word).toLowerCase())?.[0] ?? '') ?? null;
}

/** Whether a line opens a finding wherever it stands. */
export function opensFinding(plain: string): boolean {
  return TAG.test(plain) || NUMBERED.test(plain) || /^(?:severity|issue): \S|[—–] severity: \S/i.test(plain);
}

export function startsWithField(text: string): boolean {
  return text.slice(0, 40).search(LABEL) === 0;
}

/** The text before the first label, and what follows each label. */
function splitFields(text: string): Partial<Record<Field | 'lead', string>> {
  const fields: Partial<Record<Field | 'lead', string>> = {};
  let name: Field | 'lead' = 'lead';
  let start = 0;
  for (const match of text.matchAll(LABEL)) {
    const next = (Object.keys(FIELDS) as Field[]).find((field) => match.groups?.[field]);
    if (!next || next === name || next in fields) continue;
    fields[name] = text.slice(start, match.index).trim();
    name = next;
    start = match.index + match[0].length;
  }
  fields[name] = text.slice(start).trim();
  return fields;
}

function firstGroup(match: RegExpExecArray | null): string | null {
  return match?.slice(1).find((group) => group !== undefined) ?? null;
}

/** The severity with which a finding's first line is tagged. */
export function taggedSeverity(text: string): Severity | null {
  const opening = plainText(text.slice(0, 300).split('\n', 1)[0] ?? '');
  return readSeverity(firstGroup(TAG.exec(opening.replace(NUMBERED, '')) ?? TRAILING_TAG.exec(opening)) ?? '');
}

/** Words without the number, severity tag and locations that lead them. */
function withoutLabels(words: string): string {
  return words
    .replaceAll('**', '')
    .trim()
    .replace(NUMBERED, '')
    .replace(/^(?:\d+\.|issue:) /i, '')
    .replace(TAG, '')
    .replace(/^(?:`?[^\s`:]+:\d[\d,-]*`?[,;]? ?)+(?:[:—–-] |$)/, '')
    .replace(TAG, '');
}

/** A bold opening, or else the first sentence. */
export function extractTitle(text: string): string {
  const line = text.slice(0, 800).split('\n').find(withoutLabels) ?? text.slice(0, 160);
  const bold = withoutLabels(/^\*\*.+?(?:\*\*(?=:|$)|[.:]\*\*)/.exec(line)?.[0] ?? '');
  const [sentence = ''] = withoutLabels(line).split(/(?<=[^.\s]{2}[.?!])(?<!vs\.) (?=[A-Z`])/, 1);
  const title = bold.includes(' ') ? bold : sentence || line;
  return shortened(title.replace(/ [—–-] \S+:\d[\d-]*$/, '').replace(/[.:]$/, ''), 160);
}

/** Reads one item of a list. A location or a quote is taken only where it is clearly given as one. */
export function findingFromText(text: string): DraftFinding {
  const fields = splitFields(text);
  const why = [fields.lead, fields.why, fields.evidence].filter(Boolean).join('\n');
  const [, path, line] = PLACE.exec(fields.place ?? '') ?? FILE.exec(fields.place ?? '') ?? PLACE.exec(why) ?? [];
  return {
    title: extractTitle(why.trim() || fields.decision || fields.fix || text),
    severity: readSeverity(fields.severity ?? '') ?? taggedSeverity(text),
    path: path ?? null,
    line: Number(line) || null,
    quote:
      fields.quote?.replace(/^["“`>] ?|["”`]\.?$/g, '') ||
      firstGroup(EVIDENCE.exec(fields.evidence ?? '') ?? SAYS.exec(why)),
    why: why || text,
    fix: [fields.fix, fields.decision].filter(Boolean).join('\n'),
    needs_person: fields.decision !== undefined && !/^\W*(?:none|no|n\/a)\b/i.test(fields.decision),
    repeats: null,
  };
}
