import { weightedTerms } from './terms.js';

export interface Groupable {
  reviewer: string;
  text: string;
  path?: string;
  line?: number;
}

/** How alike two findings are, by index. Findings with no link have nothing in common. */
export interface Link {
  one: number;
  other: number;
  strength: number;
}

interface Entry {
  index: number;
  finding: Groupable;
  /** Rarest term first. */
  vector: Map<string, number>;
}

/** Unseen findings assumed to exist, so that a term that two findings out of two share still has weight. */
const UNSEEN_FINDINGS = 10;
/** Shrinks the vectors of very short texts, in which one shared word would otherwise be a match. */
const BREVITY = 8;
/** Each finding is compared with at most this many others, which keeps the work linear. */
const CANDIDATES = 64;
const NEAR_LINES = 3;
const FAR_LINES = 30;

function entriesOf(findings: Groupable[]): Entry[] {
  const read = findings.map((finding) => ({ finding, terms: weightedTerms(finding.text) }));
  const holders = new Map<string, number>();
  for (const { terms } of read) for (const term of terms.keys()) holders.set(term, (holders.get(term) ?? 0) + 1);
  // A term in one finding is no more telling than a term in two, which is the least that a match takes.
  const rarity = (term: string) => Math.log((findings.length + UNSEEN_FINDINGS) / Math.max(holders.get(term) ?? 0, 2));
  return read.map(({ finding, terms }, index) => {
    const weights = [...terms].map(([term, weight]) => ({ term, weight: weight * rarity(term), rarity: rarity(term) }));
    const mass = Math.hypot(...terms.values()) ** 2;
    const length = Math.hypot(...weights.map(({ weight }) => weight)) * Math.sqrt(1 + BREVITY / mass);
    weights.sort((a, b) => b.rarity - a.rarity);
    return { index, finding, vector: new Map(weights.map(({ term, weight }) => [term, weight / length])) };
  });
}

/** Some reviewers give absolute paths, or a file's name alone. */
function sameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => `/${path.replaceAll('\\', '/').replace(/^\.?\//, '')}`) as [string, string];
  return a.endsWith(b) || b.endsWith(a);
}

/** Location scales what the words say and never replaces it: one line can hold two problems. */
function placeFactor(one: Groupable, other: Groupable): number {
  if (!one.path || !other.path) return 1;
  if (!sameFile(one.path, other.path)) return 0;
  if (!one.line || !other.line) return 1;
  const distance = Math.abs(one.line - other.line);
  if (distance <= NEAR_LINES) return 1.5;
  return distance <= FAR_LINES ? 1 : 0.6;
}

/** The cosine of two findings. The same words are a full match, however few; one shared word is none. */
function likeness(one: Entry, other: Entry): number {
  let sum = 0;
  let shared = 0;
  for (const [term, weight] of one.vector) {
    const product = weight * (other.vector.get(term) ?? 0);
    sum += product;
    if (product > 0) shared++;
  }
  if (shared === one.vector.size && shared === other.vector.size) return 1;
  return shared > 1 ? sum : 0;
}

/** Other reviewers' findings that share the rarest terms with this one. A reviewer seldom says one thing twice. */
function candidatesFor(entry: Entry, byTerm: Map<string, Entry[]>): Set<Entry> {
  const candidates = new Set<Entry>();
  for (const term of entry.vector.keys()) {
    for (const other of byTerm.get(term)?.slice(-CANDIDATES).reverse() ?? []) {
      if (other.finding.reviewer !== entry.finding.reviewer) candidates.add(other);
      if (candidates.size === CANDIDATES) return candidates;
    }
  }
  return candidates;
}

/** The links between findings of different reviewers: TF-IDF cosine, scaled by location. */
export function linksBetween(findings: Groupable[]): Link[] {
  // In order of text, near twins are neighbours in the index, and the order of arrival does not matter.
  const key = ({ finding }: Entry) =>
    `${finding.text.slice(0, 200)}\0${finding.path}\0${finding.line}\0${finding.reviewer}`;
  const entries = entriesOf(findings).sort((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
  const byTerm = new Map<string, Entry[]>();
  const links: Link[] = [];
  for (const entry of entries) {
    for (const other of candidatesFor(entry, byTerm)) {
      const strength = placeFactor(entry.finding, other.finding) * likeness(entry, other);
      if (strength > 0) links.push({ one: other.index, other: entry.index, strength });
    }
    for (const term of entry.vector.keys()) {
      const holders = byTerm.get(term);
      if (holders) holders.push(entry);
      else byTerm.set(term, [entry]);
    }
  }
  return links;
}
