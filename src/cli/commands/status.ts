import type { Command } from 'commander';
import { oneLine, paragraphs } from '../../core/text.js';
import { listDeferred, status } from '../../views/status.js';
import { commandContext } from '../options.js';
import { finish } from '../output.js';
import { TERMINAL_LIMITS } from '../text/findings.js';
import { nextText } from '../text/in-the-way.js';
import { backlogText, casesText, caseText, consultationsText } from '../text/status.js';

export function define(command: Command): void {
  command
    .argument('[case]')
    .option('--all', 'also the cases that have landed, lost their branch or been closed')
    .option('--deferred', 'the deferred findings of every case, or of the one named')
    .action(async (name: string | undefined, { all, deferred }: { all?: boolean; deferred?: boolean }) => {
      if (deferred) return finish(command, await listDeferred({ ...commandContext(command), case: name }), backlogText);
      if (name === undefined) {
        const result = await status({ ...commandContext(command), all });
        const { cases, hidden, consultations } = result;
        const resume = consultations[0] && `Go on with: ${oneLine(consultations[0].command)}`;
        return finish(command, result, () =>
          paragraphs(casesText(cases, hidden), consultationsText(consultations), resume),
        );
      }
      const result = await status({ ...commandContext(command), case: name });
      finish(command, result, () => paragraphs(caseText(result, TERMINAL_LIMITS), nextText(result.next)));
    });
}
