import type { Command } from 'commander';
import { oneLine, paragraphs, printable, shellWord } from '../core/text.js';
import { hasProofReport } from '../workflows/prove/effects/report.js';
import type { StepResult } from '../workflows/runner/proceed.js';
import type { Person, RunOptions } from '../workflows/runner/session.js';
import { commandContext, withPanelFlags } from './options.js';
import { EXIT, interruption, jsonText, paint } from './output.js';
import { readAnswer } from './read-answer.js';
import { proofReportText } from './text/prove.js';

const HOW_TO_GO_ON = {
  task: 'Send it on standard input, or name a file outside the project in place of "-":',
  question:
    'This is for the person. Show them all of the above as it stands, and pass on their number or their exact words:',
};

/** The flags of every command that runs a workflow. */
export function withRunFlags(command: Command): Command {
  return withPanelFlags(command).option(
    '--author <spec>',
    'the model that writes, or "host" for the agent that runs this command',
  );
}

export function readRunOptions(command: Command): RunOptions {
  const { author, reviewer, timeout, json } = command.optsWithGlobals();
  const isPersonPresent = process.stdin.isTTY && process.stdout.isTTY && !json && author !== 'host';
  return {
    ...commandContext(command),
    author,
    reviewers: reviewer,
    timeout,
    person: isPersonPresent ? personAtTerminal() : undefined,
  };
}

/** Prints where a run has stopped, and how to go on. */
export function finishStep(command: Command, result: StepResult): void {
  const text = (): string => (hasProofReport(result) ? proofReportText(result) : stepText(result));
  const ended = result.ok ? EXIT.done : EXIT.no;
  // A host reads every step, and an indented schema is three times as long.
  const json = (): string => jsonText({ ...result, continue_with: commandFor(result) }, 0);
  process.stdout.write(command.optsWithGlobals().json ? json() : `${text().trimEnd()}\n`);
  process.exitCode = result.step.kind === 'done' ? ended : EXIT.waiting;
}

export function stepText(result: StepResult): string {
  const { step, notices } = result;
  const schema =
    step.schema &&
    !step.same_as &&
    `The result is one JSON object that fits this schema:\n\n${JSON.stringify(step.schema)}`;
  const relay =
    step.kind === 'task' && notices.length > 0 && '(Show the above to the person. What follows is for the author.)';
  const how = step.kind !== 'done' && `${HOW_TO_GO_ON[step.kind]}\n  ${commandFor(result)}`;
  return printable(paragraphs(...notices, relay, step.text, schema, how));
}

export function commandFor({ case: name, step }: StepResult): string | null {
  if (step.kind === 'done') return null;
  const words = step.kind === 'task' ? `submit ${shellWord(name)} -` : `answer ${shellWord(name)} ANSWER`;
  return `gainsay ${words} --step ${step.id}`;
}

function personAtTerminal(): Person {
  const show = (markdown: string): void => {
    const text = printable(markdown).replace(/^\*\*.+\*\*$/gm, (line) => paint('bold', line));
    process.stdout.write(`\n${text}\n`);
  };
  return {
    via: 'terminal',
    tell: show,
    async ask(markdown, problem) {
      if (problem) process.stdout.write(`${paint('yellow', oneLine(problem))}\n`);
      else show(markdown);
      const words = await readAnswer('> ');
      interruption.signal.throwIfAborted();
      return words;
    },
  };
}
