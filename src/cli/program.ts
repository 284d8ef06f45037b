import { Command } from 'commander';

/** Each command's module fills in its own arguments, options and action. */
type Loader = () => Promise<{ define(command: Command): void }>;

/** Only the command that runs is loaded. */
const COMMANDS: Record<string, [summary: string, load: Loader]> = {
  consult: ['Turn a request into a reviewed plan and a handoff', () => import('./commands/consult.js')],
  review: ['Have a panel review a file or a change', () => import('./commands/review.js')],
  prove: ['Reproduce findings as failing runs, and prove their fixes', () => import('./commands/prove.js')],
  consolidate: ['Fold findings into a plan', () => import('./commands/consolidate.js')],
  receive: ['Check each claim of a review, fix what is real, and prove it', () => import('./commands/receive.js')],
  respond: ['Answer findings', () => import('./commands/respond.js')],
  decide: ["Record a person's decision on a finding", () => import('./commands/decide.js')],
  verdict: ["Record a person's verdict", () => import('./commands/verdict.js')],
  gate: ['Exit 0 only if an approval stands for this content', () => import('./commands/gate.js')],
  next: ["Show a workflow's pending step again", () => import('./commands/next.js')],
  submit: ["Give the host's result for a task", () => import('./commands/submit.js')],
  answer: ["Give a person's answer to a question", () => import('./commands/answer.js')],
  status: ['List the live cases, or sum one up', () => import('./commands/status.js')],
  close: ['Take a case off the list of live ones', () => import('./commands/close.js')],
  show: ["Show a case or a finding in its reviewers' own words", () => import('./commands/show.js')],
  stats: ['Say what each reviewer finds, and what it costs', () => import('./commands/stats.js')],
  ui: ['Serve a read-only page of the ledger', () => import('./commands/ui.js')],
  validate: ['Check a report or a task spec', () => import('./commands/validate.js')],
  import: ['Read Spec Kitty review cycles into the ledger', () => import('./commands/import.js')],
  export: ["Write a case in another tool's format", () => import('./commands/export.js')],
  sync: ['Fetch, merge and push the ledger', () => import('./commands/sync.js')],
  fsck: ["Check the ledger's history", () => import('./commands/fsck.js')],
  init: ['Set Gainsay up for your coding agents', () => import('./commands/init.js')],
  doctor: ['Say whether each reviewer is ready', () => import('./commands/doctor.js')],
  mcp: ['Serve coding agents over stdio', () => import('./commands/mcp.js')],
  hook: ['Run a hook that init installed', () => import('./commands/hook.js')],
};

const EXAMPLES = `
Examples:
  gainsay review plan.md                          Review a plan with the agent CLIs that you have
  gainsay review                                  Review all that differs from the merge base
  gainsay respond plan F2 --rebutted "By design"  Answer a finding
  gainsay gate                                    Is exactly this change approved?

Exit codes: 0 done or approved, 1 the answer is no, 2 an error, 3 inconclusive, 4 waiting for a person or the host.`;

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
  for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (args.includes(name)) (await load()).define(command);
  }
  return program;
}
