import type { Case, Finding } from './case.js';
import { GainsayError } from './errors.js';
import type { Claim, Grounding } from './events.js';
import { byLabel } from './labels.js';
import { SEVERITIES, type Severity, worstSeverity } from './review.js';

export const LINT = 'lint';

/** A quote that is there counts for the same wherever the reviewer said it was. */
const GROUNDING_RANK: Record<Grounding, number> = { found: 0, moved: 0, none: 1, missing: 2 };

/** Several claims as one: the best-grounded words, the worst severity, and everyone who raised it. */
export interface Gist extends Omit<Claim, 'reviewer' | 'position'> {
  reviewers: string[];
}

export function gistOf(claims: Claim[]): Gist {
  const {
    reviewer: _,
    position: __,
    ...lead
  } = claims.reduce((best, claim) => ((byGrounding(claim, best) || bySeverity(claim, best)) < 0 ? claim : best));
  return {
    ...lead,
    severity: worstSeverity(claims.map(({ severity }) => severity)),
    needs_person: claims.some((claim) => claim.needs_person),
    reviewers: [...new Set(claims.map(({ reviewer }) => reviewer))],
  };
}

/** A finding as the latest round that raised it put it. */
export function currentGist(finding: Finding): Gist {
  const latest = finding.claims.at(-1)?.round;
  return gistOf(finding.claims.filter(({ round }) => round === latest));
}

/** Severity, then agreement, then grounding. */
export function byRank(a: Gist, b: Gist): number {
  return bySeverity(a, b) || b.reviewers.length - a.reviewers.length || byGrounding(a, b);
}

export function ranked(findings: Finding[]): Finding[] {
  return findings
    .map((finding) => ({ finding, gist: currentGist(finding) }))
    .sort((a, b) => byRank(a.gist, b.gist) || a.finding.number - b.finding.number)
    .map(({ finding }) => finding);
}

/** Whether a round raised the finding, or held that it still stands. */
export function isHeldIn(finding: Finding, round: string): boolean {
  return (
    finding.claims.some((claim) => claim.round === round) ||
    finding.answers.some(({ round: given, disposition }) => {
      return given === round && disposition.workflow === 'review' && disposition.status === 'stands';
    })
  );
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

function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

function byGrounding(a: { grounding: Grounding }, b: { grounding: Grounding }): number {
  return GROUNDING_RANK[a.grounding] - GROUNDING_RANK[b.grounding];
}
