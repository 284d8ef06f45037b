import { type Command, InvalidArgumentError } from 'commander';
import { type ProveOptions, prove } from '../../workflows/prove/command.js';
import { finishStep, readRunOptions, withRunFlags } from '../steps.js';

type Flags = Pick<ProveOptions, 'check' | 'failure' | 'keep' | 'limit'>;

const EXAMPLES = `
Examples:
  gainsay prove                                      Reproduce this branch's findings, or prove their fixes
  gainsay prove --keep                               Add the reproductions to the project, as regression tests
  gainsay prove feat F5 --check 'npm test'           Prove your own fix with your own tests, and no model

Exit codes: 0 no finding that blocks is left open, 1 one is, 2 an error, 4 waiting for the host.`;

export function define(command: Command): void {
  withRunFlags(command)
    .argument('[case]', "default: this branch's case")
    .argument('[findings...]', 'labels, such as F1 (default: every open defect)')
    .option(
      '--check <command>',
      'your own command or configured check, which must fail without the fix and pass with it',
    )
    .option('--failure <text>', 'with --check, what it must print without the fix')
    .option('--keep', 'write the reproductions into the checkout, unstaged')
    .option('--limit <count>', 'how many findings to have reproduced, most serious first (default: 10)', wholeNumber)
    .addHelpText('after', EXAMPLES)
    .action(async (name: string | undefined, findings: string[], flags: Flags) => {
      finishStep(command, await prove({ ...flags, ...readRunOptions(command), case: name, findings }));
    });
}

function wholeNumber(value: string): number {
  if (/^[1-9]\d{0,5}$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Give a whole number above 0.');
}
