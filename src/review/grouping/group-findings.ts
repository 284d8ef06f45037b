import { termCounts } from './terms.js';

export function groupFindings(
  findings: { reviewer: string; text: string; path?: string; line?: number }[],
): number[][] {
  const groups: { terms: Set<string>; members: number[] }[] = [];
  findings.forEach(({ text }, index) => {
    const terms = new Set(termCounts(text).keys());
    const overlap = (other: Set<string>) =>
      [...terms].filter((term) => other.has(term)).length / Math.sqrt(terms.size * other.size);
    const group = groups.find((other) => overlap(other.terms) >= 0.35);
    if (group) group.members.push(index);
    else groups.push({ terms, members: [index] });
  });
  return groups.map(({ members }) => members);
}
