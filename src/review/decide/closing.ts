import type { Case, Finding, Round } from '../../core/case.js';
import type { BodyOf, Raised } from '../../core/events.js';
import {
  byRank,
  citedPaths,
  isDeclined,
  isHeldIn,
  isLintOnly,
  isStandIn,
  LINT,
  nextFindingNumber,
  summarizeClaims,
  summarizeFinding,
} from '../../core/finding.js';
import { nextNumber } from '../../core/labels.js';
import { addToList } from '../../core/lists.js';
import type { History } from '../../core/obstacles.js';
import { replay } from '../../core/replay.js';
import { stillFails } from '../../core/reproduction.js';
import type { FollowUp, RawFinding, Reading } from '../../core/review.js';
import { collectReviews, type Review } from '../../core/round.js';
import { sha256 } from '../../core/text.js';
import type { Snapshot } from '../../subjects/rules/snapshot.js';
import { grounderFor } from '../ground/grounding.js';
import { type Group, groupAndLink, type NewClaim } from '../group/link-to-earlier.js';
import { findingsOfOtherCases } from '../packet/earlier-findings.js';
import { decideOutcome } from './outcome.js';
import { listMetRequirementFindings, listsUnconfirmedTicks, makeRequirementFindings } from './requirement-findings.js';
import { type Closing, makeStandIns, type Received } from './stand-ins.js';

/** The last stages of a round, for the reviews that it has not counted yet: ground, group, follow up and decide. */
export function buildClosing(kase: Case, round: Round, snapshot: Snapshot, history: History): BodyOf<'round.closed'> {
  const order = ({ reviewer }: Received): number => round.panel.findIndex(({ name }) => name === reviewer);
  const reviews = round.reviews
    .filter(({ id }) => !round.counted.has(id))
    .sort((a, b) => order(a) - order(b) || a.part - b.part);
  const foreign = round.blind ? [] : findingsOfOtherCases(kase, history, round.block_on);
  const read = reviews.map((review) => ({ ...review, reading: addFindingsHeldTo(review.reading, foreign) }));
  // A reply that is no vote still has its findings raised, but it closes none.
  const usable = read.filter(({ reading }) => reading.verdict !== 'none');
  // A blind reviewer was shown no labels, so any that it gives are made up.
  const labels = new Map(round.blind ? [] : kase.findings.map((finding) => [finding.label.toUpperCase(), finding]));
  const findByLabel = (label: string | null): Finding | null => labels.get(label?.trim().toUpperCase() ?? '') ?? null;

  const context = { kase, round, findByLabel };
  const claims = groundClaims(context, read, snapshot);
  const groups = groupAndLink(claims, kase.findings, round.id);
  groups.push(...makeRequirementFindings(kase, round));
  groups.push(...makeStandIns(context, usable, groups));
  const followUps = collectFollowUps(context, usable, groups);
  const withdrawn = new Set(followUps.filter(({ status }) => status === 'withdrawn').map(({ id }) => id));
  const closing: BodyOf<'round.closed'> = {
    type: 'round.closed',
    round: round.id,
    reviews: reviews.map(({ id }) => id),
    raised: numberFindings(kase, round, groups),
    follow_ups: followUps,
    settles: citedPaths(kase.findings.filter(({ id }) => withdrawn.has(id))),
    outcome: 'inconclusive',
    reason: null,
  };
  // The outcome depends on the case as it will be once this closing is recorded.
  const clock = nextNumber(kase.events.map((event) => event.clock));
  const event = { ...round, ...closing, id: '', clock, after: kase.events.map(({ id }) => id) };
  const after = { ...replay(kase, [...kase.events, event]), label: kase.label };
  const cases = history.cases.map((one) => (one.id === kase.id ? after : one));
  return { ...closing, ...decideOutcome(after, round, { ...history, cases }) };
}

/** A round records nothing in another case, so a finding of that case which a reviewer holds to is raised in this one. */
function addFindingsHeldTo(reading: Reading, foreign: Finding[]): Reading {
  const held = foreign.filter((finding) =>
    reading.earlier.some(
      (said) => said.id.trim().toUpperCase() === finding.label.toUpperCase() && holdsTo(reading, said, finding),
    ),
  );
  const raised = held.map((finding): RawFinding => {
    const { title, severity, path, line, quote, why, fix } = summarizeFinding(finding);
    return { title, severity, path, line, quote, why, fix, needs_person: false, repeats: null };
  });
  return { ...reading, findings: [...reading.findings, ...raised] };
}

/** Whether a reviewer still objects. One who says that a deferred finding stands, and approves, accepts the deferral. */
function holdsTo({ verdict }: Reading, { status }: FollowUp, finding: Finding | null): boolean {
  return status === 'stands' && !(verdict === 'approve' && finding?.state === 'deferred');
}

function groundClaims({ kase, round, findByLabel }: Closing, reviews: Received[], snapshot: Snapshot): NewClaim[] {
  const byPathAndLine = grounderFor(snapshot);
  const ground = snapshot.extendGrounder?.(byPathAndLine) ?? byPathAndLine;
  const positions = new Map<string, number>();
  for (const claim of kase.findings.flatMap(({ claims }) => claims)) {
    if (claim.round === round.id) positions.set(claim.reviewer, (positions.get(claim.reviewer) ?? 0) + 1);
  }
  return reviews.flatMap(({ reviewer, reading, part }) => {
    const said = new Map(reading.earlier.map(({ id, status }) => [findByLabel(id)?.id ?? '', status]));
    return reading.findings.map(({ repeats, ...finding }) => {
      const position = (positions.get(reviewer) ?? 0) + 1;
      positions.set(reviewer, position);
      const claim = { ...finding, ...ground(finding), reviewer, position };
      return { claim, repeats: findByLabel(repeats), said, part };
    });
  });
}

/** New findings are labelled in order of rank, so F1 is the first to read. Stand-ins come last. */
function numberFindings(kase: Case, round: Round, groups: Group[]): Raised[] {
  let next = nextFindingNumber(kase);
  return groups
    .map((group) => ({ ...group, summary: summarizeClaims(group.claims) }))
    .sort((a, b) => Number(isStandIn(a)) - Number(isStandIn(b)) || byRank(a.summary, b.summary))
    .map(({ claims, known }) => ({
      finding: known?.id ?? sha256(JSON.stringify([round.id, claims[0]])).slice(0, 32),
      number: known?.number ?? next++,
      claims,
    }));
}

/** What becomes of each earlier finding. If any reviewer says that it stands, it does. */
function collectFollowUps({ kase, round, findByLabel }: Closing, reviews: Received[], groups: Group[]): FollowUp[] {
  const said = new Map<Finding, FollowUp[]>();
  const say = (finding: Finding | null, { status, why }: Omit<FollowUp, 'id'>): void => {
    if (finding) addToList(said, finding, { id: finding.id, status, why });
  };
  const wholeReviews = collectReviews(round);
  for (const { reviewer, reading } of reviews) {
    const whole = wholeReviews.find(({ member }) => member.name === reviewer);
    for (const one of reading.earlier) {
      const { id, status, why } = one;
      const finding = findByLabel(id);
      if (!finding) continue;
      if (status === 'stands' ? holdsTo(reading, one, finding) : hasReadAllOf(whole, finding))
        say(finding, { status, why: `${reviewer}: ${why || status}` });
    }
  }
  for (const { known, claims } of groups) {
    say(known, { status: 'stands', why: `${summarizeClaims(claims).reviewers.join(', ')}: raised again` });
  }
  if (reviews.some(({ reviewer }) => reviewer === LINT)) {
    const gone = kase.findings.filter((finding) => isLintOnly(finding) && !finding.settled && !isDeclined(finding));
    for (const finding of gone) say(finding, { status: 'fixed', why: 'lint no longer finds it' });
  }
  const met = reviews.some(({ reading }) => reading.requirements) ? listMetRequirementFindings(kase, round) : [];
  for (const finding of met.filter((one) => !one.settled && !isDeclined(one)))
    say(finding, { status: 'fixed', why: "the reviewers' answers for the plan no longer show it" });
  return [...said].flatMap(([finding, followUps]) => {
    const stands = followUps.find(({ status }) => status === 'stands');
    // Nobody held that those tasks were undone, so the missing answers end it, even on the same content.
    if (!stands && listsUnconfirmedTicks(finding) && met.includes(finding)) return followUps.slice(0, 1);
    if (isHeldIn(finding, round.id)) return [];
    return stands ?? (mayBeSettled(kase, round, finding) ? followUps.slice(0, 1) : []);
  });
}

/** A reviewer cannot let a finding go while the fault may lie in a part that it has not answered. */
function hasReadAllOf(review: Review | undefined, finding: Finding): boolean {
  const { path } = summarizeFinding(finding);
  const holding = (review?.member.parts ?? []).flatMap(({ covers }, part) =>
    path && covers.includes(path) ? part : [],
  );
  return !review?.missing.some((part) => holding.length === 0 || holding.includes(part));
}

/** Asking again, with nothing changed and nothing answered, must not make a finding go away. Nor can words outweigh a run. */
function mayBeSettled(kase: Case, round: Round, finding: Finding): boolean {
  if (stillFails(finding, round.subject.digest)) return false;
  const held = kase.rounds.findLast(({ id }) => isHeldIn(finding, id));
  return finding.state !== 'open' || held?.subject.digest !== round.subject.digest;
}
