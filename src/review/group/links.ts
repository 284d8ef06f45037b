import { addToList } from '../../core/lists.js';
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
/** Nearness counts for little, because one line often holds two problems. */
const PLACE_FACTORS = { near: 1.1, neutral: 1, far: 0.6, otherFile: 0 };
/** One reviewer may cite a cause and another its effect, far away. With this many terms in common, distance costs little. */
const MANY_SHARED = 8;
const MANY_SHARED_FACTOR = 0.8;
/** The numbers of distinct terms up to which a finding is short, and from which it is long. */
const SHORT_TERMS = 18;
const LONG_TERMS = 28;

function toEntries(findings: Groupable[]): Entry[] {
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
export function sameFile(one: string, other: string): boolean {
  const [a, b] = [one, other].map((path) => `/${path.replaceAll('\\', '/').replace(/^\.?\//, '')}`) as [string, string];
  return a.endsWith(b) || b.endsWith(a);
}

/** The TF-IDF cosine of two findings, scaled by what their places say. */
function linkStrength(one: Entry, other: Entry): number {
  let cosine = 0;
  let shared = 0;
  for (const [term, weight] of one.vector) {
    const product = weight * (other.vector.get(term) ?? 0);
    cosine += product;
    if (product > 0) shared++;
  }
  const place = comparePlaces(one.finding, other.finding);
  // The same words are a full match, however few. Said of two files, they are one mistake that needs two fixes.
  if (shared === one.vector.size && shared === other.vector.size) return PLACE_FACTORS[place];
  if (shared < 2) return 0;
  const placeFactor = Math.max(PLACE_FACTORS[place], shared >= MANY_SHARED ? MANY_SHARED_FACTOR : 0);
  return cosine * placeFactor * (one.finding.path && other.finding.path ? lengthFactor(one, other) : 1);
}

function comparePlaces(one: Groupable, other: Groupable): keyof typeof PLACE_FACTORS {
  if (!one.path || !other.path) return 'neutral';
  if (!sameFile(one.path, other.path)) return 'otherFile';
  if (!one.line || !other.line) return 'neutral';
  const distance = Math.abs(one.line - other.line);
  if (distance <= NEAR_LINES) return 'near';
  return distance <= FAR_LINES ? 'neutral' : 'far';
}

/**
 * A long finding about a file also explains what is around the problem, and shares those words with every other finding
 * there. The factor falls from 1 for short findings to two thirds for long ones.
 */
function lengthFactor(one: Entry, other: Entry): number {
  const terms = (one.vector.size + other.vector.size) / 2;
  const longness = (terms - SHORT_TERMS) / (LONG_TERMS - SHORT_TERMS);
  return 1 / (1 + Math.min(Math.max(longness, 0), 1) / 2);
}

/** Other reviewers' findings that share the rarest terms with this one. */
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

/** The links between findings of different reviewers. */
export function linksBetween(findings: Groupable[]): Link[] {
  // In order of text, near twins are neighbours in the index, and the order of arrival does not matter.
  const key = ({ finding }: Entry) =>
    `${finding.text.slice(0, 200)}\0${finding.path}\0${finding.line}\0${finding.reviewer}`;
  const entries = toEntries(findings).sort((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
  const byTerm = new Map<string, Entry[]>();
  const links: Link[] = [];
  for (const entry of entries) {
    for (const other of candidatesFor(entry, byTerm)) {
      const strength = linkStrength(entry, other);
      if (strength > 0) links.push({ one: other.index, other: entry.index, strength });
    }
    for (const term of entry.vector.keys()) addToList(byTerm, term, entry);
  }
  return links;
}
