import type { GainsayError } from '../../core/errors.js';
import { printable } from '../../core/text.js';
import type { ToolName } from '../tools.js';

/** A call as a result names it, after the word "call". */
export function callText(tool: ToolName, args: object = {}): string {
  return `\`${tool}\` with ${JSON.stringify(args)}`;
}

const COMMAND =
  /(?:([Rr])un )?"?gainsay (review|respond|status|receive|next|consult --resume)(?: ('[^']*'|[^\s"]*[^\s".]))?(?:"|$)/gm;
const FLAG =
  /(?<![\w-])--(staged|base|commit|case|fresh|slug|plan|resume|findings|recheck|parent-resolution)\b(?: [A-Z]{3,}\b)?/g;
const LEFT_FOR_THE_PERSON = /"gainsay [a-z]|(?<!"git [a-z]+) --[a-z]/;

/** Messages are written for the command line. This names tools and arguments in place of commands and flags. */
export function inToolTerms({ code, message }: Pick<GainsayError, 'code' | 'message'>): string {
  // A refusal quotes the host's own result.
  if (code === 'refused') return printable(message);
  const reworded = printable(message)
    .replace(COMMAND, (_, run: string | undefined, command: string, word: string | undefined) => {
      const name = word?.replace(/^'|'$/g, '');
      const lead = run ? `${run === 'R' ? 'C' : 'c'}all ` : '';
      if (command === 'consult --resume') return lead + callText('consult', { resume: name });
      return lead + (name ? callText(command as ToolName, { case: name }) : `\`${command}\``);
    })
    .replace(FLAG, (_, flag: string) => `\`${flag.replaceAll('-', '_')}\``);
  return LEFT_FOR_THE_PERSON.test(reworded)
    ? `${reworded}\nThose commands and flags are for the person, at a terminal. Tell them; do not run them yourself.`
    : reworded;
}
