import { type Command, InvalidArgumentError } from 'commander';
import { listClis } from '../agents/clis/registry.js';
import type { Context } from '../workspace/workspace.js';
import { EXIT, interruption } from './output.js';
import { progressPrinter } from './progress.js';

/** The context that every command takes. The first Ctrl-C stops the work cleanly; a second exits at once. */
export function commandContext(command: Command): Context {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => (interruption.signal.aborted ? process.exit(EXIT.interrupted) : interruption.abort()));
  }
  return { config: command.optsWithGlobals().config, signal: interruption.signal, onProgress: progressPrinter() };
}

/** The flags that choose a change. */
export function withSubjectFlags(command: Command): Command {
  return command
    .option('--staged', 'only what is staged')
    .option('--base <ref>', 'measure the change from its merge base with this ref')
    .option('--commit <rev>', 'one commit; with --base, all up to that commit');
}

export function withPullFlag(command: Command, purpose: string): Command {
  return command.option('--pr <number>', purpose, (value) => {
    if (/^#?[1-9]\d{0,8}$/.test(value)) return Number(value.replace('#', ''));
    throw new InvalidArgumentError("Give the pull request's number.");
  });
}

/** The flags that choose a panel. */
export function withPanelFlags(command: Command): Command {
  return command
    .option(
      '--reviewer <[name=]spec>',
      `${listClis('name')}[:MODEL], PROVIDER:MODEL, acp:COMMAND, cmd:COMMAND, lint, or a configured name; repeatable`,
      repeated,
    )
    .option('--timeout <seconds>', 'the deadline for each call (default: 900)', positive);
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function positive(value: string): number {
  if (Number(value) > 0 && Number.isFinite(Number(value))) return Number(value);
  throw new InvalidArgumentError('Give a number above 0.');
}
