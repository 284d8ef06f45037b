import { findCase } from '../src/cases/find-case.js';
import { errorMessage, hasCode } from '../src/core/errors.js';
import type { NextStep } from '../src/core/next-step.js';
import { openPull, type Pull, pullCaseName } from '../src/github/open.js';
import { postStatus } from '../src/github/post.js';
import { withPullDefaults } from '../src/github/review.js';
import { viewLedger } from '../src/ledger/view.js';
import type { ReviewResult } from '../src/review/result.js';
import type { GateResult } from '../src/verdicts/gate.js';
import { reviewAndProve } from '../src/workflows/prove/review-and-prove.js';
import { loadConfig } from '../src/workspace/config.js';
import { openWorkspace, type Workspace } from '../src/workspace/workspace.js';
import { type Clone, syncLedger, withSigningKey } from './clone.js';
import { gateChange } from './gate.js';
import type { Change, Inputs } from './inputs.js';
import { prepareToProve } from './prove.js';
import { annotate } from './runner.js';

/** Reviews, proves, pushes the ledger, asks the gate and posts. Every step is tried even if one before it failed. */
export async function reviewChange(
  clone: Clone,
  inputs: Inputs,
  change: Change,
): Promise<{ gate: GateResult; round: ReviewResult | null }> {
  const workspace = openWorkspace(clone);
  const pull = await openPull(workspace, change.number);
  if (pull.head.commit !== change.head) {
    throw new Error(`The head has moved on from ${change.head} to ${pull.head.commit}, which has a run of its own.`);
  }
  // What is posted goes by the base's signers.
  await loadConfig(workspace, pull.refs.base);
  const failures: string[] = [];
  const noteFailure = (error: unknown): null => {
    failures.push(errorMessage(error));
    return null;
  };

  const before = await gateChange(clone, change);
  // A person has had the last word, and running the job again is how they turn the check green.
  const isSettled = before.open && before.verdict?.source === 'person';
  const held = isSettled ? null : await holdRound(clone, workspace, pull, inputs).catch(noteFailure);
  const round = held === 'limit' ? null : held;
  // Pushing first means that the gate and the post see whatever reached the ledger during the round.
  await syncLedger(clone, inputs.push).catch(noteFailure);
  const gate = await gateChange(clone, change);
  if (held === 'limit' && gate.next?.action === 'review') gate.next = askForAnotherRound(pull);
  if (inputs.post) await post(workspace, pull, gate, round).catch(noteFailure);
  if (failures.length > 0) throw new Error(failures.join('\n'));
  return { gate, round };
}

/** Gives `limit` if the case has had as many rounds as policy allows. */
async function holdRound(
  clone: Clone,
  workspace: Workspace,
  pull: Pull,
  inputs: Inputs,
): Promise<ReviewResult | 'limit'> {
  const { head, base } = pull.refs;
  const reviewers = inputs.reviewers.length > 0 ? inputs.reviewers : undefined;
  const prove = inputs.author !== null && prepareToProve(clone, workspace, pull);
  const options = withPullDefaults(workspace, pull, {
    ...{ ...clone, pr: pull.number, commit: head, base, policyFrom: base },
    ...{ reviewers, prove, author: inputs.author ?? undefined },
  });
  try {
    return await withSigningKey(clone, inputs.signingKey, () => reviewAndProve(options));
  } catch (error) {
    if (!hasCode(error, 'round-limit')) throw error;
    annotate('warning', errorMessage(error));
    return 'limit';
  }
}

function askForAnotherRound({ number }: Pull): NextStep {
  const text = 'The limit on rounds is reached. Decide whether to hold another.';
  const command = `gainsay review --pr ${number} --another-round`;
  return { who: 'person', action: 'review', text, command, case: null, finding: null };
}

async function post(workspace: Workspace, pull: Pull, gate: GateResult, round: ReviewResult | null): Promise<void> {
  const view = viewLedger(workspace.store);
  const kase = findCase(view, round?.case ?? pullCaseName(view, pull)) ?? (gate.case && findCase(view, gate.case));
  if (!kase) return;
  const { open, in_the_way, next, subject } = gate;
  await postStatus(workspace, pull, { kase, commit: pull.head.commit, digest: subject.digest, open, in_the_way, next });
}
