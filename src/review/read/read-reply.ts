import { noReview, type RawFinding, type Reading } from '../../core/review.js';
import { normalized } from '../../core/text.js';
import { CUT_OFF, type Draft, excerpt, isSerious, NOT_REVIEWED, NOTHING_LISTED } from './draft.js';
import { findingFromText } from './finding-text.js';
import { readJson } from './json-reply.js';
import { isShortLeadIn } from './lead-in.js';
import { mergeFindings, mergeFollowUps } from './merge.js';
import { reportsFailedCall, saysNothingWasSeen, withholdsApproval } from './reservations.js';
import { readText } from './text-reply.js';
import { rejects } from './verdict-words.js';

const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const MAX_LINES = 100_000;

const REASONING_TAG = 'think|thinking|thought|reasoning|analysis|scratchpad';
const OPENING_REASONING = new RegExp(`^\\s*[<[](${REASONING_TAG})[>\\]].*?(?:[<[]/\\1[>\\]]|$)`, 'is');
const STRAY_REASONING = new RegExp(`^[<[](?:${REASONING_TAG})[>\\]]|(?<!\`)[<[]/(?:${REASONING_TAG})[>\\]]`, 'im');
const FENCE_MARK = /^ {0,3}(?:`{3,}|~{3,})\w{0,10} *$/gm;

/** The reply without colour codes, or the reasoning that some models put first. */
function extractAnswer(text: string): string {
  return normalized(text)
    .replace(/\p{Cc}(?<![\t\n])\[[\d;]*m/gu, '')
    .replace(/[\r\u2028\u2029]/g, '\n')
    .replace(OPENING_REASONING, '')
    .trim();
}

/** A prose COMMENT may list major findings, as Codex's P2 items are. The gate weighs those by its own policy. */
function asksForChanges({ stance, findings }: Draft): boolean {
  if (stance === 'comment')
    return findings.some(({ severity, needs_person }) => severity === 'blocker' || needs_person);
  return rejects(stance) || (stance !== null && findings.some(isSerious));
}

/** Whether JSON has only a short lead-in before it, and after it at most a line that repeats the verdict. */
function standsAlone(around: string[]): boolean {
  const [before = '', ...after] = around.map((text) => text.replace(FENCE_MARK, '').trim());
  return isShortLeadIn(before) && after.every((text) => /^(?:\W{0,4}verdict\W{1,6}approved?\W{0,3})?$/i.test(text));
}

/** One draft for the whole reply. It has the findings of every part, and the least favourable part's verdict. */
function combineParts(answer: string): Draft {
  const { drafts, around } = readJson(answer);
  const prose = around.join('');
  const text = readText(prose);
  const candidates = text.stance || drafts.length === 0 ? [text, ...drafts] : drafts;
  const parts = [...drafts, text];
  const findings = mergeFindings(parts.map((part) => part.findings));
  const overruled = findings.some(isSerious) ? candidates.findLast(({ stance }) => stance === 'approve') : undefined;
  const chosen =
    candidates.findLast(({ stance }) => rejects(stance)) ??
    candidates.findLast(asksForChanges) ??
    overruled ??
    candidates.findLast(({ stance, doubt }) => doubt || stance === null || stance === 'failed') ??
    candidates.findLast(({ stance }) => stance === 'comment') ??
    candidates.at(-1) ??
    text;
  const remarks = candidates.flatMap(({ summary, notes }) => [summary, ...(drafts.length > 0 ? notes : [])]);
  const doubts = [
    (saysNothingWasSeen(remarks.join('\n')) || remarks.some(reportsFailedCall)) &&
      `${NOT_REVIEWED}: ${excerpt(chosen.summary || answer)}`,
    chosen.doubt,
    chosen.stance !== null && text.doubt,
    chosen.stance !== null && STRAY_REASONING.test(prose) && 'has its verdict amid its reasoning',
    chosen.stance === 'approve' && withholdsApproval(remarks.join('\n')) && 'approves with a reservation',
    chosen.stance === 'approve' &&
      drafts.length > 0 &&
      (!standsAlone(around) || withholdsApproval(prose) || saysNothingWasSeen(prose)) &&
      'has other text beside its approving JSON',
  ];
  return {
    ...chosen,
    findings,
    earlier: mergeFollowUps(parts.flatMap(({ earlier }) => earlier)),
    requirements: parts.flatMap(({ requirements = [] }) => requirements),
    doubt: doubts.find(Boolean) || null,
  };
}

/** Why a reply that does not ask for changes cannot count as a vote either. */
function findFault(draft: Draft, answer: string): string | null {
  if (draft.stance === 'failed') return `${NOT_REVIEWED}: ${excerpt(draft.summary || answer)}`;
  if ((draft.declared ?? 0) > draft.findings.length) return `${CUT_OFF}: it lists fewer findings than it declares`;
  if (draft.doubt) return draft.doubt;
  if (draft.stance === null) return `has no clear verdict: ${excerpt(answer)}`;
  return /^\[[^\]]*\]$/.test(draft.summary) ? 'is an unfilled template' : null;
}

/** A request for changes always has a finding to answer: failing a list, its summary, or a pointer to the reply. */
function completeFindings(draft: Draft): RawFinding[] {
  const unexplained =
    rejects(draft.stance) && draft.findings.length === 0 && !draft.earlier.some(({ status }) => status === 'stands');
  const findings = unexplained ? [findingFromText(draft.summary || NOTHING_LISTED)] : draft.findings;
  // BLOCKERS means that a person must decide something. If the reply does not say what, it could be any finding.
  const allNeedPerson = draft.stance === 'blockers' && !findings.some((finding) => finding.needs_person);
  const usual = rejects(draft.stance) ? 'major' : 'minor';
  return findings.map((finding) => ({
    ...finding,
    severity: finding.severity ?? (finding.needs_person ? 'major' : usual),
    needs_person: finding.needs_person || allNeedPerson,
  }));
}

/** The draft of a reply, or why it is not read at all. */
function readDraft(text: string): { draft: Draft; answer: string } | { refusal: string } {
  if (Buffer.byteLength(text) > MAX_REPLY_BYTES) return { refusal: 'is larger than 4 MiB' };
  const answer = extractAnswer(text);
  if (answer === '') return { refusal: text.trim() ? `${CUT_OFF} before its answer` : 'is empty' };
  if (answer.split('\n', MAX_LINES + 1).length > MAX_LINES) return { refusal: 'has more than 100,000 lines' };
  return { draft: combineParts(answer), answer };
}

/**
 * Reads a reviewer's reply, as JSON or as text. It never throws. In doubt the verdict is `none`, and the reading still
 * has whatever findings could be read.
 */
export function readReply(text: string): Reading {
  return interpretReply(text, false);
}

/** The same, for a round that asked about a plan's requirements. */
export function readReplyAgainstPlan(text: string): Reading {
  return interpretReply(text, true);
}

function interpretReply(text: string, hasPlan: boolean): Reading {
  const reply = readDraft(text);
  if ('refusal' in reply) return noReview(`The reply ${reply.refusal}`);
  const { draft, answer } = reply;
  const { stance, rating, summary, earlier, notes, requirements = [] } = draft;
  // A request for changes may rest on its answers alone, which become findings when the round closes.
  const isExplained =
    hasPlan &&
    draft.findings.length === 0 &&
    stance === 'changes' &&
    requirements.some(({ status }) => status !== 'done');
  const findings = isExplained ? [] : completeFindings(draft);
  const answers = hasPlan && requirements.length > 0 ? { requirements } : {};
  const content = { rating, summary, findings, earlier, notes, ...answers };
  if (asksForChanges(draft)) return { verdict: 'changes', ...content, error: null };
  const isUnasked = !hasPlan && stance === 'approve' && requirements.length > 0;
  const fault = findFault(draft, answer) ?? (isUnasked ? 'approves, but also has the field "requirements"' : null);
  if (fault) return { verdict: 'none', ...content, error: `The reply ${fault}` };
  return { verdict: stance === 'approve' ? 'approve' : 'comment', ...content, error: null };
}

/** How many findings a reply really lists. `readReply` supplies one for a request for changes that lists none. */
export function listedCount(text: string): number {
  const reply = readDraft(text);
  return 'draft' in reply ? reply.draft.findings.length : 0;
}

/** How many findings a reply says that it has: its `ACTIONABLE COMMENTS`, or `actionable_comments` in JSON. */
export function declaredCount(text: string): number | null {
  const reply = readDraft(text);
  return 'draft' in reply ? reply.draft.declared : null;
}
