import type { Command } from 'commander';
import { counted, oneLine, paragraphs } from '../../core/text.js';
import { type Imported, importCycles } from '../../verdicts/import-cycles.js';
import { commandContext } from '../options.js';
import { finish } from '../output.js';
import { verdictList } from '../text/findings.js';

export function define(command: Command): void {
  command
    .argument('<path>', "a work package's folder of review-cycle-N.md files, or a folder above several")
    .option('--case <name>', "the case to add them to (default: the folder's name)")
    .action(async (path: string, flags: { case?: string }) => {
      const result = await importCycles({ ...flags, ...commandContext(command), path });
      finish(command, result, () =>
        result.cases.length === 0
          ? 'Gainsay wrote these cycle files, so the ledger has their verdicts already.'
          : paragraphs(...result.cases.map(caseText), 'Imported verdicts open no gate.'),
      );
    });
}

function caseText({ case: name, imported, verdicts }: Imported): string {
  return `${oneLine(name)}: ${counted(imported, 'new verdict')}\n${verdictList(verdicts)}`;
}
