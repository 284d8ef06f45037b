import { mkdirSync } from 'node:fs';
import { delimiter, dirname, join, posix } from 'node:path';
import type { Environment } from '../agents/agent.js';
import { pickVariables } from '../agents/child-environment.js';
import { GainsayError } from '../core/errors.js';
import { memoize } from '../core/memoize.js';
import type { Reproduction } from '../core/proof.js';
import type { Checkout } from '../git/work-tree.js';
import type { Config } from '../workspace/config.js';
import { homeFolder, type Workspace } from '../workspace/workspace.js';
import { openCopies } from './copies.js';
import { judgeCommand, judgeControl, type Observed, type Run, unclear } from './judge-trial.js';
import { pathForCopy } from './prove-fix.js';
import { DEFAULT_RUN_SECONDS, runCommand } from './run-command.js';
import { openSandbox } from './sandbox.js';
import { namesPath } from './test-files.js';
import { realPathFolders, TOOLCHAIN_VARIABLES } from './toolchains.js';
import { writeFiles } from './write-files.js';

const RUNS_AT_ONCE = 4;
/** A build may take this many times as long as a command. */
const SETUP_ALLOWANCE = 5;
const HARMLESS_VARIABLES = ['LANG', 'LC_*', 'TZ', 'SYSTEMROOT', 'COMSPEC', 'PATHEXT', ...TOOLCHAIN_VARIABLES];

/** Asks a person whether a reproduction may run with no sandbox. `problem` says why there is none. */
export type Approve = (reproduction: Reproduction, problem: string) => Promise<boolean>;

/** Runs reproductions, each in a throwaway copy of its own. */
export interface ReproductionRunner {
  /** How many may be run at the same time. */
  atOnce: number;
  run(reproduction: Reproduction, tree: string): Promise<Observed>;
}

/** Throws `no-sandbox` if there is none, unless there is a person to `approve` each reproduction. */
export async function openRunner(
  workspace: Workspace,
  checkout: Checkout,
  { config, approve }: { config: Config; approve?: Approve | undefined },
): Promise<ReproductionRunner> {
  const sandbox = await openSandbox(workspace, checkout.scratch);
  if (!sandbox.confine && !approve) {
    throw new GainsayError(
      'no-sandbox',
      `A reproduction runs only in a sandbox, and there is none. ${sandbox.problem}`,
    );
  }
  const seconds = config.prove_timeout ?? DEFAULT_RUN_SECONDS;
  const copies = openCopies(workspace, checkout, { withSecrets: false });
  const builds = new Map<string, Promise<string | Observed>>();
  const isAllowed = memoize(
    (reproduction: Reproduction) => sandbox.confine !== null || approve?.(reproduction, sandbox.problem),
  );

  async function runIn(copy: string, command: string, tree: string, limit = seconds): Promise<Run> {
    const launch = { line: command, cwd: copy, env: bareEnvironment(workspace.env, checkout.root, copy) };
    const confined = sandbox.confine ? await sandbox.confine(launch, dirname(copy)) : launch;
    return { ...(await runCommand(workspace, confined, limit)), command, tree };
  }

  async function build(setup: string, files: Reproduction['files'], tree: string): Promise<string | Observed> {
    const copy = await copies.make(tree);
    const problem = writeFiles(copy, files);
    if (problem) return notRun(problem, setup, tree);
    const run = await runIn(copy, setup, tree, seconds * SETUP_ALLOWANCE);
    return run.code === 0 ? copy : unclear(`Its setup ${run.how}.`, run);
  }

  /** Reproductions with the same setup share one build of each tree. A setup that names one of the files gets its own. */
  async function makeCopy({ setup, files }: Reproduction, tree: string): Promise<string | Observed> {
    if (!setup) return copies.make(tree);
    const needed = files.some(({ path }) => namesPath(setup, posix.normalize(path))) ? files : [];
    const key = JSON.stringify([tree, setup, needed]);
    if (!builds.has(key)) builds.set(key, build(setup, needed, tree));
    const built = await (builds.get(key) as Promise<string | Observed>);
    return typeof built === 'string' ? copies.duplicate(built) : built;
  }

  return {
    // A person is asked about one at a time, and with no sandbox two runs would share the machine's ports.
    atOnce: sandbox.confine ? RUNS_AT_ONCE : 1,
    async run(reproduction, tree) {
      const { files, control, command } = reproduction;
      if (!(await isAllowed(reproduction))) return notRun(DECLINED, command, tree);
      const copy = await makeCopy(reproduction, tree);
      if (typeof copy !== 'string') return copy;
      try {
        const problem = writeFiles(copy, files);
        if (problem) return notRun(problem, command, tree);
        const controlProblem = judgeControl(reproduction, await runIn(copy, control, tree));
        return controlProblem ?? judgeCommand(reproduction, await runIn(copy, command, tree));
      } finally {
        await copies.remove(copy);
      }
    },
  };
}

export const DECLINED = 'There is no sandbox, and the person chose not to run it without one.';

function notRun(reason: string, command: string, tree: string): Observed {
  return unclear(reason, { command, tree, code: null, how: '', output: '' });
}

/** `HOME` keeps its name, since version managers look there. In the sandbox it holds nothing but toolchains. */
function bareEnvironment(env: Environment, root: string, copy: string): Environment {
  const temporary = join(dirname(copy), 'tmp');
  mkdirSync(temporary, { recursive: true });
  return {
    ...pickVariables(env, HARMLESS_VARIABLES),
    PATH: pathForCopy(realPathFolders(env).join(delimiter), root, copy),
    HOME: homeFolder(env),
    ...{ TMPDIR: temporary, TEMP: temporary, TMP: temporary },
    GOCACHE: join(temporary, 'go'),
    npm_config_cache: join(temporary, 'npm'),
    npm_config_update_notifier: 'false',
    CI: '1',
    NO_COLOR: '1',
  };
}
