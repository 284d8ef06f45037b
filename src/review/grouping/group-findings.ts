import { type Groupable, type Link, linksBetween } from './links.js';

/** Above the value that scores best, because a wrong merge hides a finding and a missed one only repeats it. */
const THRESHOLD = 0.15;

interface Group {
  members: number[];
  /** The summed strength of the links to each other group. */
  ties: Map<Group, number>;
}

function tie(one: Group, other: Group, strength: number): void {
  const sum = (one.ties.get(other) ?? 0) + strength;
  one.ties.set(other, sum);
  other.ties.set(one, sum);
}

/**
 * Follows links from the strongest down, and joins two groups if their members are alike on average.
 * @benchmarked
 */
export function linkedGroups(count: number, links: Link[], threshold: number): number[][] {
  const groupOf = Array.from({ length: count }, (_, index): Group => ({ members: [index], ties: new Map() }));
  const ends = ({ one, other }: Link) => [groupOf[one], groupOf[other]] as [Group, Group];
  for (const link of links) tie(...ends(link), link.strength);
  for (const link of links.filter(({ strength }) => strength >= threshold).sort((a, b) => b.strength - a.strength)) {
    const [small, large] = ends(link).sort((a, b) => a.members.length - b.members.length);
    if ((small.ties.get(large) ?? 0) < threshold * small.members.length * large.members.length) continue;
    for (const member of small.members) {
      large.members.push(member);
      groupOf[member] = large;
    }
    for (const [neighbour, strength] of small.ties) {
      neighbour.ties.delete(small);
      if (neighbour !== large) tie(large, neighbour, strength);
    }
  }
  return [...new Set(groupOf)].map(({ members }) => members.sort((a, b) => a - b));
}

/** The findings that describe one problem, as groups of indices. Each index appears once, and groups are in order. */
export function groupFindings(findings: Groupable[]): number[][] {
  return linkedGroups(findings.length, linksBetween(findings), THRESHOLD);
}
