import { type Case, listSubjectEvents } from '../core/case.js';
import type { CaseBrief } from '../core/case-brief.js';
import { memoize } from '../core/memoize.js';
import { type ChangeSubject, sharesContent, subjectPlace, versionKey } from '../core/subject.js';
import type { BranchSource } from '../git/reflog.js';
import { readIdentity, type Store } from '../git/repository.js';
import { formatAuthor } from '../ledger/commit.js';
import type { Index } from './shared-files.js';

/*
 * People often start on the trunk, and make a branch only after the first review. The work goes with them, so what was
 * said against it must too. The rest of what happened on that branch, such as a colleague's work, stays there.
 */

/** The cases of the branches that a change was taken from, each with only what was said against that work. */
export function readSourceCases(store: Store, index: Index, now: ChangeSubject, sources: BranchSource[]): Case[] {
  const readUser = memoize(() => formatAuthor(readIdentity(store)));
  const starts = new Map(now.paths.map((entry) => [entry.path, versionKey(entry.old)]));
  // Had the earlier work landed, this change would start from another version of its files.
  const editsSameFile = ({ paths }: ChangeSubject): boolean =>
    paths.some((entry) => starts.get(entry.path) === versionKey(entry.old));
  const mayBear = ({ isLasting, openWork }: CaseBrief): boolean =>
    isLasting || (openWork?.kind === 'change' && editsSameFile(openWork));

  return sources.flatMap((source) =>
    index.indexed(`place:${subjectPlace({ ...now, branch: source.branch })}`, mayBear).flatMap((kase) => {
      const taken = listSubjectEvents(kase).filter(({ subject: seen, at, by }) => {
        if (seen.kind !== 'change' || !editsSameFile(seen)) return false;
        return sharesContent(seen, now) || (Date.parse(at) < source.at && by === readUser());
      });
      return taken.length > 0 ? keepAbout(kase, new Set(taken.map(({ subject }) => subject.digest))) : [];
    }),
  );
}

function keepAbout(kase: Case, digests: Set<string | null>): Case {
  return {
    ...kase,
    // An approval of another revision may have lifted a rejection of these.
    verdicts: kase.verdicts.filter((one) => one.supersedes.length > 0 || digests.has(one.subject?.digest ?? null)),
    findings: kase.findings.filter(({ objections }) => objections.some(({ digest }) => digests.has(digest))),
  };
}
