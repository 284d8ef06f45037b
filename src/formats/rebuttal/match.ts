import { type Label, nameWords } from './label.js';

/** A finding that a rebuttal file may answer. */
export interface RebuttalTarget {
  /** Such as `F3`, or `F3@ab12`. */
  id: string;
  title: string;
  /** `position` counts from 1 in that reviewer's own list. */
  claims: { reviewer: string; position: number; text: string }[];
}

export type Match = { ids: string[] } | { cause: string };

/** The share of an entry's words that a finding must have, when the entry's number also points to it. */
const CONFIRMS = 0.25;
/** The share that it must have when there is no such number. */
const IDENTIFIES = 0.65;
/** A score above this share of the best one is too close to tell apart from it. */
const MARGIN = 0.6;
const STOP_WORDS = new Set(
  `a an and are as at be been but by can did do does for from had has have if in into is it its no not of on or s should
  so t than that the their there this to was were when which will with would`.split(/\s+/),
);
const UNCERTAIN = { cause: 'It matches no finding for certain. Start it with the label of one, such as F1.' };

export type Matcher = ReturnType<typeof makeMatcher>;

export function makeMatcher(findings: RebuttalTarget[]) {
  const indexed = findings.map(({ id, title, claims }) => ({
    id,
    terms: extractTerms([title, ...claims.map(({ text }) => text)].join(' ')),
    claims: claims.map(({ reviewer, position }) => ({ reviewer, names: listNames(reviewer), position })),
  }));
  const counts = new Map<string, number>();
  for (const term of indexed.flatMap(({ terms }) => [...terms])) counts.set(term, (counts.get(term) ?? 0) + 1);
  // A word that many findings share says little about which is meant.
  const weigh = (terms: string[]) => terms.reduce((sum, term) => sum + (counts.get(term) ?? 1) ** -0.5, 0);
  const claimsBy = (finding: (typeof indexed)[number], reviewers: string[]) =>
    finding.claims.filter(({ names }) => names.some((name) => reviewers.includes(name)));
  const byReviewers = new Map([['', indexed]]);

  function raisedBy(reviewers: string[]): typeof indexed {
    const raised =
      byReviewers.get(reviewers.join()) ?? indexed.filter((finding) => claimsBy(finding, reviewers).length > 0);
    byReviewers.set(reviewers.join(), raised);
    return raised;
  }

  /** A number means something only in one reviewer's list. */
  function findByNumber(reviewers: string[], numbers: number[]): string[] {
    const claims = indexed.flatMap((finding) =>
      claimsBy(finding, reviewers).map((claim) => ({ ...claim, id: finding.id })),
    );
    if (new Set(claims.map(({ reviewer }) => reviewer)).size !== 1) return [];
    const ids = numbers.flatMap((number) => claims.find(({ position }) => position === number)?.id ?? []);
    return ids.length === numbers.length ? ids : [];
  }

  function findByWords(description: string, reviewers: string[], expected: string | undefined): string | null {
    const terms = [...extractTerms(description)];
    if (!terms.some((term) => counts.has(term))) return null;
    const total = weigh(terms);
    const scores = raisedBy(reviewers).map(({ id, terms: known }) => {
      const shared = terms.filter((term) => known.has(term));
      return { id, shared: shared.length, score: weigh(shared) / total };
    });
    const [best, second] = scores.toSorted((a, b) => b.score - a.score);
    if (!best) return null;
    const own = scores.find(({ id }) => id === expected);
    if (own && own.score >= CONFIRMS && own.score >= best.score * MARGIN) return own.id;
    const standsOut = best.score >= IDENTIFIES && (second?.score ?? 0) <= best.score * MARGIN;
    return standsOut && best.shared >= (best.score === 1 ? 2 : 3) ? best.id : null;
  }

  return {
    /** The words in the names of the reviewers who raised something. */
    reviewerNames: new Set(indexed.flatMap(({ claims }) => claims.flatMap(({ names }) => names))),
    /** The findings that these reviewers raised, or all for no names. */
    raisedBy: (reviewers: string[]) => raisedBy(reviewers).map(({ id }) => id),
    match({ ids, reviewers, numbers }: Label, descriptions: string[]): Match {
      if (ids.length > 0) return findByLabel(ids, findings);
      const expected = numbers.length > 0 ? findByNumber(reviewers, numbers) : [];
      if (expected.length > 1 || (expected.length === 1 && descriptions.length === 0)) return { ids: expected };
      if (numbers.length > 1) return UNCERTAIN;
      const [id, other] = new Set(descriptions.flatMap((text) => findByWords(text, reviewers, expected[0]) ?? []));
      return id && !other ? { ids: [id] } : UNCERTAIN;
    },
  };
}

function findByLabel(labels: string[], findings: RebuttalTarget[]): Match {
  const ids: string[] = [];
  for (const label of labels) {
    const wanted = label.toLowerCase();
    const exact = findings.filter(({ id }) => id.toLowerCase() === wanted);
    const fitting = exact.length > 0 ? exact : findings.filter(({ id }) => id.toLowerCase().startsWith(`${wanted}@`));
    const [only, other] = fitting;
    if (!only) return { cause: `There is no finding ${label} to answer.` };
    if (other) return { cause: `${label} may be ${fitting.map(({ id }) => id).join(' or ')}. Write it in full.` };
    ids.push(only.id);
  }
  return { ids };
}

/** `codex:gpt-5` goes by `codex` and by `gpt`. */
function listNames(reviewer: string): string[] {
  const words = nameWords(reviewer);
  return words.length > 1 ? words.filter((word) => !/^\d/.test(word)) : words;
}

function extractTerms(text: string): Set<string> {
  const words = nameWords(text.replace(/(?<=[a-z])(?=[A-Z])/g, ' ')).filter((word) => !STOP_WORDS.has(word));
  return new Set(words.map((word) => word.replace(/(?<=.{3})(?:ing|ed|es|e|s)$/, '').slice(0, 6)));
}
