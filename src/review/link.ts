import type { Finding } from '../core/case.js';
import type { Claim } from '../core/events.js';
import { currentGist, gistOf, isLintOnly, LINT } from '../core/finding.js';
import { type FollowUp, SEVERITIES } from '../core/review.js';
import { groupFindings } from './grouping/group-findings.js';

export interface NewClaim {
  claim: Claim;
  /** The earlier finding that its reviewer says it repeats. */
  repeats: Finding | null;
  /** What its reviewer said of each earlier finding, by id. One that it let go is not this one. */
  said: Map<string, FollowUp['status']>;
  /** Two parts of one subject are reviewed apart, so one reviewer can raise a problem in both. */
  part: number;
}

/** Claims that describe one problem, and the finding that already does, if there is one. */
export interface Group {
  claims: Claim[];
  known: Finding | null;
}

/** A shorter quote, such as a closing brace, is the same by chance. */
const TELLING_QUOTE_LENGTH = 12;

export function groupAndLink(claims: NewClaim[], earlier: Finding[]): Group[] {
  const fromLint = claims.filter(({ claim }) => claim.reviewer === LINT);
  const fromModels = claims.filter(({ claim }) => claim.reviewer !== LINT);
  const clusters = groupFindings(fromModels.map(({ claim, part }) => entryOf(`${claim.reviewer} ${part}`, claim))).map(
    (indices) => indices.map((index) => fromModels[index] as NewClaim),
  );
  const candidates = earlier.filter((finding) => !isLintOnly(finding));
  const alike = alikeInWords(clusters, candidates);
  const declined = new Map(
    candidates
      .filter(({ state }) => state !== 'addressed')
      .flatMap((finding) => finding.claims.map((claim) => [quoteKey(claim), finding] as const)),
  );
  declined.delete('');

  const linked = clusters.map((members, at): Group => {
    // A reviewer that spoke of a finding, and lists another on the same line, means another.
    const sameQuote = members.flatMap(({ claim, said }) => {
      const one = declined.get(quoteKey(claim));
      return one && one.state !== 'open' && !said.has(one.id) ? one : [];
    });
    const guess = [alike.get(at), ...sameQuote].find((one) => one && mayBe(members, one));
    return {
      claims: members.map(({ claim }) => claim),
      known: members.find(({ repeats }) => repeats)?.repeats ?? guess ?? null,
    };
  });
  const knownToLint = lintFindingsByKey(earlier);
  return [
    ...linked,
    ...fromLint.map(({ claim }) => ({ claims: [claim], known: knownToLint.get(lintKey(claim)) ?? null })),
  ];
}

/** A guess must not file a worse claim under an answer that was given to a lesser one. */
function mayBe(members: NewClaim[], finding: Finding): boolean {
  if (members.some(({ said }) => (said.get(finding.id) ?? 'stands') !== 'stands')) return false;
  const now = gistOf(members.map(({ claim }) => claim)).severity;
  return finding.state === 'open' || SEVERITIES.indexOf(now) >= SEVERITIES.indexOf(currentGist(finding).severity);
}

/** Lint says the same thing in the same words, so its findings are matched exactly. */
export function lintKey({ path, title }: Pick<Claim, 'path' | 'title'>): string {
  return `${path}\n${title}`;
}

export function lintFindingsByKey(findings: Finding[]): Map<string, Finding> {
  return new Map(findings.filter(isLintOnly).map((finding) => [lintKey(currentGist(finding)), finding]));
}

/** For each cluster, by index, the earlier finding that it groups with. */
function alikeInWords(clusters: NewClaim[][], earlier: Finding[]): Map<number, Finding> {
  if (earlier.length === 0) return new Map();
  const entries = [
    ...clusters.map((members) => entryOf('now', gistOf(members.map(({ claim }) => claim)))),
    // Lines move between revisions, so an old one is no evidence.
    ...earlier.map((finding) => entryOf('earlier', { ...currentGist(finding), line: null })),
  ];
  return new Map(
    groupFindings(entries).flatMap((indices) => {
      const known = earlier[(indices.find((index) => index >= clusters.length) ?? -1) - clusters.length];
      return known ? indices.filter((index) => index < clusters.length).map((index) => [index, known] as const) : [];
    }),
  );
}

function entryOf(
  reviewer: string,
  { title, why, path, line }: Pick<Claim, 'title' | 'why' | 'path' | 'line'>,
): Parameters<typeof groupFindings>[0][number] {
  const text = why.includes(title) ? why : `${title}\n${why}`;
  return { reviewer, text, ...(path === null ? {} : { path }), ...(line === null ? {} : { line }) };
}

function quoteKey({ path, quote, grounding }: Claim): string {
  const packed = quote?.replace(/\s+/g, '') ?? '';
  return grounding !== 'missing' && packed.length >= TELLING_QUOTE_LENGTH ? `${path}\n${packed}` : '';
}
