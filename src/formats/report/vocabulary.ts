import {
  changesCode,
  DISMISSED,
  INFERRED_BASES,
  INQUIRY_ACTIONS,
  isUndecided,
  STATED_BASES,
} from '../../core/ruling.js';
import { oneLine, sha256 } from '../../core/text.js';

export const REPORT_TYPES = { review: 'code-review', resolution: 'receiving-code-review' } as const;
export type ReportKind = keyof typeof REPORT_TYPES;

export const REVIEW_SECTIONS = [
  'Report Contract',
  'Scope',
  'Review Orchestration',
  'Review Snapshot',
  'Complete Findings Index',
  'Blocker',
  'Major',
  'Minor',
  'Questions',
  'Test Gaps',
  'Review Coverage Ledger',
  'Subagent Candidate Adjudication',
  'Evidence Appendix',
  'Prior Resolution Reconciliation',
  'Receiving Handoff',
  'Report Self-Check',
] as const;

export const RESOLUTION_SECTIONS = [
  'Report Contract',
  'Source Review',
  'Current Scope',
  'Re-Review Orchestration',
  'Intake Integrity',
  'Disposition Lineage',
  'Execution Chain Reconstruction',
  'Disposition Ledger',
  'Challenges to Source Review',
  'Implementation Plan and Delegation',
  'Code Changes',
  'Verification',
  'Post-Implementation Review',
  'Residual Risks',
  'Final State',
  'Resolution Self-Check',
] as const;

export const TEST_GAP_SEVERITIES = ['Blocker', 'Major', 'Minor'] as const;
export const SEVERITIES = [...TEST_GAP_SEVERITIES, 'Question'] as const;

export const RECOMMENDATIONS = ['Block', 'Changes requested', 'Discuss', 'Pass with caveat', 'Pass'] as const;
export type Recommendation = (typeof RECOMMENDATIONS)[number];

export const NOT_COVERED = 'Not covered';
/** An area may also have the status `Finding F#`. */
export const AREA_STATUSES = ['Reviewed - no issue found', 'Not review-relevant', NOT_COVERED] as const;

/** The words that go with each generation of review, by its number. */
export const GENERATIONS = [
  { trigger: 'initial', scopeMode: 'full frozen scope', authority: 'Initial receiving handoff' },
  {
    trigger: 'post-implementation',
    scopeMode: 'implementation delta plus affected execution chains',
    authority: 'Explicit current user instruction',
  },
] as const;

export const HANDOFFS = {
  ready: 'Ready for receiving-code-review',
  regenerate: 'Regenerate before implementation',
  terminal: 'Terminal post-review - return to user/owner',
} as const;

// Gainsay stores a ruling in the same words as the format, so the other lists of them are in `core/ruling`.
export const CHALLENGING_VERDICTS = ['Narrowed', 'Reclassified', ...DISMISSED] as const;
export const WAITING_ACTIONS = [...INQUIRY_ACTIONS, 'Carried forward'] as const;

export const LINEAGE_STATES = ['New', 'Inherited', 'Reopened'] as const;
export const ASSIGNMENT_STATUSES = ['Complete', 'Partial', 'Failed', 'Fallback'] as const;
export const COMPLETIONS = ['Resolved', 'Partially resolved', 'Blocked'] as const;
export const AWAITING_DECISION = 'Awaiting explicit user decision';

/** The labels that a challenge card must have. `Evidence supporting the source` is optional. */
export const CHALLENGE_LABELS = [
  'Execution chains',
  'Source claim',
  'Source evidence',
  'Counterclaim',
  'Argument',
  'Counter-evidence',
  'Limits and residual uncertainty',
  'Settlement criterion',
  'Decision authority',
  'Reopen condition',
  'Verdict effect',
] as const;

export function isAmong<Word extends string>(words: readonly Word[], value: string | undefined): value is Word {
  return words.some((word) => word === value);
}

export const isImplemented = ({ state }: { state: string }): boolean => isAmong(['Implemented', 'Verified'], state);
export const isAuthoritative = (basis: string): boolean => isAmong(STATED_BASES, basis);

/** Whether `id` names a review (`cr`), a review chain (`rc`) or a resolution (`rr`). */
export function isReportId(prefix: 'cr' | 'rc' | 'rr', id: string): boolean {
  return id.startsWith(prefix) && /^..-\d{8}-[a-z0-9]{6,32}$/.test(id);
}

export function isBlank(text: string): boolean {
  return /^(?:|none|n\/a)$/i.test(text.trim());
}

export function isVague(text: string): boolean {
  return isBlank(text) || /^unknown$|[<[]/i.test(text.trim());
}

export function isPlaceholder(text: string): boolean {
  return isVague(text) || /^(?:tbd|todo|placeholder|not checked|unverified)$/i.test(text.trim());
}

/** `severities` are those of findings and test gaps together; `incomplete` includes an area that was not covered. */
export function recommendationFor(severities: readonly string[], incomplete: boolean): Recommendation {
  if (severities.includes('Blocker')) return 'Block';
  if (severities.includes('Major')) return 'Changes requested';
  if (severities.includes('Question') || incomplete) return 'Discuss';
  return severities.includes('Minor') ? 'Pass with caveat' : 'Pass';
}

/** Whether an item keeps a resolution from being `Resolved`. */
export function isUnfinished(item: { verdict: string; action: string; state: string }): boolean {
  return (
    isUndecided(item.verdict) ||
    isAmong(WAITING_ACTIONS, item.action) ||
    isAmong(['Not started', 'Implemented', 'Blocked', 'Carried forward'], item.state) ||
    (changesCode(item.action) && item.state !== 'Verified')
  );
}

/** Why the behaviour that a finding expects is the right one. */
export interface Basis {
  kind: string;
  strength: string;
  evidence: string;
}

export function readBasis(text: string): Basis | null {
  const [, kind, strength, evidence] = /^kind:([^;]+); strength:([^;]+); evidence:(.+)$/s.exec(text) ?? [];
  return kind && strength && evidence ? { kind, strength, evidence } : null;
}

/** What is wrong with an expected basis, or null. */
export function basisFault(text: string): string | null {
  const basis = readBasis(text);
  if (!basis) return 'must read "kind:KIND; strength:STRENGTH; evidence:TEXT"';
  const kinds = [...STATED_BASES, ...INFERRED_BASES];
  if (!isAmong(kinds, basis.kind)) return `must have one of these kinds: ${kinds.join(', ')}`;
  const strengths = isAuthoritative(basis.kind) ? ['authoritative'] : ['inferred', 'unavailable'];
  if (!strengths.includes(basis.strength)) return `of kind ${basis.kind} must be ${strengths.join(' or ')}`;
  return isVague(basis.evidence) ? 'needs concrete evidence, with no < or [' : null;
}

/** Whether `text` names a change concrete enough to reopen a settled decision. */
export function isReopenDelta(text: string): boolean {
  const [, ref = '', change = ''] = /^kind:(?:code|contract|evidence); ref:([^;]+); change:(.+)$/s.exec(text) ?? [];
  return !isPlaceholder(ref) && !isPlaceholder(change);
}

/** A finding's key is of the kind `behavior`, a test gap's of the kind `test-gap`. */
export type KeyKind = 'behavior' | 'test-gap';

/** `effect` is the failure, or for a test gap the missing test. */
export interface KeyParts {
  entry: string;
  contract: string;
  effect: string;
}

const LAST_PART = { behavior: 'effect', 'test-gap': 'gap' } as const;

// The format counts any Unicode letter or digit, while JavaScript's \w, \d and \b know only ASCII.
const WORD = String.raw`\p{L}\p{N}_`;
const LINE_OR_ID = new RegExp(
  [
    String.raw`(?<![${WORD}])(?:EC|[FTAICRVD]|line\s+)\p{Nd}+(?![${WORD}])`,
    String.raw`(?<![${WORD}])generation\s+[01](?![${WORD}])`,
    String.raw`#L\p{Nd}+`,
    String.raw`(?<=[${WORD}./\\-]):\p{Nd}+(?![${WORD}])`,
  ].join('|'),
  'giu',
);

export function readIssueKey(kind: KeyKind, key: string): KeyParts | null {
  const shape = new RegExp(`^${kind}; entry=([^;]+); contract=([^;]+); ${LAST_PART[kind]}=([^;]+)$`);
  const [, entry, contract, effect] = shape.exec(key) ?? [];
  return entry && contract && effect ? { entry, contract, effect } : null;
}

/** What is wrong with an issue key, or null. A review passes `isVague`: it allows parts that a resolution does not. */
export function issueKeyFault(kind: KeyKind, key: string, lacksContent = isPlaceholder): string | null {
  const parts = readIssueKey(kind, key);
  if (!parts) return `must read "${kind}; entry=TEXT; contract=TEXT; ${LAST_PART[kind]}=TEXT"`;
  if (Object.values(parts).some(lacksContent)) return 'needs concrete words in every part, with no < or [';
  const local = key.match(LINE_OR_ID)?.[0];
  return local ? `has "${oneLine(local.slice(0, 40))}", which reads as a line number or an ID within a report` : null;
}

/** A key that is valid in both reports and fits in a table cell, whatever the words. Line numbers play no part in it. */
export function issueKey(kind: KeyKind, { entry, contract, effect }: KeyParts): string {
  return `${kind}; entry=${makeKeyPart(entry)}; contract=${makeKeyPart(contract)}; ${LAST_PART[kind]}=${makeKeyPart(effect)}`;
}

const SAFE_SIGNS: Record<string, string> = { ';': ',', '|': '/', '`': "'", '<': '(', '[': '(', ']': ')' };

function makeKeyPart(text: string): string {
  const unplaced = text
    .replace(/(?<=\.[a-z]{1,10})(?::\d+){1,2}(?:-\d+)?\b|#L\d+(?:-L?\d+)?/g, '')
    .replace(/\blines?\s+\d+(?:-\d+)?\b/gi, 'a line');
  const part = oneLine(unplaced)
    .replace(/<([^<>]*)>/g, '($1)')
    .replace(/[;|`<[\]]/g, (sign) => SAFE_SIGNS[sign] ?? sign)
    .replace(LINE_OR_ID, (local) => local.replace(/[ :]?(?=\p{Nd})/u, '-'));
  if (part === '') return 'not stated';
  return isPlaceholder(part) ? `stated as ${part}` : part;
}

export function issueFingerprint(key: string): string {
  return `ifp-sha256:${sha256(key)}`;
}
