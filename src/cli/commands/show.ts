import type { Command } from 'commander';
import { lines, oneLine, paragraphs } from '../../core/text.js';
import { type Shown, show } from '../../views/show.js';
import { commandContext } from '../options.js';
import { finish, paint, table, wrapped } from '../output.js';
import { findingDetailText } from '../text/finding-detail.js';
import { painted, reviewList, verdictList } from '../text/findings.js';

export function define(command: Command): void {
  command
    .argument('<case>')
    .argument('[finding]', 'a label, such as F3')
    .action(async (name: string, finding: string | undefined) => {
      finish(command, await show({ ...commandContext(command), case: name, finding }), shownText);
    });
}

function shownText({ case: name, rounds, findings, verdicts, raw_replies: replies }: Shown): string {
  const files = replies.map(({ round, reviewer, file }) => [`round ${round}`, oneLine(reviewer), oneLine(file)]);
  return paragraphs(
    paint('bold', `Case ${oneLine(name)}`),
    ...rounds.map(({ round, phase, outcome, reviews }) => {
      return `Round ${round} (${oneLine(phase)}): ${outcome ? painted(outcome) : 'not finished'}\n${reviewList(reviews)}`;
    }),
    ...findings.map(findingDetailText),
    ...verdicts.map((one) => lines(verdictList([{ ...one, message: '' }]), wrapped(one.message, '    '))),
    files.length > 0 && `Raw replies:\n${table(files, '  ')}`,
  );
}
