import type { Command } from 'commander';
import { paragraphs } from '../../core/text.js';
import { type DecideResult, decide } from '../../verdicts/decide.js';
import { commandContext } from '../options.js';
import { finish } from '../output.js';
import { findingList } from '../text/findings.js';
import { nextText } from '../text/in-the-way.js';

const EXAMPLES = `
The next round is shown the decision, and checks that the subject follows it. A coding agent cannot run this.

Example:
  gainsay decide plan F1 "Export the last four digits only"`;

export function define(command: Command): void {
  command
    .argument('<case>')
    .argument('<finding>', 'a label, such as F3')
    .argument('<text>', 'the decision, in your own words')
    .addHelpText('after', EXAMPLES)
    .action(async (name: string, finding: string, text: string) => {
      finish(command, await decide({ ...commandContext(command), case: name, finding, text }), decisionText);
    });
}

function decisionText({ finding, undecided, next }: DecideResult): string {
  return paragraphs(
    `Recorded:\n${findingList([finding])}`,
    undecided.length > 0 && `Still to decide: ${undecided.join(', ')}`,
    nextText(next),
  );
}
