import type { Reproduction, Trial } from '../core/proof.js';
import { failingLines, findFailure, ranNoTest } from './read-output.js';
import type { Ran } from './run-command.js';

/* What the runs of a reproduction's commands say of its defect. These rules do no I/O. */

/** A trial with all that its last command printed, which is shown to the model that must mend it. */
export interface Observed {
  trial: Trial;
  output: string;
}

/** A command that was run on a tree. */
export interface Run extends Ran {
  command: string;
  tree: string;
}

export function unclear(reason: string, run: Run): Observed {
  return observe('unclear', reason, run);
}

/** Null if the control did what it must. */
export function judgeControl(reproduction: Reproduction, run: Run): Observed | null {
  if (run.code !== 0) return unclear(`Its control must pass, and ${run.how}.`, run);
  if (ranNoTest(run.output)) return unclear('Its control ran no test.', run);
  if (locateFailure(reproduction, run) >= 0) return unclear('Its control prints the failure text too.', run);
  return null;
}

export function judgeCommand(reproduction: Reproduction, run: Run): Observed {
  if (run.code === null) return unclear(`Its command ${run.how}.`, run);
  const at = locateFailure(reproduction, run);
  if (run.code !== 0) {
    if (at >= 0) return observe('fails', null, run, at);
    const isQuoted = run.output.includes(reproduction.failure.trim());
    const why = isQuoted
      ? 'the failure text appears only in quoted source or a title'
      : 'did not print the failure text';
    return unclear(`Its command ${run.how}, but ${why}.`, run);
  }
  if (at >= 0) return unclear('Its command printed the failure text, but exited with code 0.', run);
  return ranNoTest(run.output) ? unclear('Its command ran no test.', run) : observe('passes', null, run);
}

function locateFailure({ failure, files, command, control }: Reproduction, { output }: Run): number {
  return findFailure(output, failure, [command, control, ...files.map(({ text }) => text)]);
}

function observe(result: Trial['result'], reason: string | null, run: Run, at = -1): Observed {
  const { command, code, output, tree } = run;
  const output_tail = result === 'passes' ? '' : failingLines(output, at);
  return { trial: { result, reason, run: { command, exit_code: code, output_tail, tree } }, output };
}
