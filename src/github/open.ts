import { secretsIn, withoutSecrets } from '../agents/error-text.js';
import { GainsayError } from '../core/errors.js';
import { makeSanitizer, type Sanitize } from '../formats/pull/sanitize.js';
import { tryGit } from '../git/git.js';
import { QUIET_FETCH } from '../git/partial-clone.js';
import { type Repository, resolveCommit } from '../git/repository.js';
import type { LedgerView } from '../ledger/view.js';
import { isSelected, type Selector } from '../subjects/select.js';
import { requireRepository, type Workspace } from '../workspace/workspace.js';
import { type PullFacts, type PullRequest, pullRequest } from './api/pull-request.js';
import { findTarget, type Target } from './api/target.js';
import { findToken, type Token } from './api/token.js';

/** A pull request whose commits are here. */
export interface Pull extends PullFacts {
  number: number;
  github: PullRequest;
  /** Refs of our own, for its head and for the branch that it would be merged into. */
  refs: { head: string; base: string };
  sanitize: Sanitize;
}

export interface PullView {
  number: number;
  url: string;
  /** The commit that was looked at. */
  head: string;
  base: string;
}

/** The API of a pull request, with the repository that it is in and the token for that. It makes no request. */
export function connectPull(
  workspace: Workspace,
  number: number,
): { github: PullRequest; target: Target; token: Token } {
  if (!Number.isInteger(number) || number < 1 || number >= 2 ** 31) {
    throw new GainsayError('usage', `A pull request has a number from 1 up, and ${number} is none.`);
  }
  const target = findTarget(requireRepository(workspace, 'a pull request'));
  const token = findToken(target.host, workspace.env);
  return { github: pullRequest({ target, token, number, workspace }), target, token };
}

/** Fetches a pull request. HEAD, the index, the work tree and the user's own refs stay as they are. */
export async function openPull(workspace: Workspace, number: number): Promise<Pull> {
  const { github, target, token } = connectPull(workspace, number);
  const repo = requireRepository(workspace, 'a pull request');
  const facts = await github.facts();
  const refs = { head: `refs/gainsay/pull/${number}`, base: `refs/gainsay/base/${number}` };
  // Once it is merged, the branch holds the change itself.
  const base = facts.isOpen ? `refs/heads/${facts.base.branch}` : facts.base.commit;
  const secrets = [token.value, ...secretsIn(workspace.env)];
  fetch(repo, target.remote, [`+refs/pull/${number}/head:${refs.head}`, `+${base}:${refs.base}`], secrets);
  if (resolveCommit(repo, refs.head) !== facts.head.commit) {
    throw new GainsayError(
      'pull-moved',
      `GitHub and remote ${target.remote} differ on the head of pull request ${number}. If it was just pushed to, run this again. ` +
        `Otherwise check that ${target.remote} is ${target.owner}/${target.repo}.`,
    );
  }
  const sanitize = makeSanitizer((text) => withoutSecrets(text, secrets));
  return { ...facts, number, github, refs, sanitize };
}

export function pullView({ number, url, head, base }: Pull): PullView {
  return { number, url, head: head.commit, base: base.branch };
}

/** The one case that `review` and `receive` share for a pull request. */
export function pullCaseName(view: LedgerView, { number }: Pull): string {
  return view.latest(`place:branch:pr-${number}`)?.label ?? `pr-${number}`;
}

function fetch(repo: Repository, remote: string, refspecs: string[], secrets: string[]): void {
  const flags = [...QUIET_FETCH, '--no-prune', '--refmap='];
  const { status, stderr } = tryGit(repo, ['fetch', ...flags, '--', remote, ...refspecs]);
  if (status === 0) return;
  throw new GainsayError(
    'fetch-failed',
    `The pull request could not be fetched from ${remote}. Check that "git fetch ${remote}" works, and run this again.\n${withoutSecrets(stderr, secrets)}`,
  );
}

/** A pull request as a change: its head against its base, under the base's policy, whatever is checked out. */
export async function selectPull(
  workspace: Workspace,
  options: Selector & { pr: number; policyFrom?: string | undefined },
): Promise<{ pull: Pull; selection: { commit: string; base: string; policyFrom: string } }> {
  if (isSelected(options)) {
    throw new GainsayError(
      'usage',
      '--pr chooses the change and its base. Drop the file, --staged, --base or --commit.',
    );
  }
  const pull = await openPull(workspace, options.pr);
  const { head, base } = pull.refs;
  return { pull, selection: { commit: head, base, policyFrom: options.policyFrom ?? base } };
}
