import type { Command } from 'commander';
import { lines, oneLine } from '../../core/text.js';
import { type GateOptions, type GateResult, gate } from '../../verdicts/gate.js';
import { commandContext, withPullFlag, withSubjectFlags } from '../options.js';
import { EXIT, finish } from '../output.js';
import { gateDetails, nextText, openOrClosed } from '../text/in-the-way.js';

export function define(command: Command): void {
  withPullFlag(withSubjectFlags(command), "a GitHub pull request's head, under the policy of its base branch")
    .argument('[files...]', 'one file, several, or a folder; without any, all that differs from the merge base')
    .option('--policy-from <ref>', "read the repository's policy from this commit, in place of the work tree")
    .addHelpText('after', '\nExit codes: 0 open, 1 closed, 2 an error.')
    .action(async (files: string[], { pr, ...flags }: GateOptions & { pr?: number }) => {
      const options = { ...flags, ...commandContext(command), files };
      const result = pr
        ? await (await import('../../github/gate.js')).gatePull({ ...options, pr })
        : await gate(options);
      finish(command, result, gateText, result.open ? EXIT.done : EXIT.no);
    });
}

function gateText(result: GateResult): string {
  return lines(
    `${openOrClosed(result.open)}  ${oneLine(result.description)}`,
    oneLine(result.message),
    gateDetails(result),
    result.open && result.synced === false && 'This approval is not yet synced. Run "gainsay sync" to share it.',
    nextText(result.next),
  );
}
