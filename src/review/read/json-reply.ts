import { jsonrepair } from 'jsonrepair';
import { tryOr } from '../../core/errors.js';
import { type FollowUp, followUpSchema } from '../../core/review.js';
import { CUT_OFF, type Draft, type DraftFinding, findRatingDoubt, isSerious, readRating } from './draft.js';
import { findingFromText } from './finding-text.js';
import { collectEntries, FINDINGS_KEY, readEntry } from './json-findings.js';
import { objectSpans, type Span } from './json-spans.js';
import { allContainers, asList, type Fields, firstText, isTrue, lowerCaseFields } from './json-values.js';
import { readRequirementAnswers } from './requirement-answers.js';
import { saysNothingWasSeen, withholdsApproval } from './reservations.js';
import { isTemplate, readPhrase, rejects, type Stance, strictest } from './verdict-words.js';

const VERDICT_KEYS = 'verdict|overall_correctness|approved|ready_(?:for|to)_(?:pr|merge)';
const VERDICT_KEY = new RegExp(`^(?:${VERDICT_KEYS})$`, 'i');
const NAMES_REVIEW_FIELD = new RegExp(`\\b(?:${VERDICT_KEYS}|findings|severity)["']?\\s*:`, 'i');
const NAMES_VERDICT = new RegExp(`\\b(?:${VERDICT_KEYS})["']?\\s*:`, 'i');
const KNOWN_KEY = /^(?:summary|overall_explanation|rating|earlier|notes)$/;
/** Repair takes more than linear time, so only this many characters of a reply are repaired. */
const REPAIRABLE_LENGTH = 64 * 1024;
const MAX_ENTRIES = 10_000;
const TOO_MANY = 'has more than 10,000 findings or reviews';
/** A longer text in a field that was not asked for is a transcript or a log, not a remark. */
const REMARK_LENGTH = 300;

function readStance(value: unknown): Stance | null {
  if (typeof value === 'boolean') return value ? 'approve' : 'changes';
  const stance = readPhrase(firstText(value))?.stance ?? null;
  // Reviewers are told to give the JSON verdict "comment" only if they cannot judge.
  return stance === 'comment' ? 'failed' : stance;
}

function listVerdicts(fields: object): unknown[] {
  return Object.entries(fields).flatMap(([key, value]) => (VERDICT_KEY.test(key) ? [value] : []));
}

/** A status that is not understood leaves the finding standing. */
function readFollowUp(value: unknown): FollowUp {
  const { id, status, why } = lowerCaseFields(value);
  const known = followUpSchema.shape.status.safeParse(firstText(status).trim().toLowerCase());
  return { id: firstText(id).trim(), status: known.data ?? 'stands', why: firstText(why) };
}

function unreadable(doubt: string): Draft {
  return { stance: null, rating: null, summary: '', findings: [], earlier: [], notes: [], declared: null, doubt };
}

/** Whether a field that was not asked for may hold an objection: a list of remarks, a rejection, a condition or a call for a person. */
function mayObject([key, value]: [string, unknown], depth = 0): boolean {
  if (KNOWN_KEY.test(key) || VERDICT_KEY.test(key)) return false;
  if (key === 'requirements' && readRequirementAnswers(value).length > 0) return false;
  if (FINDINGS_KEY.test(key)) return value === true || (typeof value === 'number' && value > 0);
  if (Array.isArray(value)) return value.some((item) => typeof item !== 'string' || /\s/.test(item));
  if (key === 'needs_person' || key === 'blocking') return isTrue(value);
  if (typeof value === 'object')
    return depth === 0 && Object.entries(lowerCaseFields(value)).some((inner) => mayObject(inner, 1));
  if (typeof value !== 'string' || value.length > REMARK_LENGTH) return false;
  const phrase = readPhrase(value);
  return (phrase?.alone === true && rejects(phrase.stance)) || withholdsApproval(value) || saysNothingWasSeen(value);
}

/** Why an approving object does not agree with itself, if it does not. */
function findApprovalDoubt(value: unknown, fields: Fields, findings: DraftFinding[]): string | null {
  const ratingDoubt = findRatingDoubt(firstText(fields.rating, Number(fields.score) >= 1 ? fields.score : null));
  if (ratingDoubt) return ratingDoubt;
  if (!/\d|^$/.test(firstText(fields.rating)) || typeof (fields.rating ?? '') === 'object') {
    return 'has a rating that cannot be read';
  }
  if (allContainers(value).filter((inner) => listVerdicts(inner).length > 0).length > 1) {
    return 'has more than one verdict';
  }
  if (findings.some(({ severity }) => severity === null)) return 'approves with a finding of unknown severity';
  const followUps = asList(fields.earlier).map(readFollowUp);
  if (followUps.some(({ id }) => id === '')) return 'speaks of an earlier finding without its label';
  if (asList(fields.notes).some((note) => typeof note === 'object')) return 'has a note that cannot be read';
  const [key] = Object.entries(fields).find((entry) => mayObject(entry)) ?? [];
  return key === undefined ? null : `approves, but also has the field ${JSON.stringify(key.slice(0, 40))}`;
}

/** Null for an object that is not a review: it has neither a verdict nor a finding, or it is a template. */
function readObject(value: unknown, damage: string | null): Draft | null {
  const top = lowerCaseFields(value);
  const holder = [top, ...Object.values(top).map(lowerCaseFields)].find((fields) => listVerdicts(fields).length > 0);
  const fields = { ...top, ...holder };
  const summary = firstText(fields.summary, fields.overall_explanation).trim();
  if (isTemplate(firstText(fields.verdict)) || /^(?:…|\.\.\.)$/.test(summary)) return null;
  // An object without a verdict may itself be a finding.
  const entries = collectEntries(holder ? value : { value });
  if (entries.length > MAX_ENTRIES) return unreadable(TOO_MANY);
  const notes = asList(fields.notes)
    .map((note) => firstText(note).trim())
    .filter(Boolean);
  const listed = [...entries.map(readEntry), ...notes.slice(0, MAX_ENTRIES).map(findingFromText).filter(isSerious)];
  const findings = listed.filter(({ title }) => title !== '' && !/^none\.?$/i.test(title));
  if (!holder && findings.length === 0) return null;

  const stances = listVerdicts(holder ?? {}).map(readStance);
  const stated = stances.includes(null) ? null : strictest(stances);
  const stance = (fields.error || fields.is_error) && !rejects(stated) ? 'failed' : stated;
  const count = firstText(fields.actionable_comments);
  const incomplete =
    damage ?? (listed.some(({ title }) => title === '') ? 'lists a finding that cannot be read' : null);
  return {
    stance,
    rating: readRating(firstText(fields.rating)),
    summary,
    // Until the reviewer restates it, a finding of unknown severity in an approval is a question.
    findings: findings.map((one) => (stance === 'approve' ? { ...one, severity: one.severity ?? 'question' } : one)),
    earlier: asList(fields.earlier)
      .map(readFollowUp)
      .filter(({ id }) => id !== ''),
    notes,
    requirements: readRequirementAnswers(fields.requirements),
    declared: /^\d{1,6}$/.test(count) ? Number(count) : null,
    doubt: incomplete ?? (stance === 'approve' ? findApprovalDoubt(value, fields, findings) : null),
  };
}

/** Parsing keeps only the last of two equal keys, which could hide a rejection, a rating or a finding. */
function repeatsKey(value: unknown, span: Span): boolean {
  const kept = allContainers(value).reduce((sum, inner) => sum + Object.keys(lowerCaseFields(inner)).length, 0);
  return kept < span.keys;
}

function readDamaged(source: string, closed: boolean, mayRepair: boolean): Draft {
  const value = mayRepair ? tryOr(() => JSON.parse(jsonrepair(source)), undefined) : undefined;
  const doubt = closed ? 'is not valid JSON' : CUT_OFF;
  const draft = readObject(value, doubt);
  // A request for changes that broke off before its first finding gives nothing to act on.
  return draft && (closed || draft.findings.length > 0) ? draft : unreadable(doubt);
}

/** Whether the object is in the middle of a sentence, as when a reviewer quotes it. */
function isInSentence(reply: string, { start, end }: Span): boolean {
  return (
    /[\p{L},] ?`?$/u.test(reply.slice(Math.max(start - 3, 0), start)) && /^[` ]*[^\s`]/.test(reply.slice(end, end + 9))
  );
}

/** The reviews that a reply holds as JSON, in order, and the text before, between and after them. */
export function readJson(reply: string): { drafts: Draft[]; around: string[] } {
  const spans = objectSpans(reply).filter(
    ({ start, end, closed }) => NAMES_REVIEW_FIELD.test(reply.slice(start, end)) || (start === 0 && !closed),
  );
  if (spans.length > MAX_ENTRIES) return { drafts: [unreadable(TOO_MANY)], around: [] };
  const drafts: Draft[] = [];
  const around: string[] = [];
  let repaired = 0;
  let from = 0;
  for (const span of spans) {
    const source = reply.slice(span.start, span.end);
    const value: unknown = tryOr(() => JSON.parse(source), undefined);
    const inSentence = isInSentence(reply, span);
    if (value === undefined) {
      if (inSentence || (span.start > 0 && !NAMES_VERDICT.test(source))) continue;
      repaired += source.length;
    }
    const draft =
      value === undefined
        ? readDamaged(source, span.closed, repaired <= REPAIRABLE_LENGTH)
        : readObject(value, repeatsKey(value, span) ? 'gives a field twice' : null);
    if (!draft || (inSentence && draft.findings.length === 0)) continue;
    drafts.push(draft);
    around.push(reply.slice(from, span.start));
    from = span.end;
  }
  return { drafts, around: [...around, reply.slice(from)] };
}
