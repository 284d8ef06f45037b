import { findCase } from '../cases/find-case.js';
import type { Case, Finding } from '../core/case.js';
import { GainsayError, withAdvice } from '../core/errors.js';
import { makeFingerprinter } from '../core/fingerprint.js';
import { counted, shellWord } from '../core/text.js';
import { answerPosts } from '../formats/pull/answer-posts.js';
import type { Conversation } from '../formats/pull/model.js';
import { type Remark, remarksIn } from '../formats/pull/remarks.js';
import { currentBranch, isAncestor } from '../git/repository.js';
import { viewLedger } from '../ledger/view.js';
import { type ReceiveOptions, receiveReview } from '../workflows/receive/command.js';
import { findBranchCase, labelFor } from '../workflows/receive/effects/branch-case.js';
import { outsideFindingId } from '../workflows/receive/effects/findings.js';
import { readIntake } from '../workflows/receive/effects/stored-intake.js';
import { endedResult, type StepResult } from '../workflows/runner/proceed.js';
import { ensureConfigLoaded } from '../workspace/config.js';
import { openWorkspace, refuseIfNested, type Workspace } from '../workspace/workspace.js';
import { fromRemarks, type Linked, newRemarks, pullIdentity } from './intake.js';
import { openPull, type Pull, type PullView, pullCaseName, pullView } from './open.js';

export interface PullReceiveOptions extends ReceiveOptions {
  pr: number;
  /** Reply on the pull request, once the run has ended. */
  post?: boolean | undefined;
}

export interface PullStepResult extends StepResult {
  pull: PullView;
  /** The URLs of what this call posted. */
  posted: string[];
}

/** Receives what is new on a pull request, or goes on with its unfinished run. */
export async function receivePull(options: PullReceiveOptions): Promise<PullStepResult> {
  const workspace = openWorkspace(options);
  refuseIfNested(workspace);
  await ensureConfigLoaded(workspace);
  if (options.source !== undefined || options.parentResolution !== undefined || options.abandon) {
    throw new GainsayError(
      'usage',
      '--pr is the review to receive. Drop the file, the case, --parent-resolution or --abandon.',
    );
  }
  const pull = await openPull(workspace, options.pr);
  const name = options.case ?? (await findPullCase(workspace, pull));
  const kase = findCase(viewLedger(workspace.store), name);
  const conversation = await pull.github.conversation();
  const linked = linkedRemarks(conversation, kase);
  const fresh = newRemarks(linked, kase, pull);
  if (fresh.length > 0) requireCheckedOut(workspace, pull);
  const result =
    fresh.length > 0
      ? await receiveReview(workspace, fromRemarks(fresh, pull), { ...options, case: kase ? name : options.case })
      : nothingNew(workspace, pull, name, linked);

  const view = { ...result, pull: pullView(pull), posted: [] };
  if (!options.post) return view;
  const command = `gainsay receive --pr ${pull.number} --post${options.case ? ` --case ${shellWord(name)}` : ''}`;
  if (result.step.kind === 'done') {
    // A run takes minutes, in which threads may have been resolved or answered.
    const now = fresh.length > 0 ? await pull.github.conversation() : conversation;
    return { ...view, posted: await postAnswers(workspace, pull, now, { name, command }) };
  }
  return { ...view, notices: [...result.notices, `When the run has ended, post its replies with: ${command}`] };
}

/** The case that has received this pull request before, or else that reviewed it, or else the branch's own. */
async function findPullCase(workspace: Workspace, pull: Pull): Promise<string> {
  const view = viewLedger(workspace.store);
  const hasReceived = ({ runs }: Case): boolean =>
    runs.some((run) => run.workflow === 'receive' && readIntake(run).identity === pullIdentity(pull));
  const reviewed = findCase(view, pullCaseName(view, pull));
  return (view.all().findLast(hasReceived) ?? reviewed)?.label ?? labelFor(await findBranchCase(workspace));
}

/** Each remark with its finding: the one that Gainsay posted as it, or the one that it became. */
function linkedRemarks(conversation: Conversation, kase: Case | null): Linked[] {
  const fingerprintFinding = kase && makeFingerprinter(kase);
  const byFingerprint = new Map(kase?.findings.map((finding) => [fingerprintFinding?.(finding), finding]));
  const byId = new Map(kase?.findings.map((finding) => [finding.id, finding]));
  const findFinding = ({ id, fingerprint }: Remark): Finding | undefined =>
    byId.get(outsideFindingId(id)) ?? byFingerprint.get(fingerprint ?? '');
  return remarksIn(conversation, (fingerprint) => byFingerprint.has(fingerprint)).map((remark) => ({
    remark,
    finding: findFinding(remark),
  }));
}

/** The branch may have gone ahead of what was pushed, or have been rebased since. */
function requireCheckedOut({ store }: Workspace, { number, head, base, refs }: Pull): void {
  const isItsBranch = head.branch !== base.branch && currentBranch(store) === head.branch;
  if (isItsBranch || isAncestor(store, head.commit, 'HEAD')) return;
  throw new GainsayError(
    'not-checked-out',
    `Comments are checked against your files, and those are not pull request ${number}. ` +
      `Run "gh pr checkout ${number}" or "git switch --detach ${refs.head}" first.`,
  );
}

function nothingNew(workspace: Workspace, { isFork }: Pull, name: string, linked: Linked[]): StepResult {
  const open = new Set(linked.flatMap(({ finding }) => (finding?.state === 'open' ? finding.label : [])));
  const rest =
    open.size > 0
      ? ` Still open: ${[...open].join(', ')}. Go back to them with: gainsay receive ${shellWord(name)}${isFork ? ' --check COMMAND' : ''}`
      : '';
  const text = `There is nothing new on the pull request.${rest}`;
  return endedResult({ workspace, label: name }, 'receive', { text, ok: open.size === 0 });
}

/** `command` is what posts the rest, should this fail. */
async function postAnswers(
  workspace: Workspace,
  { github, sanitize }: Pull,
  conversation: Conversation,
  { name, command }: { name: string; command: string },
): Promise<string[]> {
  const linked = linkedRemarks(conversation, findCase(viewLedger(workspace.store), name));
  const answered = linked.flatMap(({ remark, finding }) => (finding ? { remark, finding } : []));
  const posts = answerPosts(answered, conversation, sanitize);
  const urls: string[] = [];
  for (const { thread, body } of posts) {
    try {
      urls.push(await (thread ? github.reply(thread, body) : github.comment(body)));
    } catch (error) {
      const count = `${urls.length} of ${counted(posts.length, 'reply', 'replies')}`;
      throw withAdvice(error, `Posted ${count}. Every disposition is recorded, and "${command}" posts the rest.`);
    }
    workspace.progress({ kind: 'note', text: `Posted ${urls.length} of ${posts.length}: ${urls.at(-1)}` });
  }
  return urls;
}
