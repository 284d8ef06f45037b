import type { Case, Round } from '../../core/case.js';
import type { Claim } from '../../core/events.js';
import { isDeclined } from '../../core/finding.js';
import {
  type Evidence,
  listAnswering,
  type RequirementView,
  summarizeRequirements,
} from '../../core/requirement-status.js';
import { shortened } from '../../core/text.js';
import type { Group } from '../group/link-to-earlier.js';

const NO_EVIDENCE = 'No reviewer showed code that does it.';
const FIXES = {
  deviation: 'Follow the plan, or change the plan and have it reviewed again.',
  unfinished: 'Finish the task, or clear its box.',
  unconfirmed: 'If it is done, answer with where. If not, finish it or clear its box.',
};

/**
 * One finding for each deviation from the round's plan, and for each ticked task that is not done. Code words their
 * titles, so the same title in a later round is the same finding.
 */
export function makeRequirementFindings(kase: Case, round: Round): Group[] {
  const silent = listAnswering(round).find(({ isWhole }) => isWhole)?.reviewer;
  const byTitle = new Map(
    kase.findings.flatMap((finding) => finding.claims.map(({ title }) => [title, finding] as const)),
  );
  return summarizeRequirements(round).flatMap((requirement, at) => {
    const { id, text, status, ticked, evidence } = requirement;
    const isDeviation = status === 'deviates';
    if (!isDeviation && (!ticked || status === 'done')) return [];
    const task = /^\d/.test(id) ? `Task ${id}` : id;
    const title = `${isDeviation ? `The change deviates from ${id}` : `${task} is ticked but not done`}: ${shortened(text, 80)}`;
    const known = byTitle.get(title) ?? null;
    // Once the author has declined it, reviewers say whether it stands, as for any other finding.
    if (known && (isDeclined(known) || known.claims.some((claim) => claim.round === round.id))) return [];
    const objecting = evidence.filter((one) => (isDeviation ? one.status === 'deviates' : one.status !== 'done'));
    const claims = objecting.map((one) => makeClaim(requirement, title, one.reviewer, at, one));
    if (claims.length === 0 && silent) claims.push(makeClaim(requirement, title, silent, at, null));
    return claims.length > 0 ? { claims, known } : [];
  });
}

/** It points at the code where a reviewer quoted some, and else at the plan. */
function makeClaim(
  requirement: RequirementView,
  title: string,
  reviewer: string,
  at: number,
  evidence: Evidence | null,
): Claim {
  const { path, line } = evidence?.grounded ? evidence : requirement;
  return {
    title,
    severity: 'major',
    path,
    line,
    quote: evidence?.grounded ? evidence.quote : null,
    why: evidence ? evidence.why || `The reviewer's answer is "${evidence.status}".` : NO_EVIDENCE,
    fix: FIXES[evidence ? (evidence.status === 'deviates' ? 'deviation' : 'unfinished') : 'unconfirmed'],
    needs_person: false,
    reviewer,
    position: at + 1,
    grounding: evidence?.grounded ? 'found' : 'none',
  };
}
