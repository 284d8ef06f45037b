import { readCase } from '../../../cases/find-case.js';
import { maskCredentials } from '../../../credentials/mask.js';
import { viewLedger } from '../../../ledger/view.js';
import { type FixRuns, runWithAndWithoutFix } from '../../../proof/prove-fix.js';
import { rerunBeforeRound } from '../../../proof/rerun.js';
import { openCheckout } from '../../../subjects/select.js';
import type { EffectHandlers, RunContext } from '../../runner/driver.js';
import type { Baseline, FixClaim, FixResult, ReceiveEffects } from '../flow/contract.js';
import { currentChange } from './branch-case.js';
import { lookAtCheckout } from './checkout-state.js';
import { judgeFixes, proven, toBaseline, unproven } from './judge-fixes.js';
import { readIntake } from './stored-intake.js';

/* `receive` proves a fix as `prove` does: by its reproduction if it has one, and otherwise by the user's own tests. */

export async function runBaselines(commands: string[], context: RunContext): Promise<Baseline[]> {
  const { tree } = readIntake(context.run).start;
  const baselines: Baseline[] = [];
  for (const command of commands)
    baselines.push(toBaseline(await runCheck(command, { reviewedTree: tree, fixedTree: tree }, context)));
  return baselines;
}

export const proveFixes: EffectHandlers<ReceiveEffects>['prove-fixes'] = async ({ baselines, fixes }, context) => {
  const { intake, state } = lookAtCheckout(context);
  // With no test to see fail, one run of each check is enough.
  const reviewedTree = fixes.some(({ failure_text }) => failure_text) ? intake.start.tree : state.tree;
  const trees = { reviewedTree, fixedTree: state.tree, testFiles: fixes.flatMap(({ test_files }) => test_files) };
  const checks: FixRuns[] = [];
  for (const { command, failures } of baselines)
    checks.push({ ...(await runCheck(command, trees, context)), failedBefore: failures });
  return { tree: state.tree, ...judgeFixes(fixes, checks, await judgeByReproductions(fixes, context)) };
};

async function runCheck(
  masked: string,
  trees: { reviewedTree: string; fixedTree: string; testFiles?: string[] },
  { workspace, settings, config, scratch, timeoutSeconds: seconds }: RunContext,
): Promise<FixRuns> {
  // The ledger has the commands masked. This machine has them as the user gave them.
  const given = [...(settings.checks ?? []), ...Object.values(config.checks ?? {})];
  const command = given.find((one) => maskCredentials(one) === masked) ?? masked;
  const checkout = openCheckout(workspace, scratch, true);
  const runs = await runWithAndWithoutFix(workspace, checkout, { ...trees, command, seconds });
  return { ...runs, command: masked };
}

/** What each finding's reproduction shows now. One that could not be run leaves its finding to the checks. */
async function judgeByReproductions(fixes: FixClaim[], context: RunContext): Promise<Map<string, FixResult>> {
  const { workspace, config, scratch, kase } = context;
  const hasReproduction = ({ id, reproduction }: (typeof kase.findings)[number]): boolean =>
    reproduction !== null && fixes.some(({ finding }) => finding === id);
  const findings = kase.findings.filter(hasReproduction);
  const subject = findings.length > 0 ? await currentChange(workspace) : null;
  if (!subject) return new Map();
  await rerunBeforeRound(workspace, { cases: [{ ...kase, findings }], subject, config, scratch });

  const results = new Map<string, FixResult>();
  for (const { id, reproduction } of readCase(viewLedger(workspace.store), kase).findings.filter(hasReproduction)) {
    const now = reproduction?.trials.findLast(({ run }) => run.tree === subject.new_tree);
    const failed = reproduction?.trials.findLast(({ result }) => result === 'fails')?.run;
    const test_files = reproduction?.files.map(({ path }) => path) ?? [];
    if (now?.result === 'passes' && failed)
      results.set(id, proven({ kind: 'proven', test_files, failed, passed: [now.run] }));
    else if (now?.result === 'fails') results.set(id, unproven('Its reproduction still fails.', now.run));
    else if (!fixes.some(({ finding, failure_text }) => finding === id && failure_text)) {
      const reason = `Its reproduction showed nothing. ${now?.reason ?? 'It could not be run here.'}`;
      results.set(id, unproven(reason, now?.run ?? failed));
    }
  }
  return results;
}
