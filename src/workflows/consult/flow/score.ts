import type { Case, Finding, Round } from '../../../core/case.js';
import { isStandIn, ranked, summarizeFinding } from '../../../core/finding.js';
import { noReview, type Reading } from '../../../core/review.js';
import { collectReviews } from '../../../core/round.js';
import { counted } from '../../../core/text.js';
import { readJson } from '../../../review/read/json-reply.js';
import { declaredCount, listedCount, readReply } from '../../../review/read/read-reply.js';
import type { PanelResult } from './contract.js';
import { sentence } from './render-record.js';
import type { PlanFinding, ScoredReview } from './state.js';

/** A reply is a review only if its rating, verdict, count and findings agree. */
export function readScoredReply(text: string): Reading {
  const reading = readReply(text);
  if (reading.error !== null) return noReview(reading.error);
  const fault = findDisagreement(reading, text);
  return fault ? noReview(`The reply ${fault}`) : reading;
}

function findDisagreement({ verdict, rating }: Reading, text: string): string | null {
  const listed = listedCount(text);
  // A JSON list cannot be miscounted, so it need not declare its length.
  const declared = declaredCount(text) ?? (readJson(text).drafts.length > 0 ? listed : null);
  if (rating === null || !Number.isInteger(rating) || rating < 1 || rating > 5)
    return 'has no whole rating from 1 to 5';
  if (verdict === 'comment') return 'has no verdict of APPROVED, REVISE or BLOCKERS';
  if (declared === null) return 'does not count its actionable comments';
  if (declared !== listed) return `declares ${counted(declared, 'actionable comment')} and lists ${listed}`;
  if (verdict === 'changes') return listed === 0 ? 'asks for changes and lists none' : null;
  if (listed > 0) return 'approves and also requires corrections';
  return rating < 4 ? `approves a plan that it rates ${rating}/5` : null;
}

/** A round as one review. It takes a quorum of the panel, and the lowest rating counts. */
export function scoreRound(kase: Case, round: Round): PanelResult {
  const reviews = collectReviews(round);
  const usable = reviews.filter(({ error }) => error === null);
  const failures = reviews.flatMap(({ member, error }) => (error === null ? [] : [`${member.name}: ${error}`]));
  if (usable.length < round.quorum) return { failures, review: null };
  // The review was blind, so what earlier rounds said of the same finding is left out.
  const raised = kase.findings
    .map((finding) => ({ ...finding, claims: finding.claims.filter((claim) => claim.round === round.id) }))
    .filter((finding) => finding.claims.length > 0 && !isStandIn(finding));
  const findings = ranked(raised).map(toPlanFinding);
  const reviewers = usable.map(({ member }) => member.name);
  return {
    failures,
    review: {
      rating: Math.min(...usable.map(({ rating }) => rating ?? 1)),
      verdict: chooseVerdict(findings),
      count: findings.length,
      findings,
      notes: usable.flatMap(({ notes }) => notes),
      reviewers,
    },
  };
}

export function chooseVerdict(findings: PlanFinding[]): ScoredReview['verdict'] {
  if (findings.some(({ needsPerson }) => needsPerson)) return 'BLOCKERS';
  return findings.length > 0 ? 'REVISE' : 'APPROVED';
}

export function toPlanFinding(finding: Finding): PlanFinding {
  const { title, needs_person } = summarizeFinding(finding);
  const words = finding.claims.flatMap(({ title: own, why, quote, fix }) => [
    own === title || why.includes(own.replace(/…$/, '')) ? '' : `Also: ${own}`,
    why.startsWith(title) ? why.slice(title.length).replace(/^[.:]/, '') : why,
    quote && !why.includes(quote) ? `Evidence: "${quote}"` : '',
    fix && `Proposed: ${fix}`,
  ]);
  const detail = words.flatMap((part) => sentence(part.trim()) || []).join(' ');
  return { id: finding.label, permanentId: finding.id, title, detail, needsPerson: needs_person };
}
