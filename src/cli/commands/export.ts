import { type Command, Option } from 'commander';
import { oneLine } from '../../core/text.js';
import { type Exporter, exportCase } from '../../views/export/export.js';
import { commandContext } from '../options.js';
import { finish, safeForStdout } from '../output.js';

const FORMATS = {
  markdown: () => import('../../views/export/markdown.js'),
  html: () => import('../../web/export.js'),
  sarif: () => import('../../views/export/sarif.js'),
  report: () => import('../../views/export/report.js'),
  flywheel: () => import('../../views/export/flywheel.js'),
} satisfies Record<string, () => Promise<{ exporter: Exporter }>>;

type Flags = { format: keyof typeof FORMATS; round?: string; output?: string };

const EXAMPLES = `
Examples:
  gainsay export plan --format html --output review.html   One page to attach or send
  gainsay export login --format sarif                      For code scanning
  gainsay export login --format report --round 1           A code round as a code-review report`;

export function define(command: Command): void {
  command
    .argument('<case>')
    .addOption(new Option('--format <name>', 'what to write').choices(Object.keys(FORMATS)).makeOptionMandatory())
    .option('--round <n>', 'the round to write about (default: the whole case; for a report, the latest)')
    .option('--output <file>', 'write this file in place of stdout')
    .addHelpText('after', EXAMPLES)
    .action(async (name: string, { format, ...flags }: Flags) => {
      const { exporter } = await FORMATS[format]();
      const result = await exportCase(exporter, { ...flags, ...commandContext(command), case: name });
      finish(command, result, () =>
        result.text === null ? `Wrote ${oneLine(result.output)}.` : safeForStdout(result.text),
      );
    });
}
