import type { Command } from 'commander';
import { oneLine, paragraphs } from '../../core/text.js';
import type { Check } from '../../setup/doctor/check.js';
import { type DoctorResult, doctor } from '../../setup/doctor/doctor.js';
import { commandContext, repeated } from '../options.js';
import { EXIT, finish, paint, table } from '../output.js';

const TONES = { ok: 'green', warning: 'yellow', absent: 'dim', inconclusive: 'yellow', failed: 'red' } as const;

export function define(command: Command): void {
  command
    .option('--reviewer <[name=]spec>', 'check only this reviewer; repeatable', repeated)
    .option('--isolation', 'check with canaries, against a mock, that your agent CLIs send and run nothing else')
    .addHelpText('after', '\nIt calls no model. Exit codes: 0 ready, 1 a check failed, 2 an error, 3 inconclusive.')
    .action(async ({ reviewer, isolation }: { reviewer?: string[]; isolation?: boolean }) => {
      const result = await doctor({ ...commandContext(command), reviewers: reviewer, isolation });
      const failure = result.checks.some(({ state }) => state === 'failed') ? EXIT.no : EXIT.inconclusive;
      finish(command, result, doctorText, result.ok ? EXIT.done : failure);
    });
}

function doctorText({ checks }: DoctorResult): string {
  const checkRows = ({ state, name, detail, cure }: Check): string[][] => [
    [paint(TONES[state], state), oneLine(name), oneLine(detail)],
    ...(cure ? [['', '', oneLine(cure)]] : []),
  ];
  return paragraphs(
    table(checks.flatMap(checkRows)),
    checks.some(({ signed_in }) => signed_in) &&
      'No model was called, so a key or login that has lapsed goes unnoticed.',
  );
}
