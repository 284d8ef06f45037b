import { type Groupable, type Link, linksBetween } from './links.js';

/** Set on the cautious side: a wrong merge lets one answer close two problems, and a missed one only repeats a finding. */
const THRESHOLD = 0.14;
/** A new group at once takes in another whose links to it add up to this share of the link that formed it. */
const GROWTH_SHARE = 0.7;
/** How much a finding's place in its reviewer's list counts against its links, and the last place that differs. */
const PLACE_EXPONENT = 0.15;
const LAST_PLACE = 10;

interface Group {
  members: number[];
  reviewers: Set<string>;
  /** The summed strength of the links to each other group. */
  ties: Map<Group, number>;
}

/** The findings that describe one problem, as groups of indices. Each index appears once, and groups are in order. */
export function groupFindings(findings: Groupable[]): number[][] {
  return linkedGroups(findings, linksBetween(findings), THRESHOLD);
}

/**
 * Follows links from the strongest down, and joins the groups at their ends where `mayJoin` allows.
 * @benchmarked
 */
export function linkedGroups(findings: Groupable[], links: Link[], threshold: number): number[][] {
  const groups = findings.map(
    ({ reviewer }, index): Group => ({ members: [index], reviewers: new Set([reviewer]), ties: new Map() }),
  );
  const ends = ({ one, other }: Link) => [groups[one], groups[other]] as [Group, Group];
  for (const link of links) tie(...ends(link), link.strength);
  const strong = links.filter(({ strength }) => strength >= threshold);
  for (const link of strongestFirst(strong, findings)) {
    const [one, other] = ends(link);
    let group = one;
    let next = mayJoin(one, other, threshold) ? other : undefined;
    // A group is completed before weaker links are followed, so that they cannot split a panel that agrees.
    while (next) {
      group = join(group, next, groups);
      next = closestGroup(group, link.strength * GROWTH_SHARE, threshold);
    }
  }
  return [...new Set(groups)].map(({ members }) => members.sort((a, b) => a - b));
}

/** Reviewers list a problem before its variants, so of two close matches the one listed earlier goes first. */
function strongestFirst(links: Link[], findings: Groupable[]): Link[] {
  const listed = new Map<string, number>();
  const weights = findings.map(({ reviewer }) => {
    const place = Math.min((listed.get(reviewer) ?? 0) + 1, LAST_PLACE);
    listed.set(reviewer, place);
    return place ** -PLACE_EXPONENT;
  });
  const priority = ({ one, other, strength }: Link): number => strength * (weights[one] ?? 1) * (weights[other] ?? 1);
  return links.toSorted((a, b) => priority(b) - priority(a));
}

/** The members must be alike on average. A reviewer that lists two findings means two problems, so none is in both. */
function mayJoin(one: Group, other: Group, threshold: number): boolean {
  const average = (one.ties.get(other) ?? 0) / (one.members.length * other.members.length);
  return average >= threshold && ![...other.reviewers].some((reviewer) => one.reviewers.has(reviewer));
}

function closestGroup(group: Group, leastTie: number, threshold: number): Group | undefined {
  const joinable = [...group.ties].filter(([other, sum]) => sum >= leastTie && mayJoin(group, other, threshold));
  return joinable.sort(([, a], [, b]) => b - a)[0]?.[0];
}

/** Moves the smaller group into the larger, which it returns. `groups` holds each finding's group. */
function join(one: Group, other: Group, groups: Group[]): Group {
  const [small, large] = one.members.length < other.members.length ? [one, other] : [other, one];
  for (const reviewer of small.reviewers) large.reviewers.add(reviewer);
  for (const member of small.members) {
    large.members.push(member);
    groups[member] = large;
  }
  for (const [neighbour, strength] of small.ties) {
    neighbour.ties.delete(small);
    if (neighbour !== large) tie(large, neighbour, strength);
  }
  return large;
}

function tie(one: Group, other: Group, strength: number): void {
  const sum = (one.ties.get(other) ?? 0) + strength;
  one.ties.set(other, sum);
  other.ties.set(one, sum);
}
