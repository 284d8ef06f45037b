import type { Command } from 'commander';
import { lines, oneLine } from '../../core/text.js';
import { type CloseResult, closeCase } from '../../verdicts/close.js';
import { commandContext } from '../options.js';
import { finish } from '../output.js';

const HELP = `
Closing opens no gate and loses nothing. "gainsay status --all" still lists the case, and a new review reopens it.`;

export function define(command: Command): void {
  command
    .argument('<case>')
    .addHelpText('after', HELP)
    .action(async (name: string) => {
      finish(command, await closeCase({ ...commandContext(command), case: name }), closeText);
    });
}

function closeText({ case: label, changed, open }: CloseResult): string {
  return lines(
    oneLine(changed ? `Closed case ${label}.` : `Case ${label} was closed already.`),
    open.length > 0 && `Still open, if the same work is reviewed again: ${open.join(', ')}`,
  );
}
