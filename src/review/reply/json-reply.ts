import { jsonrepair } from 'jsonrepair';
import { type FollowUp, followUpSchema } from '../../core/review.js';
import { CUT_OFF, type Draft, type DraftFinding, ratingOf } from './draft.js';
import { findingFromText, severityOf, taggedSeverity, titleOf } from './finding-text.js';
import { objectSpans, type Span } from './json-spans.js';
import { isTemplate, readPhrase, type Stance, strictest } from './verdict-words.js';

type Fields = Record<string, unknown>;

const VERDICT_KEYS = 'verdict|overall_correctness|approved|ready_(?:for|to)_(?:pr|merge)';
const VERDICT_KEY = new RegExp(`^(?:${VERDICT_KEYS})$`);
const NAMES_VERDICT = new RegExp(`\\b(?:${VERDICT_KEYS})["']?\\s*:`, 'i');
/** Repair takes more than linear time, so only the last damaged object is tried, and only up to this length. */
const REPAIRABLE_LENGTH = 64 * 1024;
const MAX_ENTRIES = 10_000;
const TOO_MANY = 'has more than 10,000 findings or reviews';

/** An object's fields under lower-case names. Anything else has none. */
function fieldsOf(value: unknown): Fields {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return {};
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key.toLowerCase(), field]));
}

function textOf(...values: unknown[]): string {
  return String(values.find((value) => (typeof value === 'string' && value.trim()) || typeof value === 'number') ?? '');
}

function listOf(value: unknown): unknown[] {
  if (value === null || value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}

function stanceOf(value: unknown): Stance | null {
  if (typeof value === 'boolean') return value ? 'approve' : 'changes';
  return readPhrase(textOf(value))?.stance ?? null;
}

function findingOf(value: unknown): DraftFinding {
  if (typeof value === 'string') return findingFromText(value.trim());
  const fields = fieldsOf(value);
  const why = textOf(fields.why, fields.description, fields.message, fields.body, fields.problem, fields.issue).trim();
  const [, path, lineInPath] = /^(.*?)(?::(\d+)(?:-\d+)?)?$/s.exec(textOf(fields.path, fields.file).trim()) ?? [];
  const line = Number.parseInt(textOf(fields.line, fields.lines, fields.line_start, lineInPath), 10);
  const fix = textOf(fields.fix, fields.suggestion, fields.recommendation).trim();
  const priority = textOf(fields.priority).replace(/^p/i, '');
  const title = textOf(fields.title).trim() || titleOf(why || fix);
  return {
    title,
    severity: severityOf(textOf(fields.severity)) ?? severityOf(`p${priority}`) ?? taggedSeverity(title),
    path: path || null,
    line: line > 0 && Number.isSafeInteger(line) ? line : null,
    quote: textOf(fields.quote) || null,
    why,
    fix,
    needs_person: fields.needs_person === true || /^(?:true|yes|1)$/i.test(textOf(fields.needs_person)),
    repeats: textOf(fields.repeats).trim() || null,
  };
}

/** A status that is not understood leaves the finding standing. */
function followUpOf(value: unknown): FollowUp {
  const { id, status, why } = fieldsOf(value);
  const known = followUpSchema.shape.status.safeParse(textOf(status).trim().toLowerCase());
  return { id: textOf(id).trim(), status: known.data ?? 'stands', why: textOf(why) };
}

function unreadable(doubt: string): Draft {
  return { stance: null, rating: null, summary: '', findings: [], earlier: [], notes: [], declared: null, doubt };
}

/** Null for an object that is not a review: it has no verdict, at the top or one level down, or it is a template. */
function draftOf(value: unknown, doubt: string | null): Draft | null {
  const top = fieldsOf(value);
  const verdictsIn = (fields: Fields) =>
    Object.keys(fields).flatMap((key) => (VERDICT_KEY.test(key) ? [fields[key]] : []));
  const holder = [top, ...Object.values(top).map(fieldsOf)].find((fields) => verdictsIn(fields).length > 0);
  if (!holder) return null;
  const fields = { ...top, ...holder };
  const summary = textOf(fields.summary, fields.overall_explanation).trim();
  if (isTemplate(textOf(fields.verdict)) || /^(?:…|\.\.\.)$/.test(summary)) return null;
  const entries = listOf(fields.findings).concat(listOf(fields.issues), listOf(fields.key_issues));
  if (entries.length > MAX_ENTRIES) return unreadable(TOO_MANY);
  const listed = entries.map(findingOf);
  const findings = listed.filter((finding) => finding.title !== '' && !/^none\.?$/i.test(finding.title));
  const stances = verdictsIn(holder).map(stanceOf);
  const count = textOf(fields.actionable_comments);
  return {
    stance: fields.error || fields.is_error ? 'failed' : stances.includes(null) ? null : strictest(stances),
    rating: ratingOf(textOf(fields.rating)),
    summary,
    findings,
    earlier: listOf(fields.earlier)
      .map(followUpOf)
      .filter(({ id }) => id !== ''),
    notes: listOf(fields.notes)
      .map((note) => textOf(note).trim())
      .filter(Boolean),
    declared: /^\d{1,6}$/.test(count) ? Number(count) : null,
    doubt: doubt ?? (listed.some(({ title }) => title === '') ? 'lists a finding that cannot be read' : null),
  };
}

function parsed(json: () => string): unknown {
  try {
    return JSON.parse(json());
  } catch {
    return undefined;
  }
}

/** `JSON.parse` keeps the last of two equal keys, which could hide a rejection or its findings. */
function repeatsKey(source: string): boolean {
  return [/"verdict"\s*:/g, /"findings"\s*:/g].some((key) => (source.match(key)?.length ?? 0) > 1);
}

function repaired(source: string, closed: boolean): Draft {
  const value = source.length <= REPAIRABLE_LENGTH ? parsed(() => jsonrepair(source)) : undefined;
  const doubt = closed ? 'is not valid JSON' : CUT_OFF;
  const draft = draftOf(value, doubt);
  // A request for changes that broke off before its first finding gives nothing to act on.
  return draft && (closed || draft.findings.length > 0) ? draft : unreadable(doubt);
}

/** An object in the middle of a sentence is being quoted. */
function inSentence(reply: string, { start, end }: Span): boolean {
  return (
    /[\p{L},] ?`?$/u.test(reply.slice(Math.max(start - 3, 0), start)) && /^[` ]*[^\s`]/.test(reply.slice(end, end + 9))
  );
}

/** So, perhaps, is an approval with nothing but a verdict in it and more words after it. */
function isSpecimen(draft: Draft, source: string, after: string): boolean {
  return draft.stance === 'approve' && !/"(?:summary|findings)"\s*:/i.test(source) && /\p{L}/u.test(after);
}

/** The reviews that a reply holds as JSON, in order, and the text around them. */
export function readJson(reply: string): { drafts: Draft[]; prose: string } {
  const spans = objectSpans(reply).filter(
    ({ start, end, closed }) => NAMES_VERDICT.test(reply.slice(start, end)) || (start === 0 && !closed),
  );
  if (spans.length > MAX_ENTRIES) return { drafts: [unreadable(TOO_MANY)], prose: '' };
  const drafts: Draft[] = [];
  const prose: string[] = [];
  let damaged: Span | undefined;
  let from = 0;
  for (const span of spans) {
    const source = reply.slice(span.start, span.end);
    if (inSentence(reply, span)) continue;
    const value = parsed(() => source);
    if (value === undefined) damaged = span;
    const draft = draftOf(value, repeatsKey(source) ? 'gives its verdict or its findings twice' : null);
    if (draft && !isSpecimen(draft, source, reply.slice(span.end, span.end + 200))) drafts.push(draft);
    prose.push(reply.slice(from, span.start));
    from = span.end;
  }
  if (damaged) drafts.push(repaired(reply.slice(damaged.start, damaged.end), damaged.closed));
  return { drafts, prose: prose.join('') + reply.slice(from) };
}
