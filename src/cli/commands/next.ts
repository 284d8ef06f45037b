import type { Command } from 'commander';
import { next } from '../../workflows/runner/run.js';
import { finishStep, readRunOptions, withRunFlags } from '../steps.js';

export function define(command: Command): void {
  withRunFlags(command)
    .argument('<case>', 'as the workflow printed it')
    .action(async (name: string) => finishStep(command, await next({ ...readRunOptions(command), case: name })));
}
