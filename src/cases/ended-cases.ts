import { type Case, isClosed } from '../core/case.js';
import { type ChangeSubject, versionKey } from '../core/subject.js';
import { branchName, findTeamBranch, listBranches } from '../git/branches.js';
import { gitText } from '../git/git.js';
import type { Repository } from '../git/repository.js';
import { listTree } from '../git/trees.js';

export type CaseEnd = 'closed' | 'landed' | 'branch-gone';

/** Why each case that is no longer live has ended. However many there are, it takes only a few calls to git. */
export function findEnded(repo: Repository | null, cases: Case[]): Map<Case, CaseEnd> {
  const findEnd = repo && cases.some(({ subject }) => subject?.kind === 'change') ? makeEndFinder(repo) : null;
  const ended = new Map<Case, CaseEnd>();
  for (const kase of cases) {
    const end = isClosed(kase) ? 'closed' : kase.subject?.kind === 'change' && findEnd?.(kase.subject);
    // Damage wants attention, whatever became of the work.
    if (end && kase.problems.length === 0) ended.set(kase, end);
  }
  return ended;
}

function makeEndFinder(repo: Repository): (change: ChangeSubject) => CaseEnd | null {
  const branches = listBranches(repo);
  const names = new Set([...branches.keys()].map(branchName));
  const trunk = findTeamBranch(repo, branches);
  const files = trunk ? listTree(repo, trunk) : null;
  const merged = new Set(trunk ? gitText(repo, ['rev-list', trunk, '--']).split('\n') : []);

  function hasLanded({ paths, head, base, branch }: ChangeSubject): boolean {
    if (!files || !trunk) return false;
    // Content decides first, since a squash or a rebase leaves none of the reviewed commits.
    if (paths.every((entry) => versionKey(files.get(entry.path)) === versionKey(entry.new))) return true;
    const isMerged = merged.has(head ?? '') && (head !== base || branch === branchName(trunk));
    return isMerged && paths.every((entry) => versionKey(files.get(entry.path)) !== versionKey(entry.old));
  }

  return (change) => {
    if (hasLanded(change)) return 'landed';
    const hadBranch = change.head !== null && !/^(?:detached|pr-\d+)$/.test(change.branch);
    return hadBranch && !names.has(change.branch) ? 'branch-gone' : null;
  };
}
