import type { Command } from 'commander';
import { counted, oneLine, shortened } from '../../core/text.js';
import { type GateOptions, type GateResult, gate } from '../../verdicts/gate.js';
import { commandContext, withPullFlag, withSubjectFlags } from '../options.js';
import { EXIT, finish, paint } from '../output.js';
import { limitsText, nextText, obstaclesText } from '../text/in-the-way.js';

const CHANGES_SHOWN = 12;

export function define(command: Command): void {
  withPullFlag(withSubjectFlags(command), "a GitHub pull request's head, under the policy of its base branch")
    .argument('[file]', 'without one, all that differs from the merge base')
    .option('--policy-from <ref>', "read the repository's policy from this commit, in place of the work tree")
    .addHelpText('after', '\nExit codes: 0 open, 1 closed, 2 an error.')
    .action(async (file: string | undefined, { pr, ...flags }: GateOptions & { pr?: number }) => {
      const options = { ...flags, ...commandContext(command), file };
      const result = pr
        ? await (await import('../../github/gate.js')).gatePull({ ...options, pr })
        : await gate(options);
      finish(command, result, () => gateText(result), result.open ? EXIT.done : EXIT.no);
    });
}

function gateText(result: GateResult): string {
  const { open, changed } = result;
  return [
    `${open ? paint('green', 'open') : paint('red', 'closed')}  ${oneLine(result.description)}`,
    oneLine(result.message),
    ...changed.slice(0, CHANGES_SHOWN).map((line) => `  ${shortened(oneLine(line), 160)}`),
    changed.length > CHANGES_SHOWN && `  and ${counted(changed.length - CHANGES_SHOWN, 'other')}`,
    limitsText(result),
    open && result.synced === false && 'This approval is not yet synced. Run "gainsay sync" to share it.',
    obstaclesText(result),
    nextText(result.next),
  ]
    .filter(Boolean)
    .join('\n');
}
