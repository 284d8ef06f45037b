import { realpathSync } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { MAIN_CLI_NAMES } from '../../agents/clis/registry.js';
import { oneLine, paragraphs, printable } from '../../core/text.js';
import type { FileChange } from '../../setup/init/apply-edit.js';
import { type InitOptions, type InitResult, init } from '../../setup/init/init.js';
import { commandContext } from '../options.js';
import { EXIT, finish, paint } from '../output.js';
import { readAnswer } from '../read-answer.js';

type Flags = Pick<InitOptions, 'prePush' | 'stopHook' | 'planHook' | 'prove' | 'undo'> & {
  agent?: InitOptions['agents'];
  yes?: boolean;
  dryRun?: boolean;
};

const TONES = { create: 'green', edit: 'green', delete: 'yellow', none: 'dim', kept: 'dim', failed: 'red' } as const;

export function define(command: Command): void {
  command
    .option(
      '--agent <name>',
      `${MAIN_CLI_NAMES.join(', ')} or none; repeatable (default: those on the PATH)`,
      agentName,
    )
    .option('--pre-push', 'in this repository, refuse a push that is not approved')
    .option('--stop-hook', 'in this repository, ask an agent that stops for a review, once for each revision')
    .option(
      '--plan-hook',
      'in this repository, ask Claude Code for a review of a plan that it presents, once for each revision',
    )
    .addOption(new Option('--prove', 'have every review reproduce its serious findings').conflicts('undo'))
    .option('--undo', 'remove what init wrote; with the flags above, only that')
    .option('--dry-run', 'show all that would be written, and write nothing')
    .option('-y, --yes', 'write without asking')
    .addHelpText(
      'after',
      '\nExit codes: 0 done, 1 declined or a file failed, 2 an error, 4 it needs --yes or a terminal.',
    )
    .action(async ({ agent, yes, dryRun, ...flags }: Flags) => {
      const options = {
        ...flags,
        ...commandContext(command),
        agents: agent,
        script: realpathSync(process.argv[1] ?? ''),
      };
      const end = (result: InitResult, text: string, code: number = EXIT.done): void =>
        finish(command, result, () => text, code || (result.files.some(hasFailed) ? EXIT.no : EXIT.done));
      const listing = (result: InitResult, whole = false): string =>
        paragraphs(
          result.files.flatMap((file) => fileLines(file, whole, flags.undo)).join('\n'),
          ...result.notes.map(oneLine),
        );

      const result = await init({ ...options, write: Boolean(yes && !dryRun) });
      if (!result.files.some(changes)) return end(result, paragraphs(listing(result), 'Nothing was changed.'));
      if (result.written) return end(result, paragraphs(listing(result), closing(result, flags)));
      if (dryRun) return end(result, paragraphs(listing(result, true), 'Nothing was written.'));
      if (!process.stdin.isTTY || !process.stdout.isTTY || command.optsWithGlobals().json) {
        const advice =
          'Nothing was written. Run this again with --yes to go ahead, or with --dry-run to see all the text.';
        return end(result, paragraphs(listing(result), advice), EXIT.waiting);
      }
      process.stdout.write(`${listing(result)}\n\n`);
      const words = (await readAnswer('Go ahead? [y/N] ')) ?? '';
      if (!/^y(?:es)?$/i.test(words.trim())) return end(result, 'Nothing was written.', EXIT.no);
      // An agent that is running may have saved its settings meanwhile, so the files are read again.
      const done = await init({ ...options, write: true });
      end(done, paragraphs(listing({ ...done, files: done.files.filter(hasFailed), notes: [] }), closing(done, flags)));
    });
}

function agentName(value: string, earlier: string[] = []): string[] {
  const name = value.toLowerCase();
  if (name === 'none') return earlier;
  if (MAIN_CLI_NAMES.includes(name)) return [...earlier, name];
  throw new InvalidArgumentError(`Choose ${MAIN_CLI_NAMES.join(', ')} or none.`);
}

const hasFailed = ({ action }: FileChange): boolean => action === 'failed';
const changes = ({ action }: FileChange): boolean => ['create', 'edit', 'delete'].includes(action);

/** Edits to the user's own settings are always quoted. Files that only Gainsay writes are quoted if `whole`. */
function fileLines({ path, action, parts, reason }: FileChange, whole: boolean, undo = false): string[] {
  if (action === 'none') return [];
  const isQuoted = !undo && (whole || /(?:\.json|config\.toml|pre-push)$/.test(path));
  const quoted = isQuoted ? parts.flatMap(({ content }) => printable(content).split('\n').filter(Boolean)) : [];
  const what = parts.map((part) => part.what).join('; ');
  return [
    `${paint(TONES[action], action.padEnd(6))}  ${oneLine(path)}${what && `: ${undo && action === 'edit' ? 'remove ' : ''}${what}`}`,
    ...(reason ? [`        ${oneLine(reason)}`] : []),
    ...quoted.map((line) => paint('dim', `        | ${line}`)),
  ];
}

function closing({ files, agents }: InitResult, { undo }: Flags): string {
  const done = files.some(hasFailed) ? 'Done, but for what failed, which is untouched.' : 'Done.';
  if (undo) return `${done} The ledger is untouched.`;
  return `${done} ${agents.length > 0 ? 'Restart any agent that is running. ' : ''}Next: gainsay doctor`;
}
