import type { Case, Finding, Round } from '../../core/case.js';
import type { Claim } from '../../core/events.js';
import { isDeclined } from '../../core/finding.js';
import {
  type Evidence,
  listAnswering,
  type RequirementView,
  summarizeRequirements,
} from '../../core/requirement-status.js';
import { joinNames, shortened } from '../../core/text.js';
import type { Group } from '../group/link-to-earlier.js';

const IDS_IN_TITLE = 5;
const FIXES = {
  deviation: 'Follow the plan, or change the plan and have it reviewed again.',
  unfinished: 'Finish the task, or clear its box.',
  unconfirmed: 'Have it reviewed again. Finish any task that is not done, or clear its box.',
};

type Fault = 'deviation' | 'unfinished';

/**
 * One finding for each deviation from the round's plan, one for each ticked task that is not done, and one for all the
 * ticked tasks that nobody answered for.
 */
export function makeRequirementFindings(kase: Case, round: Round): Group[] {
  const requirements = summarizeRequirements(round);
  const byTitle = new Map(
    kase.findings.flatMap((finding) => finding.claims.map(({ title }) => [title, finding] as const)),
  );
  const groups = requirements.flatMap((requirement, at): Group | [] => {
    const { status, ticked, evidence } = requirement;
    const isDeviation = status === 'deviates';
    if (!isDeviation && (!ticked || status === 'done' || status === 'unconfirmed')) return [];
    const title = wordTitle(requirement, isDeviation ? 'deviation' : 'unfinished');
    const objecting = evidence.filter((one) => (isDeviation ? one.status === 'deviates' : one.status !== 'done'));
    return {
      claims: objecting.map((one) => makeClaim(requirement, title, at, one)),
      known: byTitle.get(title) ?? null,
    };
  });
  // Once the author has declined it, reviewers say whether it stands, as for any other finding.
  return [...groups, ...groupUnconfirmed(kase, round, requirements)].filter(
    ({ known }) => !known || (!isDeclined(known) && !known.claims.some((claim) => claim.round === round.id)),
  );
}

/** The findings made here for which this round's answers give no ground. Reviewers need not say so a second time. */
export function listMetRequirementFindings(kase: Case, round: Round): Finding[] {
  const requirements = summarizeRequirements(round);
  const titles = new Set(
    requirements.flatMap((one) => [
      ...(one.status === 'done' ? [wordTitle(one, 'deviation')] : []),
      ...(one.status === 'done' || !one.ticked ? [wordTitle(one, 'unfinished')] : []),
    ]),
  );
  const isAllConfirmed = requirements.length > 0 && !requirements.some(isUnconfirmedTick);
  return kase.findings.filter((finding) =>
    listsUnconfirmedTicks(finding) ? isAllConfirmed : finding.claims.every(({ title }) => titles.has(title)),
  );
}

/** Of the findings that stand in for something a reviewer left unsaid, only this one has a place. */
export function listsUnconfirmedTicks({ claims }: Finding): boolean {
  return claims.every(({ stand_in, path }) => stand_in && path !== null);
}

function isUnconfirmedTick({ ticked, status }: RequirementView): boolean {
  return ticked === true && status === 'unconfirmed';
}

/** Code words the titles, so the same title in a later round is the same finding. */
function wordTitle({ id, text }: RequirementView, fault: Fault): string {
  const task = /^\d/.test(id) ? `Task ${id}` : id;
  const lead = fault === 'deviation' ? `The change deviates from ${id}` : `${task} is ticked but not done`;
  return `${lead}: ${shortened(text, 80)}`;
}

function groupUnconfirmed(kase: Case, round: Round, requirements: RequirementView[]): Group[] {
  const reviewer = listAnswering(round).find(({ isWhole }) => isWhole)?.reviewer;
  const tasks = requirements.filter(isUnconfirmedTick);
  const [first] = tasks;
  if (!reviewer || !first) return [];
  const ids = tasks.map(({ id }) => id);
  const claim: Claim = {
    title: `Tasks that are ticked but not confirmed: ${joinNames(ids, IDS_IN_TITLE)}`,
    severity: 'major',
    why: `No reviewer showed code that does ${ids.join(', ')}.`,
    ...{ path: first.path, line: first.line, quote: null, fix: FIXES.unconfirmed, needs_person: false },
    ...{ reviewer, position: requirements.indexOf(first) + 1, grounding: 'none', stand_in: true },
  };
  return [{ claims: [claim], known: kase.findings.find(listsUnconfirmedTicks) ?? null }];
}

/** It points at the code where a reviewer quoted some, and else at the plan. */
function makeClaim(requirement: RequirementView, title: string, at: number, evidence: Evidence): Claim {
  const { reviewer, status, grounded, quote, why } = evidence;
  const { path, line } = grounded ? evidence : requirement;
  return {
    title,
    severity: 'major',
    path,
    line,
    quote: grounded ? quote : null,
    why: why || `The reviewer's answer is "${status}".`,
    fix: FIXES[status === 'deviates' ? 'deviation' : 'unfinished'],
    needs_person: false,
    reviewer,
    position: at + 1,
    grounding: grounded ? 'found' : 'none',
  };
}
