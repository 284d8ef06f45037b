import { Command } from 'commander';

/** Each command's module fills in its own arguments, options and action. */
type Loader = () => Promise<{ define(command: Command): void }>;

type CommandGroup = Record<string, [summary: string, load: Loader]>;

/** The commands under their headings in `--help`. Only the command that runs is loaded. */
const COMMAND_GROUPS: Record<string, CommandGroup> = {
  'Every day:': {
    review: ['Have independent models review a plan or your change', () => import('./commands/review.js')],
    prove: ['Turn findings into failing tests, and prove their fixes', () => import('./commands/prove.js')],
    respond: ['Answer a finding', () => import('./commands/respond.js')],
    gate: ['Exit 0 only if exactly this content is approved', () => import('./commands/gate.js')],
    status: ['List the live cases, or say what one is waiting for', () => import('./commands/status.js')],
  },
  'Decide, as a person:': {
    decide: ['Settle a finding that needs a person', () => import('./commands/decide.js')],
    verdict: ['Approve, reject or override', () => import('./commands/verdict.js')],
  },
  'Have a model do the work:': {
    consult: ['Turn a request into a reviewed plan', () => import('./commands/consult.js')],
    consolidate: ['Fold findings into a plan', () => import('./commands/consolidate.js')],
    receive: ['Check each claim of a review, fix what is real, and prove it', () => import('./commands/receive.js')],
    next: ['Show the step that one of these is waiting for', () => import('./commands/next.js')],
    submit: ["Give a coding agent's result for that step", () => import('./commands/submit.js')],
    answer: ["Give a person's answer to that step", () => import('./commands/answer.js')],
  },
  'Look closer:': {
    show: ["Show a case or a finding in its reviewers' own words", () => import('./commands/show.js')],
    ui: ['Work through a review in your browser', () => import('./commands/ui.js')],
    stats: ['Say what each reviewer finds, and what it costs', () => import('./commands/stats.js')],
  },
  'Share and tidy the record:': {
    sync: ['Fetch, merge and push the ledger', () => import('./commands/sync.js')],
    close: ['Take a case off the list of live ones', () => import('./commands/close.js')],
    fsck: ["Check the ledger's history", () => import('./commands/fsck.js')],
    export: ["Write a case in another tool's format", () => import('./commands/export.js')],
    import: ['Read Spec Kitty review cycles into the ledger', () => import('./commands/import.js')],
    validate: ['Check a report or a task spec', () => import('./commands/validate.js')],
  },
  'Set up:': {
    init: ['Set Gainsay up for your coding agents', () => import('./commands/init.js')],
    doctor: ['Say whether each reviewer and the sandbox are ready', () => import('./commands/doctor.js')],
    mcp: ['Serve coding agents over stdio', () => import('./commands/mcp.js')],
    hook: ['Run a hook that init installed', () => import('./commands/hook.js')],
  },
};

const EXAMPLES = `
Examples:
  gainsay review plan.md                          Review a plan with the agent CLIs that you have
  gainsay review --prove                          Review your branch, and reproduce what is found
  gainsay respond plan F2 --rebutted "By design"  Answer a finding
  gainsay gate                                    Is exactly this change approved?

Exit codes: 0 done or approved, 1 the answer is no, 2 an error, 3 inconclusive, 4 waiting for a person or the host.`;

export function isCommand(word: string): boolean {
  return Object.values(COMMAND_GROUPS).some((commands) => Object.hasOwn(commands, word));
}

export async function buildProgram(args: string[]): Promise<Command> {
  const program = new Command('gainsay')
    .description(
      'Independent model reviews of plans and code, with every finding answered and every verdict kept in git.',
    )
    .version(GAINSAY_VERSION)
    .option('--json', 'print one JSON object on stdout')
    .option('--config <file>', 'a configuration file, trusted like your own')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .addHelpText('after', EXAMPLES);
  for (const [heading, commands] of Object.entries(COMMAND_GROUPS)) {
    program.commandsGroup(heading);
    for (const [name, [summary, load]] of Object.entries(commands)) {
      const command = program.command(name).description(summary);
      if (args.includes(name)) (await load()).define(command);
    }
  }
  program.helpCommand('help [command]', "Show a command's arguments and flags");
  return program;
}
