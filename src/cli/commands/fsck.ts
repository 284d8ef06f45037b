import type { Command } from 'commander';
import { counted, paragraphs } from '../../core/text.js';
import { type FsckResult, fsck } from '../../verdicts/fsck.js';
import { commandContext } from '../options.js';
import { EXIT, finish } from '../output.js';
import { damageText } from '../text/damage.js';

export function define(command: Command): void {
  command
    .option('--repair', 'restore each damaged event from history, or quarantine it, and record that')
    .addHelpText('after', '\nExit codes: 0 sound or repaired, 1 damage was found, 2 an error.')
    .action(async (flags: { repair?: boolean }) => {
      const result = await fsck({ ...flags, ...commandContext(command) });
      finish(command, result, fsckText, result.ok ? EXIT.done : EXIT.no);
    });
}

function fsckText({ ok, events, damage, quarantined, newer }: FsckResult): string {
  return paragraphs(
    damageText(damage),
    ok && `The ledger is sound: ${counted(events, 'event')}.`,
    quarantined.length > 0 &&
      `In quarantine: ${counted(quarantined.length, 'file')}. An approval that a lost event may have overturned must be given again.`,
    newer.length > 0 && `Written by a later Gainsay: ${counted(newer.length, 'event')}. Upgrade to read everything.`,
    ok && damage.length > 0 && 'Next: gainsay sync, to mend the other clones',
  );
}
