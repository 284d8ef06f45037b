import { connectPull } from '../src/github/open.js';
import { type GateResult, gate } from '../src/verdicts/gate.js';
import { openWorkspace } from '../src/workspace/workspace.js';
import { type Clone, git } from './clone.js';
import type { Change, Trigger } from './inputs.js';

/** The gate for one commit of a pull request, under the policy of its base branch. It needs git and no API. */
export async function gateChange(clone: Clone, { number, head, branch, closedBase }: Change): Promise<GateResult> {
  const [pull, base] = [`refs/gainsay/pull/${number}`, `refs/gainsay/base/${number}`];
  const start = closedBase ?? `refs/heads/${branch}`;
  git(clone, 'fetch', '--quiet', '--no-tags', 'origin', `+${head}:${pull}`, `+${start}:${base}`);
  // Commands that take no `policyFrom`, such as `prove` and `status`, find the base's policy and signers by these.
  git(clone, 'update-ref', `refs/remotes/origin/${branch}`, base);
  clone.env.GITHUB_BASE_REF = branch;
  const options = { ...clone, pr: number, base, policyFrom: base };
  const result = await gate({ ...options, commit: pull });
  if (result.state !== 'never-reviewed') return result;
  // An earlier revision's case may be named after the branch, which a detached HEAD takes from GITHUB_HEAD_REF.
  git(clone, 'update-ref', '--no-deref', 'HEAD', head);
  return gate({ ...options, commit: head });
}

/** The pull requests that a merge group would merge: the one that it was built for, and all ahead of that. */
export async function listQueued(clone: Clone, group: Extract<Trigger, { kind: 'queue' }>): Promise<Change[]> {
  const entries = await connectPull(openWorkspace(clone), group.number).github.queue();
  const last = entries.findIndex(({ merged }) => merged === group.commit);
  if (last < 0) throw new Error(`The merge queue no longer has the commit ${group.commit}.`);
  return entries
    .slice(0, last + 1)
    .map(({ number, head }) => ({ number, head, branch: group.branch, closedBase: null }));
}

export async function readChange(clone: Clone, number: number): Promise<Change> {
  const { head, base, isOpen } = await connectPull(openWorkspace(clone), number).github.facts();
  return { number, head: head.commit, branch: base.branch, closedBase: isOpen ? null : base.commit };
}
