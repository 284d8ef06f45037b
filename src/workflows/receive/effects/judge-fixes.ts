import type { CheckRun } from '../../../core/proof.js';
import { type FixRuns, failsAsBefore, judgeFix } from '../../../proof/prove-fix.js';
import { failingLines, findNewFailure, listFailures } from '../../../proof/read-output.js';
import type { Baseline, FixClaim, FixResult } from '../flow/contract.js';

/* What the runs of the checks show about each fix. These rules do no I/O. */

export function toBaseline(runs: FixRuns): Baseline {
  const { code, output } = runs.withFix;
  return { ...toRecord(runs), failures: code === 0 || code === null ? null : listFailures(output) };
}

/** `byReproduction` has the results, by finding, that a reproduction has given already. */
export function judgeFixes(
  fixes: FixClaim[],
  checks: FixRuns[],
  byReproduction: Map<string, FixResult>,
): { runs: CheckRun[]; results: FixResult[] } {
  const broken = findBrokenCheck(checks);
  const results = fixes.map((fix) => broken ?? byReproduction.get(fix.finding) ?? judgeByChecks(fix, checks));
  return { runs: checks.map(toRecord), results };
}

function toRecord({ command, withFix: { code, how, output, tree }, failedBefore }: FixRuns): CheckRun {
  const lines = failingLines(output, failedBefore ? findNewFailure(output, failedBefore) : -1);
  return { command, exit_code: code, output_tail: code === null ? `${lines}\nIt ${how}.`.trim() : lines, tree };
}

export function unproven(reason: string, run?: CheckRun): FixResult {
  return { proof: null, reason, failing_lines: run?.output_tail ?? '', may_retry: run !== undefined };
}

export function proven(proof: FixResult['proof']): FixResult {
  return { proof, reason: null, failing_lines: '', may_retry: false };
}

/** A check that fails in a way that it did not before holds up every fix. */
function findBrokenCheck(checks: FixRuns[]): FixResult | undefined {
  const broken = checks.find((check) => check.withFix.code !== 0 && !failsAsBefore(check));
  return broken && unproven(`The check fails: ${broken.command}`, toRecord(broken));
}

function judgeByChecks({ failure_text, no_test_reason, test_files }: FixClaim, checks: FixRuns[]): FixResult {
  if (checks.length === 0) return unproven('No check was run. Name one with --check.');
  if (failure_text === null) {
    const passed = checks.filter(({ withFix }) => withFix.code === 0).map(toRecord);
    return passed.length > 0
      ? proven({ kind: 'checked', reason: no_test_reason, passed })
      : unproven('Every check failed before and still does, and this change has no test of its own.');
  }
  const verdicts = checks.map((check) => judgeFix(check, failure_text));
  const [proof] = verdicts.flatMap((verdict) => verdict.proof ?? []);
  if (proof) {
    const own = proof.test_files.filter((path) => test_files.includes(path));
    return proven({ ...proof, test_files: own.length > 0 ? own : proof.test_files, passed: checks.map(toRecord) });
  }
  // The check that runs the test is likely to be one that failed without the fix.
  const refusals = verdicts.flatMap((verdict) => (verdict.proof ? [] : verdict));
  const { reason, run } = refusals.find((one) => one.run.exit_code !== 0) ?? (refusals[0] as (typeof refusals)[number]);
  return unproven(reason, run);
}
