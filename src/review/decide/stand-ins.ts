import { canBlock, DEFAULT_BLOCK_ON } from '../../core/blocking.js';
import type { Case, Finding, Round } from '../../core/case.js';
import type { Claim, EventOf } from '../../core/events.js';
import { LINT } from '../../core/finding.js';
import { isAtLeast, type Severity } from '../../core/review.js';
import type { Group } from '../group/link-to-earlier.js';
import { NOTHING_LISTED } from '../read/draft.js';

export type Received = EventOf<'review.received'>;

/** A round that is being closed, and the findings that its reviewers can name by label. */
export interface Closing {
  kase: Case;
  round: Round;
  findByLabel(label: string | null): Finding | null;
}

/** A request for changes that lists nothing serious counts as one major finding, so that it has to be answered. */
export function makeStandIns({ kase, round, findByLabel }: Closing, reviews: Received[], groups: Group[]): Group[] {
  const threshold: Severity = round.block_on === 'blocker' ? DEFAULT_BLOCK_ON : (round.block_on ?? DEFAULT_BLOCK_ON);
  const isExplained = ({ reading: { findings, earlier } }: Received): boolean =>
    findings.some(({ severity, needs_person }) => needs_person || isAtLeast(severity, threshold)) ||
    earlier.some(({ id, status }) => {
      const finding = findByLabel(id);
      return status === 'stands' && finding !== null && canBlock(finding, threshold);
    });
  const requests = reviews.filter(({ reviewer, reading }) => reviewer !== LINT && reading.verdict === 'changes');
  // A minor finding that another reviewer took for a serious one blocks as well.
  const inSeriousGroups = groups
    .filter(({ claims }) => claims.some(({ severity, stand_in }) => !stand_in && isAtLeast(severity, threshold)))
    .flatMap(({ claims }) => claims);
  const explained = new Set([...requests.filter(isExplained), ...inSeriousGroups].map(({ reviewer }) => reviewer));
  const unexplained = new Map(
    requests.filter(({ reviewer }) => !explained.has(reviewer)).map((one) => [one.reviewer, one]),
  );

  return [...unexplained.values()].map(({ reviewer, reading }) => {
    const listed = round.reviews.filter((one) => one.reviewer === reviewer).flatMap((one) => one.reading.findings);
    const claim: Claim = {
      title: listed.length > 0 ? `${reviewer} asks for changes` : reading.summary || NOTHING_LISTED,
      severity: 'major',
      why: listed.length > 0 ? `It lists nothing major, and still does not approve. ${reading.summary}`.trim() : '',
      ...{ path: null, line: null, quote: null, fix: '', needs_person: false },
      ...{ reviewer, position: listed.length + 1, grounding: 'none', stand_in: true },
    };
    const isSame = ({ claims: [first], state }: Finding): boolean =>
      state === 'open' && first?.stand_in === true && first.path === null && first.reviewer === reviewer;
    return { claims: [claim], known: kase.findings.find(isSame) ?? null };
  });
}
