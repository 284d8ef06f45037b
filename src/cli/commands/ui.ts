import { type Command, InvalidArgumentError } from 'commander';
import { serve } from '../../web/serve.js';
import { commandContext } from '../options.js';
import { finish } from '../output.js';

const MAX_PORT = 65_535;

export function define(command: Command): void {
  command
    .option('--port <n>', 'the port on 127.0.0.1 (default: 4246, or a free one if that is busy)', portNumber)
    .action(async (flags: { port?: number }) => {
      const result = await serve({ ...flags, ...commandContext(command) });
      finish(command, result, () => `The ledger is at ${result.url}\nThe page only reads. Stop it with Ctrl-C.`);
    });
}

function portNumber(value: string): number {
  if (/^\d+$/.test(value) && Number(value) <= MAX_PORT) return Number(value);
  throw new InvalidArgumentError(`Give a whole number up to ${MAX_PORT}, or 0 for any free port.`);
}
