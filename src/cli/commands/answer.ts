import type { Command } from 'commander';
import { isRunByAgent } from '../../verdicts/person.js';
import { answer } from '../../workflows/runner/run.js';
import { finishStep, readRunOptions, withRunFlags } from '../steps.js';

export function define(command: Command): void {
  withRunFlags(command)
    .argument('<case>', 'as the workflow printed it')
    .argument('<text>', "an option's number, or the person's own words")
    .requiredOption('--step <id>', 'the question that it answers')
    .action(async (name: string, text: string, { step }: { step: string }) => {
      const via = isRunByAgent(process.env) ? 'relayed' : 'command';
      finishStep(command, await answer({ ...readRunOptions(command), case: name, step, text, via }));
    });
}
