#!/usr/bin/env node
import { CommanderError } from 'commander';
import { describeError, hasCode } from '../core/errors.js';
import { printable } from '../core/text.js';
import { EXIT, interruption, jsonText } from './output.js';
import { buildProgram, isCommand } from './program.js';

// A closed pipe, as with `| head`, must not stop the command before it has written to the ledger.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

const args = process.argv.slice(2);
try {
  await (await buildProgram(args)).parseAsync(args, { from: 'user' });
} catch (error) {
  process.exitCode = report(error);
}

function report(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return EXIT.done;
  const { code, message } = describe(error);
  if (args.includes('--json')) process.stdout.write(jsonText({ error: { code, message } }));
  else if (!hasCode(error, 'commander.help')) process.stderr.write(`gainsay: ${printable(message)}\n`);
  if (code === 'interrupted') return EXIT.interrupted;
  return code === 'round-limit' ? EXIT.waiting : EXIT.error;
}

function describe(error: unknown): { code: string; message: string } {
  if (interruption.signal.aborted && !hasCode(error, 'interrupted')) {
    return {
      code: 'interrupted',
      message: 'Interrupted. What had arrived is recorded: run the command again to go on.',
    };
  }
  if (error instanceof CommanderError) {
    const cause = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
    const command = args.find(isCommand);
    return { code: 'usage', message: `${cause}\nSee "gainsay ${command ? `${command} ` : ''}--help".` };
  }
  return describeError(error);
}
