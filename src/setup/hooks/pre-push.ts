import { GainsayError } from '../../core/errors.js';
import type { NextStep } from '../../core/next-step.js';
import { branchName, isLongLived, resolveRefName } from '../../git/branches.js';
import { gitText } from '../../git/git.js';
import { isAncestor, resolveCommit, type Store } from '../../git/repository.js';
import { LEDGER_REF, REMOTE_BRANCH } from '../../ledger/layout.js';
import { viewLedger } from '../../ledger/view.js';
import { findTrunk } from '../../subjects/change/choose-base.js';
import type { Selector } from '../../subjects/select.js';
import { type GateResult, gate } from '../../verdicts/gate.js';
import type { InTheWay } from '../../verdicts/in-the-way.js';
import { lacksOnlyApproval, orNullIfEmpty } from '../../verdicts/stack.js';
import { ensureConfigLoaded } from '../../workspace/config.js';
import { type Context, openWorkspace, requireRepository, type Workspace } from '../../workspace/workspace.js';

export interface PushedRef extends InTheWay {
  /** Its name on the remote. */
  ref: string;
  open: boolean;
  message: string;
  /** The files in which the push differs from what was reviewed. */
  changed: string[];
  /** What a review would have to cover, where one would help. */
  review: Selector | null;
}

/** One line of git's input to the hook. */
interface Update {
  local: string;
  tip: string;
  ref: string;
  /** What the remote has now. */
  before: string;
}

type RefResult = Omit<PushedRef, 'ref'>;

const LINE = /^(.+) ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})$/;

/** A signer cannot approve a branch that it does not have. */
const PUSH_FOR_SIGNER: NextStep = {
  who: 'person',
  action: 'verdict',
  text: 'A signer, such as CI or a maintainer, has to approve it. To give them the branch, push again with --no-verify.',
  command: null,
  case: null,
  finding: null,
};

/** Gates what each ref of a push would publish: its commits, whatever the work tree holds. */
export async function prePush(context: Context, input: string): Promise<{ open: boolean; refs: PushedRef[] }> {
  const workspace = openWorkspace(context);
  const repo = requireRepository(workspace, 'the pre-push hook');
  const refs: PushedRef[] = [];
  for (const update of input.split(/\r?\n/).filter(Boolean).map(parseUpdate)) {
    const { ref } = update;
    const isLedgerOrNotes =
      ref === `refs/heads/${REMOTE_BRANCH}` || ref === LEDGER_REF || ref.startsWith('refs/notes/');
    // A deletion has no commit, and nor has a tag of a file.
    const tip = isLedgerOrNotes ? null : resolveCommit(repo, update.tip);
    if (!tip) continue;
    // Git says `HEAD` for a push of that name.
    const local = update.local === 'HEAD' ? (resolveRefName(repo, 'HEAD') ?? 'HEAD') : update.local;
    const result = await gateRef(context, workspace, { ...update, local, tip }).catch((error): RefResult => {
      if (error instanceof GainsayError) return withoutGate(false, error.message);
      throw error;
    });
    const awaitsSigner =
      result.in_the_way.map(({ kind }) => kind).join() === 'unsigned' && !isLongLived(branchName(ref));
    refs.push({ ref, ...result, ...(awaitsSigner && { next: PUSH_FOR_SIGNER }) });
  }
  return { open: refs.every(({ open }) => open), refs };
}

function parseUpdate(line: string): Update {
  const [, local, tip = '', ref = '', before = ''] = LINE.exec(line) ?? [];
  if (local) return { local, tip, ref, before };
  throw new GainsayError(
    'usage',
    'The input must be what git gives a pre-push hook: two refs and two ids on each line.',
  );
}

/** The whole change decides if it has a verdict. Otherwise what the push adds may be approved as one, or commit by commit. */
async function gateRef(context: Context, workspace: Workspace, update: Update): Promise<RefResult> {
  const { local, tip } = update;
  await ensureConfigLoaded(workspace);
  const git = workspace.store;
  const bases = findBases(git, update);
  const [widest] = bases;
  if (!widest) return withoutGate(true, 'Not gated: a first push has nothing to be measured from.');
  // A branch's name leads to its case.
  const commit = local.startsWith('refs/heads/') ? local : tip;
  const gateChange = (selector: Selector): Promise<GateResult | null> =>
    orNullIfEmpty(gate({ ...context, ...selector }));
  const decides = (result: GateResult): boolean => result.open || !lacksOnlyApproval(result);

  const whole = await gateChange({ commit, base: widest });
  if (!whole) return withoutGate(true, `Nothing differs from ${widest}.`);
  if (decides(whole)) return fromGate(whole);
  const narrowest = bases.at(-1);
  const added = narrowest === widest ? null : await gateChange({ commit, base: narrowest });
  if (added && decides(added)) return fromGate(added);

  const closed = { ...fromGate(whole), review: { commit: commit.replace('refs/heads/', ''), base: widest } };
  const commits = gitText(git, ['rev-list', '--first-parent', tip, '--not', ...bases, '--'])
    .split('\n')
    .filter(Boolean);
  for (const one of commits) {
    const result = await gateChange({ commit: one });
    // A merge that changes no file undoes all that it merges, as `git merge -s ours` does.
    if (result ? !result.open : resolveCommit(git, `${one}^2`)) return closed;
  }
  return commits.length > 0 ? withoutGate(true, 'Each new commit was approved by itself.') : closed;
}

function fromGate({ open, message, changed, in_the_way, next }: GateResult): RefResult {
  return { open, message, changed, in_the_way, next, review: null };
}

function withoutGate(open: boolean, message: string): RefResult {
  return { open, message, changed: [], in_the_way: [], next: null, review: null };
}

/** What to measure from, widest first: the branch's trunk, and what the remote's ref holds now. */
function findBases(git: Store, { local, tip, ref, before }: Update): string[] {
  // What goes straight to a long-lived branch is measured from the team's trunk, and not from one that its author chose.
  const isOwn = local.startsWith('refs/heads/') && !isLongLived(branchName(ref));
  const usual = findTrunk(git, viewLedger(git), { branch: isOwn ? branchName(local) : null, head: tip });
  // A local default branch that holds the tip says nothing of what has been published.
  const counts = usual && (resolveCommit(git, `refs/remotes/${usual}`) || !isAncestor(git, tip, usual));
  const bases = [counts ? usual : null, resolveCommit(git, before)].filter((base) => base !== null);
  if (bases.length > 0) return bases;
  const fresh = gitText(git, ['rev-list', '--boundary', tip, '--not', '--remotes', '--']);
  if (fresh === '') return [tip];
  const published = /^-(\w+)/m.exec(fresh)?.[1];
  if (published || /^0+$/.test(before)) return published ? [published] : [];
  throw new GainsayError('unknown-ref', 'The remote has commits that are not here. Fetch them first.');
}
