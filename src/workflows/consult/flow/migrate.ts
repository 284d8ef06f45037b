import { normalized } from '../../../core/text.js';
import { readTarget } from './policy.js';
import { NOTE_TITLES } from './render-record.js';
import { makeSectionReader, titleKey } from './sections.js';
import { applySettings, type Consultation, type PlanFinding, type ScoredReview } from './state.js';

/*
 * Reads a `consultation.md` that an agent wrote by following the Consultant process, or that another version of Gainsay
 * wrote. Its text is kept whole, so only the fields that steer the review loop are parsed.
 */

const NOTHING =
  /^[\p{P}\s]*(?:$|(?:none|no|n\/a|null|0|not[ -]yet[ -]\w+|not \w+)(?: yet| recorded)?[\p{P}\s]*(?:$|[(—–]))/iu;
const BULLET = /^\s*(?:[-*+•]|\d+[.)])\s+/;

/** `state`, with all that the record says of it. `plan` is the text of the `plan.md` beside the record. */
export function readEarlierRecord(state: Consultation, record: string, plan: string | null): Consultation {
  const earlier = normalized(record);
  const text = earlier.replaceAll('\r', '\n').replace(/\p{Cc}\[[\d;]*m/gu, '');
  const titled = makeSectionReader(text);
  const body = (title: string): string =>
    titled(title)
      .map((section) => section.body)
      .join('\n\n');
  const field = readFields(text);
  const next: Consultation = { ...structuredClone(state), earlier, plan, nextQuestion: readNextNumber(text, field) };

  next.notes.brief = body('Brief');
  for (const [key, title] of Object.entries(NOTE_TITLES))
    next.notes[key as keyof typeof NOTE_TITLES] = readListItems(body(title));
  if (readListItems(body('Decisions')).length > 0) {
    const title = 'Decisions from earlier sittings';
    next.answers = [
      { kind: 'decision', number: null, title, options: [], sample: null, words: body('Decisions'), option: null },
    ];
    next.planned = plan === null ? 0 : 1;
  }
  readLoopFields(next, field);
  return next;
}

type FieldReader = (label: RegExp) => string;

function readLoopFields(state: Consultation, field: FieldReader): void {
  const policy = `${field(/^stop policy/)} ${field(/^(?:score )?target$/)}`;
  const target = /zero[ -]comments/i.test(policy)
    ? 'zero-comments'
    : /-?\d[\d.]*(?<!\.)(?: ?\/ ?\d+)?/.exec(policy)?.[0];
  const maximum = /-?\d[\d.]*(?<!\.)/.exec(
    field(/^max(?:imum)? (?:automatic )?reviews|^(?:automatic )?review limit/),
  )?.[0];
  if (target) applySettings(state, [{ kind: 'target', given: target }]);
  if (maximum) applySettings(state, [{ kind: 'maximum', given: maximum }]);
  state.retargeted = false;
  state.completed = Number(/^\d{1,6}/.exec(field(/^reviews completed?$|^completed reviews$/))?.[0] ?? 0);

  const readFindings = (label: RegExp, needsPerson: boolean): Omit<PlanFinding, 'id'>[] =>
    readListItems(field(label))
      .filter((item) => !/^\d+$/.test(item))
      .map((title) => ({ title, detail: findDetail(state.earlier ?? '', title), needsPerson }));
  const open = [
    ...readFindings(/^unresolved (?:actionable )?comments/, false),
    ...readFindings(/^pending (?:human )?decision/, true),
  ];
  state.unresolved = state.plan === null ? [] : open.map((finding, index) => ({ id: `E${index + 1}`, ...finding }));
  if (state.unresolved.length > 0) state.stage = 'screen';

  const latest = `${field(/^latest rating/)} ${field(/^latest verdict/)}`;
  const rating = readTarget(/^\d(?![\d.]\d)/.exec(latest)?.[0] ?? '');
  const verdict = /APPROVED|REVISE|BLOCKERS/.exec(latest.toUpperCase())?.[0] as ScoredReview['verdict'] | undefined;
  if (typeof rating !== 'number' || !verdict) return;
  const count = verdict === 'APPROVED' ? 0 : Math.max(open.length, 1);
  state.reviews = [
    { iteration: state.completed, rating, verdict, count, findings: state.unresolved, notes: [], provenance: null },
  ];
}

/** Gainsay lists an open finding as `F3: Title`. Its full words are under that label in the review that raised it. */
function findDetail(record: string, listed: string): string {
  const label = /^F\d+(?=: )/.exec(listed)?.[0];
  const entries = label ? [...record.matchAll(new RegExp(`^- \\*\\*${label}\\*\\*.*\\n {2}(.+)`, 'gm'))] : [];
  return entries.at(-1)?.[1] ?? '';
}

function readNextNumber(text: string, field: FieldReader): number {
  const stated = /^(?:q(?:uestion)? ?|#)?(\d{1,6})\b/i.exec(field(/^next question(?: number)?$/))?.[1];
  const inProse = /\bnext question(?: number)?(?: is|:)? (\d{1,6})\b/i.exec(text)?.[1];
  const asked = [...text.matchAll(/\b(?:Question |Q)(\d{1,3})\b/gi)].map(([, number]) => Number(number));
  const upcoming = /\b(?:Question |Q)(\d{1,3})\b/i.exec(field(/^next step$/))?.[1];
  const latest = asked.reduce((highest, number) => Math.max(highest, number), 0);
  return Number(stated ?? inProse ?? 0) || (Number(upcoming) === latest ? latest : latest + 1);
}

function readListItems(text: string): string[] {
  const items = text.split(/\n(?=\s{0,8}(?:[-*+•]|\d+[.)])\s)|\n\n/).map((item) => item.replace(BULLET, '').trim());
  return items.filter((item) => !NOTHING.test(item.slice(0, 200)));
}

/** Values by label, from `Label: value` lines, table rows or headings, each with what is nested under it. */
function readFields(text: string): FieldReader {
  const lines = text
    .replace(/\*\*|`/g, '')
    .split('\n')
    .filter((line) => line.trim() !== '');
  return (label) => {
    const parts = lines.map((line) => /^([^:|]{1,80})(?:[:|](.*))?$/.exec(line.replace(/^\s*\|/, '')));
    const at = parts.findIndex((part, index) => {
      return part && (part[2] !== undefined || lines[index]?.startsWith('#')) && label.test(titleKey(part[1] ?? ''));
    });
    const line = lines[at];
    if (line === undefined) return '';
    const value = (parts[at]?.[2] ?? '').replace(/\|\s*$/, '').trim();
    const belongs = (other: string): boolean =>
      line.startsWith('#')
        ? !other.startsWith('#')
        : other.search(/\S/) > line.search(/\S/) || (!BULLET.test(line) && BULLET.test(other));
    const rest = lines.slice(at + 1);
    const end = rest.findIndex((other) => !belongs(other));
    return [value, ...rest.slice(0, end < 0 ? undefined : end)].join('\n').trim();
  };
}
