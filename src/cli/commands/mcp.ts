import { type Command, Option } from 'commander';
import { commandContext, positive } from '../options.js';
import { interruption } from '../output.js';

/** Under the 60 seconds that Codex and the official client allow a call by default. */
const DEFAULT_WAIT_SECONDS = 45;
const LONGEST_WAIT_SECONDS = 24 * 60 * 60;

export function define(command: Command): void {
  command
    .option('--wait <seconds>', 'how long a call runs before it says "still running"', positive, DEFAULT_WAIT_SECONDS)
    .addOption(new Option('--worker').hideHelp())
    .addHelpText('after', '\nYour agent starts this itself: "gainsay init" sets that up.')
    .action(async ({ wait, worker }: { wait: number; worker?: boolean }) => {
      const context = commandContext(command);
      if (worker) return (await import('../../mcp/worker.js')).runWorker(context);
      const { serve } = await import('../../mcp/server.js');
      await serve(Math.min(wait, LONGEST_WAIT_SECONDS), interruption.signal);
    });
}
