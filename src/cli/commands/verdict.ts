import { Argument, type Command } from 'commander';
import { lines, oneLine } from '../../core/text.js';
import { type VerdictOptions, type VerdictResult, verdict } from '../../verdicts/verdict.js';
import { commandContext, withSubjectFlags } from '../options.js';
import { finish } from '../output.js';
import { painted } from '../text/findings.js';

const EXAMPLES = `
The verdict binds to the case's subject as it is now, unless a file or a flag chooses another.

Examples:
  gainsay verdict plan approve
  gainsay verdict plan override --message "F2 is a risk that we accept"
  gainsay verdict WP01 reject --feedback-file notes.md --cycles tasks/WP01-export --commit-cycle`;

export function define(command: Command): void {
  withSubjectFlags(command)
    .argument('<case>')
    .addArgument(new Argument('<verdict>').choices(['approve', 'reject', 'override']))
    .argument('[files...]', 'the files or the folder that the verdict is for')
    .option('--message <text>', 'feedback, a reason or a note')
    .option('--feedback-file <file>', 'the same, from a file')
    .option('--repeat', "record a rejection that knowingly repeats an earlier cycle's feedback")
    .option('--cycles <dir>', 'also write the next review-cycle-N.md there')
    .option('--commit-cycle', 'commit that one file on the current branch')
    .addHelpText('after', EXAMPLES)
    .action(async (name: string, given: VerdictOptions['verdict'], files: string[], flags: VerdictOptions) => {
      const result = await verdict({ ...flags, ...commandContext(command), case: name, verdict: given, files });
      finish(command, result, verdictText);
    });
}

function verdictText(result: VerdictResult): string {
  const { description, cycle_file: file, commit } = result;
  return lines(
    `${painted(result.verdict)}  case ${oneLine(result.case)}, cycle ${result.cycle}${result.override ? ', by override' : ''}`,
    description ? `It binds to ${oneLine(description)}.` : 'It binds to no content, and opens no gate.',
    file && `${commit ? 'Committed' : 'Wrote'} ${oneLine(file)}.`,
  );
}
