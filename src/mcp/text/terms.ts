import type { NextStep } from '../../core/next-step.js';
import { oneLine, printable, shellWord } from '../../core/text.js';
import { TOOLS, type ToolName } from '../tools.js';

/** How a result names a tool call, as in: call `next` with {"case":"plan"}. */
export function callText(tool: ToolName, args: object = {}): string {
  return `\`${tool}\` with ${JSON.stringify(args)}`;
}

/** The next step as a call. `reviewArguments` are those that review the subject again. */
export function nextCallText(next: NextStep | null, reviewArguments: object): string {
  if (!next) return '';
  const text = oneLine(next.text);
  if (next.who === 'person') {
    const command = next.command ? ` In a terminal of their own, they run: ${oneLine(next.command)}` : '';
    return `Next: stop, and tell the person what is in the way. This step is theirs, and you cannot do it for them: ${text}${command}`;
  }
  if (next.action === 'wait') return `Next: change nothing yet. ${text}`;
  if (next.action === 'resume') return `Next: ${text} Call ${callText('next', { case: next.case })}.`;
  if (next.action === 'prove') {
    // Without the findings that the command names, `prove` would go on to ask for other reproductions.
    const findings = next.command?.slice(`gainsay prove ${shellWord(next.case ?? '')} `.length).split(' ');
    return `Next: ${text} Call ${callText('prove', { case: next.case, findings })}.`;
  }
  if (next.action === 'review')
    return `Next: ${text} Call ${callText('review', { ...reviewArguments, ...(next.case ? { case: next.case } : {}) })}.`;
  const answers = [{ finding: next.finding, answer: 'addressed', text: '…' }];
  return (
    `Next: ${text} Check each before you fix it. Answer them all in one call of ` +
    `${callText('respond', { case: next.case, answers })}, then call ${callText('review', reviewArguments)}.`
  );
}

/** The tool that stands for each command, and the argument that stands for the word after it. */
const COMMANDS = {
  review: ['review', 'file'],
  respond: ['respond', 'case'],
  prove: ['prove', 'case'],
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
