import { delimiter, isAbsolute, join, relative } from 'node:path';
import type { CheckRun, Proof } from '../core/proof.js';
import { maskCredentials } from '../credentials/mask.js';
import { changedPaths, editTree } from '../git/trees.js';
import type { Checkout } from '../git/work-tree.js';
import { isInside } from '../workspace/files.js';
import type { Workspace } from '../workspace/workspace.js';
import { openCopies } from './copies.js';
import { couldNotStart, failingLines, findFailure, findNewFailure, ranNoTest } from './read-output.js';
import { type Ran, runCommand } from './run-command.js';
import { isTestFile, namesPath } from './test-files.js';

export interface FixToProve {
  /** The user's own command. It runs with their environment and with no sandbox, so it must never be a model's. */
  command: string;
  /** Git trees: the code that had the defect, and the code with the fix and its tests. */
  reviewedTree: string;
  fixedTree: string;
  /** Paths that count as tests, beside those that are named like one and the new files that the command names. */
  testFiles?: string[] | undefined;
  /** The deadline of each of the two runs. */
  seconds: number;
}

/** The command's two runs, which can be judged for any number of findings. */
export interface FixRuns {
  command: string;
  /** The tests that differ from the reviewed tree. Both runs had today's. */
  testFiles: string[];
  withoutFix: Ran & { tree: string };
  withFix: Ran & { tree: string };
  /** How the command failed before there was a fix or a test for it, if it did. See `listFailures`. */
  failedBefore?: string[] | null | undefined;
}

/** `run` is the run that `reason` is about. */
export type FixVerdict = { proof: Extract<Proof, { kind: 'proven' }> } | { proof: null; reason: string; run: CheckRun };

/**
 * Runs the user's command in two throwaway copies: of the fixed tree, and of the fixed tree with all but its tests as
 * they were reviewed. So it does not matter whether the test or the fix was written first. Nothing is recorded.
 *
 *     const verdict = judgeFix(await runWithAndWithoutFix(workspace, checkout, fix), 'expected 2');
 */
export async function runWithAndWithoutFix(
  workspace: Workspace,
  checkout: Checkout,
  fix: FixToProve,
): Promise<FixRuns> {
  const { command, reviewedTree, fixedTree, testFiles = [], seconds } = fix;
  const tests = changedPaths(checkout, reviewedTree, fixedTree).filter(
    ({ path, old }) => isTestFile(path) || testFiles.includes(path) || (old === null && namesPath(command, path)),
  );
  const unfixedTree = editTree(checkout, reviewedTree, new Map(tests.map((test) => [test.path, test.new])));
  const copies = openCopies(workspace, checkout, { withSecrets: true });
  const runOn = async (tree: string, side: string): Promise<Ran & { tree: string }> => {
    // One run serves for both sides when they are the same, as for a first run of a check.
    const which = unfixedTree === fixedTree ? '' : ` ${side}`;
    workspace.progress({ kind: 'note', text: `Running ${maskCredentials(command)}${which}` });
    const cwd = await copies.make(tree);
    const env = { ...workspace.env, PATH: pathForCopy(workspace.env.PATH, checkout.root, cwd) };
    const ran = await runCommand(workspace, { line: command, cwd, env }, seconds);
    await copies.remove(cwd);
    return { ...ran, tree };
  };
  const withoutFix = await runOn(unfixedTree, 'without the fix');
  const withFix = unfixedTree === fixedTree ? withoutFix : await runOn(fixedTree, 'with the fix');
  return { command, testFiles: tests.filter((test) => test.new).map(({ path }) => path), withoutFix, withFix };
}

/** A PATH whose folders in the checkout, such as `node_modules/.bin`, are those of the copy. */
export function pathForCopy(path: string | undefined, root: string, copy: string): string {
  const inCopy = (folder: string): string =>
    isAbsolute(folder) && isInside(root, folder) ? join(copy, relative(root, folder)) : folder;
  return (path ?? '').split(delimiter).map(inCopy).join(delimiter);
}

/** Whether the command fails with the fix only in the ways that it failed before. */
export function failsAsBefore({ withFix: { code, output }, failedBefore }: FixRuns): boolean {
  return code !== null && !!failedBefore && findNewFailure(output, failedBefore) < 0;
}

/** Whether the two runs prove a fix. With `failure`, the run without the fix must print that text, and the other must not. */
export function judgeFix(runs: FixRuns, failure?: string): FixVerdict {
  const { command, testFiles, withoutFix, withFix } = runs;
  const at = failure === undefined ? -1 : findFailure(withoutFix.output, failure);
  const toRecord = (ran: FixRuns['withFix']): CheckRun => {
    const output_tail = failingLines(ran.output, ran === withoutFix ? at : -1);
    return { command, exit_code: ran.code, output_tail, tree: ran.tree };
  };
  const unproven = (reason: string, ran: FixRuns['withFix']): FixVerdict => ({
    proof: null,
    reason,
    run: toRecord(ran),
  });

  if (withFix.code !== 0 && !(failure !== undefined && failsAsBefore(runs)))
    return unproven(`The check does not pass on the code as it is now: it ${withFix.how}.`, withFix);
  if (ranNoTest(withFix.output)) return unproven('The check ran no test.', withFix);
  if (withFix.tree === withoutFix.tree) return unproven('Nothing but tests has changed since the review.', withFix);
  if (withoutFix.code === 0)
    return unproven('The check passes without the fix too, so it does not test it.', withoutFix);
  if (withoutFix.code === null) return unproven(`Without the fix, the check ${withoutFix.how}.`, withoutFix);
  if (failure === undefined) {
    if (couldNotStart(withoutFix.output))
      return unproven(
        'Without the fix the check cannot load what it needs, so no test reached the defect.',
        withoutFix,
      );
  } else if (at < 0) return unproven(`Without the fix the check fails, but does not print "${failure}".`, withoutFix);
  else if (findFailure(withFix.output, failure) >= 0)
    return unproven(`The check prints "${failure}" with the fix too.`, withFix);
  return {
    proof: { kind: 'proven', test_files: testFiles, failed: toRecord(withoutFix), passed: [toRecord(withFix)] },
  };
}
