import { type Command, Option } from 'commander';
import { GainsayError } from '../../core/errors.js';
import { oneLine, paragraphs } from '../../core/text.js';
import { dryRun } from '../../review/dry-run.js';
import { selectorWords } from '../../subjects/select.js';
import {
  type ReviewAndProveOptions,
  type ReviewAndProveResult,
  reviewAndProve,
} from '../../workflows/prove/review-and-prove.js';
import { positive, repeated, withPanelFlags, withPullFlag, withSubjectFlags } from '../options.js';
import { EXIT, finish } from '../output.js';
import { commandFor, readRunOptions, stepText } from '../steps.js';
import { dryRunSummary, requestsText, reviewText } from '../text/review.js';

type Flags = Omit<ReviewAndProveOptions, 'against'> & {
  against?: string[] | false;
  ref?: string[] | false;
  dryRun?: boolean;
  exitZero?: boolean;
  pr?: number;
  post?: boolean;
};

const FEEDBACK_MODES = ['inline', 'review-file', 'off'];
const CODES = { approved: EXIT.done, changes: EXIT.no, inconclusive: EXIT.inconclusive };

const EXAMPLES = `
Examples:
  gainsay review plan.md
  gainsay review specs/002-export                    A folder of documents, as one subject
  gainsay review --against specs/002-export          This branch's change, held to each requirement
  gainsay review --staged --reviewer codex --reviewer anthropic:claude-opus-4-5
  gainsay review --commit HEAD --reviewer 'local=cmd:llm -m qwen3'
  gainsay review --pr 12 --post                      A pull request, with the findings posted on it
  gainsay review --prove                             With a failing test for each serious finding
  gainsay review --dry-run                           What would be sent, and to whom

Exit codes: 0 approved, 1 changes, 2 an error, 3 inconclusive, 4 the round limit is reached, or a task waits for the host.`;

export function define(command: Command): void {
  withPanelFlags(withPullFlag(withSubjectFlags(command), 'a GitHub pull request, which need not be checked out'))
    .argument(
      '[files...]',
      'a plan, a spec or any text: one file, several, or a folder; without any, all that differs from the merge base',
    )
    .option('--ref <path>', 'a file or folder for the reviewers, such as the approved plan; repeatable', repeated)
    .option('--no-ref', "forget the references of the case's last round")
    .option('--focus <text>', 'what reviewers should look at first; "" forgets the last one')
    .option(
      '--against <plan>',
      'hold the change to each requirement and task of this file or folder; repeatable',
      repeated,
    )
    .option('--no-against', "drop the plan that the case's last round had")
    .option('--case <name>', "the case's name (default: from the file or the branch)")
    .option('--new', 'open a new case')
    .option('--fresh', 'call every reviewer, even if nothing has changed')
    .option('--full', 'send the whole change, even to reviewers that have read most of it')
    .option('--blind', 'give reviewers the packet alone: no files, no earlier rounds')
    .option('--phase <name>', 'specify, plan, review, or a phase of the plan')
    .addOption(new Option('--feedback <where>', 'where concerns and answers are written').choices(FEEDBACK_MODES))
    .option('--feedback-to <file>', 'the Markdown file to write them to')
    .option('--prove', 'have each finding that blocks reproduced as a failing run')
    .option('--no-prove', 'do not, whatever your configuration says')
    .option(
      '--author <spec>',
      'the model that writes the reproductions, or "host" for the agent that runs this command',
    )
    .option('--another-round', 'go past the limit on rounds since the last approval')
    .option('--max-tokens <count>', 'refuse a round that would send more', positive)
    .option('--dry-run', 'show the packet, its size and the panel, and call nobody')
    .addOption(
      new Option('--post', 'with --pr, post line comments, and keep one summary comment up to date').conflicts(
        'dryRun',
      ),
    )
    .option('--exit-zero', 'exit 0 whatever the outcome')
    .addHelpText('after', EXAMPLES)
    .action(async (files: string[], { ref, pr, against, ...flags }: Flags) => {
      if (flags.post && !pr) throw new GainsayError('usage', '--post needs --pr NUMBER.');
      const options = {
        ...flags,
        ...readRunOptions(command),
        files,
        against: against === false ? [] : against,
        refs: ref === false ? [] : ref,
      };
      const pull = pr && { ...(await import('../../github/review.js')), options: { ...options, pr } };
      if (flags.dryRun) {
        const planned = await (pull ? pull.dryRunPull(pull.options) : dryRun(options));
        return finish(command, planned, () => paragraphs(requestsText(planned).trimEnd(), dryRunSummary(planned)));
      }
      const result: ReviewAndProveResult & { posted?: string[] } = await (pull
        ? pull.reviewPull(pull.options)
        : reviewAndProve(options));
      const { proving } = result;
      const subject = selectorWords({ ...options, pr });
      const text = (): string =>
        paragraphs(
          reviewText(result, subject, flags.case !== undefined),
          Boolean(flags.post) && postedText(result.posted ?? []),
          proving && stepText(proving),
        );
      const shown = proving ? { ...result, proving: { ...proving, continue_with: commandFor(proving) } } : result;
      finish(command, shown, text, flags.exitZero ? EXIT.done : exitCode(result));
    });
}

/** A round that approved is shown again while nothing changes, even if a finding has been reproduced since. */
function exitCode({ outcome, proving, in_the_way }: ReviewAndProveResult): number {
  if (proving) return EXIT.waiting;
  return in_the_way.some(({ kind }) => kind === 'reproduction-fails') ? EXIT.no : CODES[outcome];
}

function postedText(urls: string[]): string {
  return urls.length > 0
    ? `Posted: ${oneLine(urls.join(' '))}`
    : 'The pull request is up to date, so nothing was posted.';
}
