import { recordEvents } from '../../../cases/record.js';
import type { Case, Finding } from '../../../core/case.js';
import { GainsayError } from '../../../core/errors.js';
import type { EventBody } from '../../../core/events.js';
import { memoize } from '../../../core/memoize.js';
import { stillFails } from '../../../core/reproduction.js';
import type { ChangeSubject } from '../../../core/subject.js';
import type { Checkout } from '../../../git/work-tree.js';
import { judgeFix, runWithAndWithoutFix } from '../../../proof/prove-fix.js';
import type { Workspace } from '../../../workspace/workspace.js';
import { findReviewedChange } from './revisions.js';

export interface OwnTests {
  command: string;
  /** Text that the command must print without the fix. */
  failure: string | undefined;
  seconds: number;
}

/** Proves the user's fixes with the user's own tests, and records what came of it for each finding. */
export async function proveWithOwnTests(
  workspace: Workspace,
  checkout: Checkout,
  { kase, findings, current }: { kase: Case; findings: Finding[]; current: ChangeSubject },
  { command, failure, seconds }: OwnTests,
): Promise<void> {
  const runOn = memoize((reviewedTree: string) =>
    runWithAndWithoutFix(workspace, checkout, { command, reviewedTree, fixedTree: current.new_tree, seconds }),
  );
  for (const finding of findings) {
    if (stillFails(finding, current.digest)) {
      workspace.warn(`${finding.label} has a reproduction that has not passed, and no other test can close it.`);
      continue;
    }
    const verdict = judgeFix(await runOn(requireReviewedTree(workspace, kase, finding)), failure);
    const text = `Gainsay saw a check fail without the fix and pass with it: ${command}`;
    const disposition = { workflow: 'prove', result: 'passes', proof: verdict.proof, text } as const;
    const event: EventBody = verdict.proof
      ? { type: 'finding.answered', finding: finding.id, disposition }
      : { type: 'finding.not-reproduced', finding: finding.id, reason: verdict.reason, run: verdict.run };
    await recordEvents(workspace, kase, event);
  }
}

function requireReviewedTree(workspace: Workspace, kase: Case, finding: Finding): string {
  const reviewed = findReviewedChange(workspace, kase, finding);
  if (reviewed) return reviewed.new_tree;
  throw new GainsayError(
    'revision-gone',
    `The code on which ${finding.label} was raised is not in this clone, so the check cannot be run without the fix. Prove it where it was reviewed.`,
  );
}
