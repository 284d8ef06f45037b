import type { Command } from 'commander';
import { consolidate } from '../../workflows/consolidate/command.js';
import { finishStep, readRunOptions, withRunFlags } from '../steps.js';

type Flags = { findings?: string; case?: string; recheck?: boolean; dryRun?: boolean };

const EXAMPLES = `
Examples:
  gainsay consolidate specs/002-export               After "gainsay review specs/002-export"
  gainsay consolidate                                Flywheel's active spec and its review.findings.json
  gainsay consolidate spec.json --author claude      After "gainsay review spec.json"
  gainsay consolidate spec.json --findings review.json --dry-run

Exit codes: 0 done, 1 you rejected every option, 2 an error, 4 waiting for a person or the host.`;

export function define(command: Command): void {
  withRunFlags(command)
    .argument('[plan...]', "Markdown files, a folder or a task spec (default: that of Flywheel's active session)")
    .option(
      '--findings <file>',
      "deleted once it is worked in (default: review.findings.json beside the spec, else the case's open findings)",
    )
    .option('--case <name>', "the spec's case, if its review was given a name")
    .option('--recheck', 'have a fresh reviewer check the changes against your own words')
    .option('--dry-run', 'show the changes and write nothing; the next real run writes exactly those')
    .addHelpText('after', EXAMPLES)
    .action(async (files: string[], flags: Flags) => {
      finishStep(command, await consolidate({ ...flags, ...readRunOptions(command), files }));
    });
}
