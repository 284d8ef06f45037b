import type { Finding } from '../../core/case.js';
import type { Claim } from '../../core/events.js';
import { isLintOnly, LINT, summarizeClaims, summarizeFinding } from '../../core/finding.js';
import type { FollowUp } from '../../core/review.js';
import { groupFindings } from './group-findings.js';
import { type Groupable, sameFile } from './links.js';

export interface NewClaim {
  claim: Claim;
  /** The earlier finding that its reviewer says it repeats. */
  repeats: Finding | null;
  /** What its reviewer said of each earlier finding, by id. The claim cannot repeat one that it closed. */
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

/** Groups a round's new claims, and links each group to the finding that it repeats. */
export function groupAndLink(claims: NewClaim[], earlier: Finding[], round: string): Group[] {
  const fromLint = claims.filter(({ claim }) => claim.reviewer === LINT);
  const fromModels = claims.filter(({ claim }) => claim.reviewer !== LINT);
  const candidates = earlier.filter((finding) => !isLintOnly(finding));
  const knownToLint = lintFindingsByKey(earlier);
  return [
    ...linkToEarlier(clusterClaims(fromModels).flatMap(splitByLabel), candidates, round),
    ...fromLint.map(({ claim }) => ({ claims: [claim], known: knownToLint.get(lintKey(claim)) ?? null })),
  ];
}

function clusterClaims(claims: NewClaim[]): NewClaim[][] {
  const distinct = gatherCopies(claims);
  const entries = distinct.map(([{ claim }]) => toGroupable(claim.reviewer, claim));
  return groupFindings(entries).map((indices) => indices.flatMap((index) => distinct[index] ?? []));
}

/** A reviewer that gives the same title and place for two parts of a subject has made one finding, and sent it twice. */
function gatherCopies(claims: NewClaim[]): [NewClaim, ...NewClaim[]][] {
  const distinct: [NewClaim, ...NewClaim[]][] = [];
  const firsts = new Map<string, NewClaim[]>();
  for (const one of claims) {
    const key = copyKey(one.claim);
    const copies = firsts.get(key);
    if (copies?.every(({ part }) => part !== one.part)) {
      copies.push(one);
      continue;
    }
    const alone: [NewClaim] = [one];
    distinct.push(alone);
    if (!copies) firsts.set(key, alone);
  }
  return distinct;
}

function copyKey({ reviewer, path, line, title }: Claim): string {
  return JSON.stringify([reviewer, path, line, title]);
}

/** Claims that name different earlier findings are different problems, however alike their words. */
function splitByLabel(members: NewClaim[]): NewClaim[][] {
  const named = [...new Set(members.flatMap(({ repeats }) => repeats ?? []))];
  if (named.length < 2) return [members];
  return named.map((finding) => members.filter(({ repeats }) => (repeats ?? named[0]) === finding));
}

/** Links by the label that a reviewer gave, else by like words, else by a quote. Each reviewer gets one link to a finding. */
function linkToEarlier(clusters: NewClaim[][], earlier: Finding[], round: string): Group[] {
  const slot = (finding: Finding, { reviewer }: Claim): string => `${finding.id} ${reviewer}`;
  // A round closes again when a failed call is repeated, so some of its claims may be on record already.
  const taken = new Set(
    earlier.flatMap((finding) =>
      finding.claims.flatMap((claim) => (claim.round === round ? slot(finding, claim) : [])),
    ),
  );
  const known = new Map<NewClaim[], Finding>();
  const link = (members: NewClaim[], finding: Finding | null | undefined): void => {
    if (!finding || known.has(members)) return;
    const isSecond = (claim: Claim): boolean =>
      taken.has(slot(finding, claim)) &&
      !finding.claims.some((other) => other.round === round && copyKey(other) === copyKey(claim));
    if (members.some(({ claim }) => isSecond(claim))) return;
    for (const { claim } of members) taken.add(slot(finding, claim));
    known.set(members, finding);
  };
  const guess = (members: NewClaim[], finding: Finding | undefined): void => {
    if (finding && mayRepeat(members, finding)) link(members, finding);
  };

  const alike = alikeInWords(clusters, earlier);
  const named = (members: NewClaim[]) => members.find(({ repeats }) => repeats)?.repeats;
  // If a reviewer gives one label to two findings, the one in the earlier finding's words keeps it.
  for (const members of clusters) if (named(members) === alike.get(members)) link(members, named(members));
  for (const members of clusters) link(members, named(members));
  for (const members of clusters) guess(members, alike.get(members));
  const declined = declinedByQuote(earlier);
  for (const members of clusters) {
    for (const { claim, said } of members) {
      const finding = declined.get(quoteKey(claim));
      // A reviewer that spoke of a finding, and lists another on the same line, means another.
      if (finding && !said.has(finding.id)) guess(members, finding);
    }
  }
  return clusters.map((members) => ({ claims: members.map(({ claim }) => claim), known: known.get(members) ?? null }));
}

/** The findings that the author declined, by what they quote. A quote that an open finding has since shared is no guide. */
function declinedByQuote(findings: Finding[]): Map<string, Finding> {
  const byQuote = new Map(
    findings
      .filter(({ state }) => state !== 'addressed')
      .flatMap((finding) => finding.claims.map((claim) => [quoteKey(claim), finding] as const)),
  );
  return new Map([...byQuote].filter(([key, { state }]) => key !== '' && state !== 'open'));
}

/**
 * Whether a guess may link these claims to a finding. It stays within a file. It must not file a worse claim under the
 * answer to a lesser one, nor let a small remark bring back a serious finding that was answered.
 */
function mayRepeat(members: NewClaim[], finding: Finding): boolean {
  if (members.some(({ said }) => (said.get(finding.id) ?? 'stands') !== 'stands')) return false;
  const isInItsFile = ({ claim }: NewClaim): boolean =>
    finding.claims.some(({ path }) => !path || !claim.path || sameFile(path, claim.path));
  if (!members.some(isInItsFile)) return false;
  if (finding.state === 'open') return true;
  const now = summarizeClaims(members.map(({ claim }) => claim)).severity;
  const before = summarizeFinding(finding).severity;
  return now === before || (now === 'major' && before === 'blocker') || (now === 'question' && before === 'minor');
}

/** Lint says the same thing in the same words, so its findings are matched exactly. */
export function lintKey({ path, title }: Pick<Claim, 'path' | 'title'>): string {
  return `${path}\n${title}`;
}

export function lintFindingsByKey(findings: Finding[]): Map<string, Finding> {
  return new Map(findings.filter(isLintOnly).map((finding) => [lintKey(summarizeFinding(finding)), finding]));
}

/** The earlier finding that each cluster groups with. No two clusters get the same one. */
function alikeInWords(clusters: NewClaim[][], earlier: Finding[]): Map<NewClaim[], Finding> {
  if (earlier.length === 0) return new Map();
  const entries = [
    ...clusters.map((members) => toGroupable('now', summarizeClaims(members.map(({ claim }) => claim)))),
    // Lines move between revisions, so an old one is no evidence.
    ...earlier.map((finding) => toGroupable('earlier', { ...summarizeFinding(finding), line: null })),
  ];
  return new Map(
    groupFindings(entries).flatMap(([first = -1, second = -1]) => {
      const [members, finding] = [clusters[first], earlier[second - clusters.length]];
      return members && finding ? [[members, finding] as const] : [];
    }),
  );
}

function toGroupable(
  reviewer: string,
  { title, why, path, line }: Pick<Claim, 'title' | 'why' | 'path' | 'line'>,
): Groupable {
  const text = why.includes(title) ? why : `${title}\n${why}`;
  return { reviewer, text, ...(path === null ? {} : { path }), ...(line === null ? {} : { line }) };
}

function quoteKey({ path, quote, grounding }: Claim): string {
  const packed = quote?.replace(/\s+/g, '') ?? '';
  return grounding !== 'missing' && packed.length >= TELLING_QUOTE_LENGTH ? `${path}\n${packed}` : '';
}
