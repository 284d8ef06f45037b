import { printable } from '../../core/text.js';
import { TOOLS, type ToolName } from '../tools.js';

/** A call as a result names it, after the word "call". */
export function callText(tool: ToolName, args: object = {}): string {
  return `\`${tool}\` with ${JSON.stringify(args)}`;
}

/** The tool that stands for each command, and the argument that stands for the word after it. */
const COMMANDS = {
  review: ['review', 'file'],
  respond: ['respond', 'case'],
  status: ['status', 'case'],
  consolidate: ['consolidate', 'spec'],
  receive: ['receive', 'source'],
  next: ['next', 'case'],
  'consult --resume': ['consult', 'resume'],
} as const;

const COMMAND = new RegExp(
  `([Rr]un )?"?gainsay (${Object.keys(COMMANDS).join('|')})(?: ('[^']*'|[^\\s"]+))?(?:"|$)`,
  'gm',
);
const FLAG = /(?<=\s|^)--([a-z-]+)(?: [A-Z]{3,}\b)?/g;
const SHELL_WORDS = /gainsay [a-z]|(?<!"git [a-z]+) --[a-z]/;

/** Messages are written for the command line. This names tools, and `tool`'s arguments, in place of commands and flags. */
export function inToolTerms(message: string, tool: ToolName): string {
  const reworded = printable(message)
    .replace(COMMAND, (_, run: string | undefined, command: keyof typeof COMMANDS, word: string | undefined) => {
      const [name, argument] = COMMANDS[command];
      const lead = run ? (run === 'Run ' ? 'Call ' : 'call ') : '';
      return lead + (word ? callText(name, { [argument]: word.replace(/^'|'$/g, '') }) : `\`${name}\``);
    })
    .replace(FLAG, (whole, flag: string) => {
      const argument = flag.replaceAll('-', '_');
      return Object.hasOwn(TOOLS[tool].input.shape, argument) ? `\`${argument}\`` : whole;
    });
  return SHELL_WORDS.test(reworded)
    ? `${reworded}\nThose commands and flags are for the person, at a terminal. Tell them; do not run them yourself.`
    : reworded;
}
