import type { Command } from 'commander';
import { oneLine } from '../../core/text.js';
import { status } from '../../views/status.js';
import { commandContext } from '../options.js';
import { finish, paragraphs } from '../output.js';
import { TERMINAL_LIMITS } from '../text/findings.js';
import { nextText } from '../text/in-the-way.js';
import { casesText, caseText, consultationsText } from '../text/status.js';

export function define(command: Command): void {
  command.argument('[case]').action(async (name: string | undefined) => {
    if (name === undefined) {
      const result = await status(commandContext(command));
      const { cases, consultations } = result;
      const resume = consultations[0] && `Go on with: ${oneLine(consultations[0].command)}`;
      return finish(command, result, () => paragraphs(casesText(cases), consultationsText(consultations), resume));
    }
    const result = await status({ ...commandContext(command), case: name });
    finish(command, result, () => paragraphs(caseText(result, TERMINAL_LIMITS), nextText(result.next)));
  });
}
