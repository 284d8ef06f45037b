import type { Command } from 'commander';
import { type ConsultOptions, consult } from '../../workflows/consult/command.js';
import { finishStep, readRunOptions, withRunFlags } from '../steps.js';

const EXAMPLES = `
Examples:
  gainsay consult "add CSV export"
  gainsay consult "add CSV export" --author claude --reviewer codex --stop-at 4
  gainsay consult --resume add-csv-export
  gainsay consult --plan docs/export.md              Review a plan that you already have
  gainsay consult --resume add-csv-export --save docs/plans/csv.md

Answer with a number or in your own words. "exit" stops, and keeps everything.

Exit codes: 0 a handoff, 1 you exited without one, 2 an error, 4 waiting for you or the host.`;

export function define(command: Command): void {
  withRunFlags(command)
    .argument('[request]', 'what you want built')
    .option('--slug <slug>', "the consultation's name (default: from the request)")
    .option('--root <dir>', 'where consultations are kept (default: ~/.consultant)')
    .option('--resume <slug|path>', 'continue a consultation')
    .option('--plan <file>', 'start at the review gate with this plan')
    .option('--save <file>', 'with --resume: save the finished plan in the project, with its references and case')
    .option('--stop-at <1..5|zero-comments>', 'the rating that ends the reviews (default: 5)')
    .option('--max-reviews <count>', 'reviews that may run before you are asked again (default: 5)')
    .addHelpText('after', EXAMPLES)
    .action(async (request: string | undefined, flags: ConsultOptions) => {
      finishStep(command, await consult({ ...flags, ...readRunOptions(command), request }));
    });
}
