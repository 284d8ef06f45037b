import { noReview, type RawFinding, type Reading } from '../../core/review.js';
import { normalized, oneLine, shortened } from '../../core/text.js';
import { CUT_OFF, type Draft, type DraftFinding } from './draft.js';
import { findingFromText } from './finding-text.js';
import { readJson } from './json-reply.js';
import { readText } from './text-reply.js';
import { rejects } from './verdict-words.js';

const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const MAX_LINES = 100_000;
const NO_CONCERNS = 'No structured concerns extracted — see raw review';

const NOT_REVIEWED = [
  /^\W*(?:\w+ ){0,2}(?:review|reviewer|consultation|lane|model|claude|codex|gemini) (?:(?:was|is) )?(?:unavailable|skipped|timed out|failed(?! to)|not (?:run|performed))\b/i,
  /\b(?:review|consultation) (?:could not be|was not) (?:completed|performed|run)\b|\bno review was\b/i,
  /(?:^|\bI (?:was |am )?)(?:could not|couldn't|cannot|can't|unable to) (?:review|(?:complete|perform) (?:the|this|a) review|(?:access|read|see) (?:the|any) (?:diff|files?|plan|spec|code))\b/i,
  /^\W*(?:(?:api )?error:|quota (?:exceeded|exhausted)|rate limit (?:exceeded|reached))/i,
];
const REFUSAL =
  /\b(?:I (?:cannot|can't|do not|don't|will not|won't) approve|(?:do not|don't|must not|should not) (?:be )?merged?)\b(?! (?:the|these|those|it with)\b)/i;

/** The reply without colour codes, or the reasoning that some models put first. */
function answerIn(text: string): string {
  return normalized(text)
    .replace(/\p{Cc}(?<![\t\n])\[[\d;]*m/gu, '')
    .replace(/[\r\u2028\u2029]/g, '\n')
    .replace(/^\s*<(think|thinking)>.*?(?:<\/\1>|$)/s, '')
    .trim();
}

function mustChange(finding: DraftFinding): boolean {
  return finding.severity === 'blocker' || finding.needs_person;
}

function asksForChanges(draft: Draft): boolean {
  const usable = draft.stance === 'approve' || draft.stance === 'comment';
  return rejects(draft.stance) || (usable && draft.findings.some(mustChange));
}

/** Where a reply holds several reviews, as JSON or as text, the least favourable counts. */
function draftOf(answer: string): Draft {
  const { drafts, prose } = readJson(answer);
  const text = readText(prose);
  const candidates = text.stance || drafts.length === 0 ? [text, ...drafts] : drafts;
  const draft =
    candidates.findLast(asksForChanges) ??
    candidates.findLast(({ stance, doubt }) => doubt || stance === null || stance === 'failed') ??
    candidates.findLast(({ stance }) => stance === 'comment') ??
    candidates.at(-1) ??
    text;
  return draft.stance === 'approve' && REFUSAL.test(prose)
    ? { ...draft, doubt: 'both approves and refuses to' }
    : draft;
}

/** Why a reply that does not ask for changes cannot count as a review either. */
function faultOf(draft: Draft, answer: string): string | null {
  const excerpt = (text: string) => shortened(oneLine(text.slice(0, 1000)), 200);
  if (draft.doubt) return draft.doubt;
  if (draft.stance === null) return `has no clear verdict: ${excerpt(answer)}`;
  if (draft.stance === 'failed' || NOT_REVIEWED.some((words) => words.test(draft.summary.slice(0, 300)))) {
    return `says that no review took place: ${excerpt(draft.summary || answer)}`;
  }
  if (/^\[[^\]]*\]$/.test(draft.summary)) return 'is an unfilled template';
  return (draft.declared ?? 0) > draft.findings.length ? `${CUT_OFF}: it lists fewer findings than it declares` : null;
}

/** A request for changes always has a finding to answer: failing a list, its summary, or a pointer to the reply. */
function findingsOf(draft: Draft): RawFinding[] {
  const unexplained =
    rejects(draft.stance) && draft.findings.length === 0 && !draft.earlier.some(({ status }) => status === 'stands');
  const findings = unexplained ? [findingFromText(draft.summary || NO_CONCERNS)] : draft.findings;
  // BLOCKERS means that a person must decide something. If the reply does not say what, it could be any finding.
  const allNeedPerson = draft.stance === 'blockers' && !findings.some((finding) => finding.needs_person);
  const usual = asksForChanges(draft) ? 'major' : 'minor';
  return findings.map((finding) => ({
    ...finding,
    severity: finding.severity ?? usual,
    needs_person: finding.needs_person || allNeedPerson,
  }));
}

/** The draft of a reply, or why it is not read at all. */
function opened(text: string): { draft: Draft; answer: string } | { refusal: string } {
  if (Buffer.byteLength(text) > MAX_REPLY_BYTES) return { refusal: 'is larger than 4 MiB' };
  const answer = answerIn(text);
  if (answer === '') return { refusal: 'is empty' };
  if (answer.split('\n', MAX_LINES + 1).length > MAX_LINES) return { refusal: 'has more than 100,000 lines' };
  return { draft: draftOf(answer), answer };
}

/** Reads a reviewer's reply, as JSON or as text. It never throws, and in doubt the verdict is `none`. */
export function readReply(text: string): Reading {
  const reply = opened(text);
  if ('refusal' in reply) return noReview(`The reply ${reply.refusal}`);
  const { draft, answer } = reply;
  const changes = asksForChanges(draft);
  const fault = changes ? null : faultOf(draft, answer);
  if (fault) return noReview(`The reply ${fault}`);
  const { stance, rating, summary, earlier, notes } = draft;
  const verdict = changes ? 'changes' : stance === 'approve' ? 'approve' : 'comment';
  return { verdict, rating, summary, findings: findingsOf(draft), earlier, notes, error: null };
}

/** Whether a reading is `none` because part of the reply is missing. */
export function isCutOff(reading: Reading): boolean {
  return reading.error?.startsWith(`The reply ${CUT_OFF}`) ?? false;
}

/** How many findings a reply really lists. `readReply` supplies one for a request for changes that lists none. */
export function listedCount(text: string): number {
  const reply = opened(text);
  return 'draft' in reply ? reply.draft.findings.length : 0;
}

/** How many findings a reply says that it has: its `ACTIONABLE COMMENTS`, or `actionable_comments` in JSON. */
export function declaredCount(text: string): number | null {
  const reply = opened(text);
  return 'draft' in reply ? reply.draft.declared : null;
}
