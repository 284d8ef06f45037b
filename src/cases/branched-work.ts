import { type Case, listSubjectEvents, type Verdict } from '../core/case.js';
import type { CaseBrief } from '../core/case-brief.js';
import { memoize } from '../core/memoize.js';
import { rejectionsByPeople } from '../core/obstacles.js';
import { withoutMisledApprovals } from '../core/signing.js';
import { type ChangeSubject, sharesContent, versionKey } from '../core/subject.js';
import type { BranchSwitch } from '../git/reflog.js';
import { readIdentity, type Store } from '../git/repository.js';
import { formatAuthor } from '../ledger/commit.js';
import { type IndexKey, placeKey } from '../ledger/layout.js';
import type { Index } from './shared-files.js';

/*
 * People often start on the trunk, and make a branch only after the first review. The work goes with them, so what was
 * said against it must too. The rest of what happened on that branch, such as a colleague's work, stays there.
 */

export function branchKey(change: ChangeSubject, branch: string): IndexKey {
  return placeKey({ ...change, branch });
}

/** The cases of the branches that a change was taken from, each with only what still stands against that work. */
export function readSourceCases(store: Store, index: Index, now: ChangeSubject, arrivals: BranchSwitch[]): Case[] {
  const readUser = memoize(() => formatAuthor(readIdentity(store)));
  const starts = new Map(now.paths.map((entry) => [entry.path, versionKey(entry.old)]));
  // Had the earlier work landed, this change would start from another version of its files.
  const editsSameFile = ({ paths }: ChangeSubject): boolean =>
    paths.some((entry) => starts.get(entry.path) === versionKey(entry.old));
  const mayBear = ({ isLasting, openWork }: CaseBrief): boolean =>
    isLasting || (openWork?.kind === 'change' && editsSameFile(openWork));

  return arrivals.flatMap((arrival) => {
    const cases = index.indexed(branchKey(now, arrival.from), mayBear);
    const standing = findStandingRejections(cases, now);
    return cases.flatMap((kase) => {
      const taken = listSubjectEvents(kase).filter(({ subject: seen, at, by }) => {
        if (seen.kind !== 'change' || !editsSameFile(seen)) return false;
        return sharesContent(seen, now) || (Date.parse(at) < arrival.at && by === readUser());
      });
      if (taken.length === 0) return [];
      const digests = new Set<string | null | undefined>(taken.map(({ subject }) => subject.digest));
      return {
        ...kase,
        verdicts: kase.verdicts.filter(
          (one) => namesWhatItLifts(one) || (standing.has(one.id) && digests.has(one.subject?.digest)),
        ),
        findings: kase.findings.filter(({ objections }) => objections.some(({ digest }) => digests.has(digest))),
      };
    });
  });
}

/**
 * A person who lifts a rejection on the branch that the work went to has lifted it where it came from too. This gives
 * the cases in which they did so for a rejection in `found`, each with only those approvals.
 */
export function readLiftingCases(index: Index, now: ChangeSubject, departures: BranchSwitch[], found: Case[]): Case[] {
  if (departures.length === 0) return [];
  const standing = findStandingRejections(found, now);
  if (standing.size === 0) return [];
  const keys = [...new Set(departures.map(({ to }) => branchKey(now, to)))];
  index.prefetch(keys);
  const lifts = (one: Verdict): boolean => namesWhatItLifts(one) && one.supersedes.some((id) => standing.has(id));
  return keys
    .flatMap((key) => index.indexed(key, ({ isLasting }) => isLasting))
    .map((kase) => ({ ...kase, verdicts: kase.verdicts.filter(lifts), findings: [] }))
    .filter(({ verdicts }) => verdicts.length > 0);
}

/** The ids of the rejections by people that nothing in these cases has lifted. */
function findStandingRejections(cases: Case[], { digest }: ChangeSubject): Set<string> {
  const rejections = rejectionsByPeople({ digest, cases: [], past: withoutMisledApprovals(cases) });
  return new Set(rejections.map(({ verdict }) => verdict.id));
}

/** A person's approval with no `cleared` list ends every earlier rejection, so it must stay on its own branch. */
function namesWhatItLifts({ cleared, supersedes }: Verdict): boolean {
  return cleared !== undefined && supersedes.length > 0;
}
