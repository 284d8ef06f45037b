import type { Command } from 'commander';
import { GainsayError } from '../../core/errors.js';
import type { PullReceiveOptions } from '../../github/receive.js';
import { receive } from '../../workflows/receive/command.js';
import { repeated, withPullFlag } from '../options.js';
import { finishStep, readRunOptions, withRunFlags } from '../steps.js';

type Flags = Partial<PullReceiveOptions> & { check?: string[] };

const EXAMPLES = `
Examples:
  gainsay receive --check 'npm test'                 The open findings of this branch's last review
  gainsay receive notes.md --author claude --check 'npm test'
  gainsay receive results.sarif --no-fix             Rule on each result, and change nothing
  gainsay receive --pr 12 --check 'npm test' --post  A pull request's comments, with a reply to each

Exit codes: 0 resolved, 1 something remains, 2 an error, 4 waiting for a person or the host.`;

export function define(command: Command): void {
  withPullFlag(withRunFlags(command), 'the threads, reviews and bot comments of a GitHub pull request')
    .argument('[review]', "a code-review report, a SARIF log, free notes or a case (default: this branch's case)")
    .option(
      '--check <command>',
      'a command or configured check that Gainsay runs to prove the fixes; repeatable',
      repeated,
    )
    .option('--no-fix', 'stop after the rulings')
    .option('--case <name>', "the case that a file's findings join (default: this branch's own)")
    .option('--parent-resolution <file>', 'receive a generation 1 review, which follows this resolution')
    .option('--abandon', 'end the unfinished run where it stands, and touch no file')
    .option('--post', 'with --pr, reply to each with its disposition and the evidence')
    .addHelpText('after', EXAMPLES)
    .action(async (source: string | undefined, { check, pr, ...flags }: Flags) => {
      if (flags.post && !pr) throw new GainsayError('usage', '--post needs --pr NUMBER.');
      const options = { ...flags, ...readRunOptions(command), source, checks: check };
      if (!pr) return finishStep(command, await receive(options));
      const { receivePull } = await import('../../github/receive.js');
      finishStep(command, await receivePull({ ...options, pr }));
    });
}
