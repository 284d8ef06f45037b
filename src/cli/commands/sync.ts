import type { Command } from 'commander';
import { counted, oneLine, paragraphs } from '../../core/text.js';
import { type SyncResult, sync } from '../../verdicts/sync.js';
import { commandContext } from '../options.js';
import { EXIT, finish } from '../output.js';
import { damageText } from '../text/damage.js';

const HELP = `
The ledger is shared as the remote's branch gainsay-ledger. Nothing is ever pushed by force.

Exit codes: 0 done, 1 damage was found, 2 an error, such as a remote that cannot be reached.`;

export function define(command: Command): void {
  command
    .argument('[remote]', 'by default origin, or the only remote')
    .option('--no-push', 'only fetch and merge')
    .addHelpText('after', HELP)
    .action(async (remote: string | undefined, flags: { push: boolean }) => {
      const result = await sync({ ...flags, ...commandContext(command), remote });
      finish(command, result, syncText, result.ok ? EXIT.done : EXIT.no);
    });
}

function syncText({ remote, remote_had_ledger: had, received, sent, unsent, damage }: SyncResult): string {
  const lines = [
    had ? `Received ${counted(received, 'event')} from ${remote}.` : `${remote} had no ledger.`,
    unsent > 0 ? `Not pushed: ${counted(unsent, 'event')}.` : `Sent ${counted(sent, 'event')}.`,
  ];
  return paragraphs(
    oneLine(lines.join(' ')),
    damageText(damage),
    damage.some(({ remedy }) => remedy) && 'Someone pushed the ledger by force. This clone has kept what that dropped.',
  );
}
