import type { Command } from 'commander';
import { GainsayError } from '../../core/errors.js';
import { oneLine, paragraphs, shortened } from '../../core/text.js';
import { type RespondResult, rebuttalTemplateFor, respond } from '../../verdicts/respond.js';
import { commandContext } from '../options.js';
import { EXIT, finish } from '../output.js';
import { findingList } from '../text/findings.js';
import { nextText } from '../text/in-the-way.js';

const FLAGS = {
  addressed: 'addressed',
  rebutted: 'rebutted',
  deferred: 'deferred',
  notApplicable: 'not-applicable',
} as const;

type Flags = Partial<Record<keyof typeof FLAGS | 'file', string>> & { template?: boolean };

const EXAMPLES = `
Examples:
  gainsay respond plan F1 --addressed "Step 3 now takes a backup first"
  gainsay respond plan --template > answers.md
  gainsay respond plan --file answers.md`;

export function define(command: Command): void {
  command
    .argument('<case>')
    .argument('[findings...]', 'labels, such as F3, which all get the same answer')
    .option('--addressed <text>', 'it is fixed: say how')
    .option('--rebutted <text>', 'it is wrong: say why')
    .option('--deferred <text>', 'it is left for later: say why, and where it is tracked')
    .option('--not-applicable <text>', 'it does not apply: say why')
    .option('--file <file>', 'record the answers in a rebuttal file, then delete it')
    .option('--template', 'print a rebuttal file to fill in')
    .addHelpText('after', EXAMPLES)
    .action(async (name: string, labels: string[], flags: Flags) => {
      const context = { ...commandContext(command), case: name };
      const [flag, ...others] = Object.keys(flags) as (keyof Flags)[];
      if (!flag || others.length > 0 || flag in FLAGS !== labels.length > 0) {
        throw new GainsayError(
          'usage',
          'Name a finding with one of --addressed, --rebutted, --deferred or --not-applicable, or give --file or --template alone.',
        );
      }
      if (flag === 'template') {
        const template = await rebuttalTemplateFor(context);
        return finish(command, { case: name, template }, () => template);
      }
      const text = flags[flag] ?? '';
      const result = await respond(
        flag === 'file'
          ? { ...context, file: text }
          : { ...context, answers: labels.map((finding) => ({ finding, answer: FLAGS[flag], text })) },
      );
      finish(command, result, () => respondText(result, text), result.problems.length > 0 ? EXIT.error : EXIT.done);
    });
}

function respondText({ findings, open, problems, next }: RespondResult, file: string): string {
  const entries = problems.map(
    ({ line, entry, cause }) => `  ${oneLine(`line ${line}, "${shortened(entry, 100)}": ${cause}`)}`,
  );
  return paragraphs(
    findings.length > 0 && `Recorded:\n${findingList(findings)}`,
    entries.length > 0 &&
      `${oneLine(file)} is kept, because these entries were not recorded. Start each with its finding's label:\n${entries.join('\n')}`,
    open.length > 0 && `Still open: ${open.join(', ')}`,
    nextText(next),
  );
}
