import { stateAfter } from './answer.js';
import type { Case, Finding } from './case.js';
import { GainsayError } from './errors.js';
import type { Claim, Grounding } from './events.js';
import { byLabel, nextNumber } from './labels.js';
import { SEVERITIES, type Severity, worstSeverity } from './review.js';
import { oneLine, shortened } from './text.js';

export const LINT = 'lint';

/** A quote that was found ranks the same whether or not the reviewer gave the right line for it. */
const GROUNDING_RANK: Record<Grounding, number> = { found: 0, moved: 0, none: 1, missing: 2 };

/** A claim that is worded differently from its finding's leading claim. It may be a second problem, so it is always shown. */
export type OtherClaim = Pick<Claim, 'reviewer' | 'severity' | 'title' | 'path' | 'line' | 'quote' | 'why' | 'fix'>;

/** Several claims as one: the best-grounded words, the worst severity, everyone who raised it, and what else they said. */
export interface FindingSummary extends Omit<Claim, 'reviewer' | 'position'> {
  reviewers: string[];
  also: OtherClaim[];
}

/** `earlier` are the claims of earlier rounds. They never lead, but they count towards how serious the finding is. */
export function summarizeClaims(claims: Claim[], earlier: Claim[] = []): FindingSummary {
  const lead = claims.reduce((best, claim) =>
    (byGrounding(claim, best) || bySeverity(claim, best)) < 0 ? claim : best,
  );
  const { reviewer: _, position: __, ...words } = lead;
  const all = [...claims, ...earlier];
  return {
    ...words,
    severity: worstSeverity(all.map(({ severity }) => severity)),
    needs_person: all.some((claim) => claim.needs_person),
    reviewers: [...new Set(claims.map(({ reviewer }) => reviewer))],
    also: otherClaims(lead, claims, earlier),
  };
}

/**
 * A finding in the words of the latest round that raised it, and as serious as any round held it to be. Words that a
 * signer vouched for always lead, or anyone could turn a person's decision into one on another matter.
 */
export function summarizeFinding({ claims }: Pick<Finding, 'claims'>): FindingSummary {
  const latest = claims.findLast(({ vouched }) => vouched) ?? claims.at(-1);
  const leads = (claim: Finding['claims'][number]): boolean =>
    claim.round === latest?.round && claim.vouched === latest.vouched;
  return summarizeClaims(
    claims.filter(leads).map(({ vouched: _, ...claim }) => claim),
    claims.filter((claim) => !leads(claim)),
  );
}

export function isVouchedFor({ claims }: Finding): boolean {
  return claims.some(({ vouched }) => vouched);
}

/** Leaves out only exact repeats, and earlier claims that their reviewer has since restated under the same title. */
function otherClaims(lead: Claim, claims: Claim[], earlier: Claim[]): OtherClaim[] {
  const wording = ({ path, title, why, fix }: Claim): string => oneLine(`${path} ${title} ${why} ${fix}`).toLowerCase();
  const heading = ({ reviewer, title }: Claim): string => `${reviewer}\n${oneLine(title).toLowerCase()}`;
  const shown = new Set([wording(lead)]);
  const restated = new Set(claims.map(heading));
  const others: OtherClaim[] = [];
  for (const [index, claim] of [...claims, ...earlier.toReversed()].entries()) {
    const isRepeat = shown.has(wording(claim)) || (index >= claims.length && restated.has(heading(claim)));
    shown.add(wording(claim));
    restated.add(heading(claim));
    const { reviewer, severity, title, path, line, quote, why, fix } = claim;
    if (!isRepeat) others.push({ reviewer, severity, title, path, line, quote, why, fix });
  }
  return others;
}

/** For lists that show titles alone: one claim for each title that differs from the finding's. */
export function withOtherTitles({ title, also }: Pick<FindingSummary, 'title' | 'also'>): OtherClaim[] {
  const byTitle = new Map(also.map((other) => [other.title, other]));
  byTitle.delete(title);
  return [...byTitle.values()];
}

/** Another claim for a finding, as one line of plain text. `length` limits its reason and its fix, never its title. */
export function otherClaimText(claim: OtherClaim, length = Infinity): string {
  const { reviewer, severity, title, path, line, why, fix } = claim;
  const place = path === null ? '' : `, ${citePlace(path, line)}`;
  const reason = shortened(oneLine(why), length);
  // A finding that was read from prose takes its title from the start of its reason.
  const words = reason.includes(title.replace(/…$/, '')) ? reason : [title, reason].filter(Boolean).join(' — ');
  const advice = fix && ` Fix: ${shortened(oneLine(fix), length)}`;
  return oneLine(`Also from ${reviewer} (${severity}${place}): ${words}${advice}`);
}

type Rank = Pick<FindingSummary, 'severity' | 'reviewers' | 'grounding'>;

/** Severity, then agreement, then grounding. */
export function byRank(a: Rank, b: Rank): number {
  return bySeverity(a, b) || b.reviewers.length - a.reviewers.length || byGrounding(a, b);
}

export function ranked(findings: Finding[]): Finding[] {
  return findings
    .map((finding) => ({ finding, summary: summarizeFinding(finding) }))
    .sort((a, b) => byRank(a.summary, b.summary) || a.finding.number - b.finding.number)
    .map(({ finding }) => finding);
}

/** Whether a round raised the finding, or held that it still stands. */
export function isHeldIn({ claims, answers }: Finding, round: string): boolean {
  const given = answers.filter((answer) => answer.round === round).map(({ disposition }) => stateAfter(disposition));
  return claims.some((claim) => claim.round === round) || given.includes('open');
}

/** Whether Gainsay made it, for a request for changes that listed nothing serious, or for tasks that were skipped. */
export function isStandIn({ claims }: { claims: Claim[] }): boolean {
  return claims.every((claim) => claim.stand_in);
}

/** The files that the findings are about. Undefined if there are none, as an event stores it. */
export function citedPaths(findings: Finding[]): string[] | undefined {
  const paths = new Set(findings.flatMap(({ claims }) => claims.flatMap(({ path }) => path ?? [])));
  return paths.size > 0 ? [...paths] : undefined;
}

export function isLintOnly(finding: Finding): boolean {
  return finding.claims.every(({ reviewer, round }) => reviewer === LINT && round !== null);
}

/** The finding that the user names as `F3`, `f3` or `3`. */
export function findingNamed(kase: Case, name: string): Finding {
  const finding = byLabel(kase.findings, /^\d+$/.test(name) ? `F${name}` : name);
  if (finding) return finding;
  throw new GainsayError(
    'unknown-finding',
    `Case ${kase.label} has no finding "${name}". Run "gainsay status ${kase.label}" to list its findings.`,
  );
}

export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

function byGrounding(a: { grounding: Grounding }, b: { grounding: Grounding }): number {
  return GROUNDING_RANK[a.grounding] - GROUNDING_RANK[b.grounding];
}

/** Such as `src/a.js:12`. */
export function citePlace(path: string, line: number | null): string {
  return line === null ? path : `${path}:${line}`;
}

/** Whether the author rebutted or deferred it. */
export function isDeclined({ state, disposition }: Finding): boolean {
  return state !== 'open' && state !== 'addressed' && disposition?.workflow !== 'review';
}

export function nextFindingNumber({ findings }: Case): number {
  return nextNumber(findings.map(({ number }) => number));
}

/** What a person has decided about a finding, until a round has seen it followed. An override asks for no work. */
export function findDecisionToFollow({ disposition, settled }: Finding): { text: string } | null {
  return disposition?.workflow === 'decide' && !disposition.override && !settled ? disposition : null;
}
