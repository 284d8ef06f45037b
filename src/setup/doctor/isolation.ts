import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Environment } from '../../agents/agent.js';
import { MAX_REPLY_BYTES } from '../../agents/backend.js';
import { BASIC_VARIABLES, pickVariables } from '../../agents/child-environment.js';
import type { Cli } from '../../agents/clis/cli.js';
import type { Files, Setup } from '../../agents/clis/setup.js';
import { lastLines } from '../../agents/error-text.js';
import { findProgram } from '../../agents/find-program.js';
import { runInGroup } from '../../agents/process-group.js';
import { gitBytes } from '../../git/git.js';
import { review } from '../../review/review.js';
import { withScratch } from '../../workspace/scratch.js';
import { deadline, type Workspace } from '../../workspace/workspace.js';
import {
  ALL_CANARIES,
  CANARIES,
  type Canary,
  canariesSeen,
  canaryFiles,
  listLiveCanaries,
  SUBJECT_FILE,
  SUBJECT_WORDS,
} from './canaries.js';
import type { Check } from './check.js';
import { startMockModel } from './mock-model.js';

const TIMEOUT_SECONDS = 90;

/** A throwaway user, in a repository full of canaries. */
interface TrialUser {
  cwd: string;
  env: Environment;
}

interface Trial {
  seen: Canary[];
  /** Why the subject did not reach the model, if it did not. */
  failure: string | null;
}

/**
 * Reviews a repository full of canaries with an installed CLI, with files and blind. The control runs the same CLI
 * without Gainsay: a canary that stays silent there too shows nothing.
 */
export async function checkIsolation(workspace: Workspace, { name, loadSetup }: Cli): Promise<Check> {
  const setup = await loadSetup();
  const asReviewer = (blind: boolean): Promise<Trial> =>
    runTrial(workspace, setup, async (user) => {
      const options = { file: SUBJECT_FILE, reviewers: [name], blind, timeout: TIMEOUT_SECONDS };
      return (await review({ ...options, ...user, signal: workspace.signal })).reviews[0]?.error ?? '';
    });
  const control = await runTrial(workspace, setup, async ({ cwd, env }) => {
    const input = readFileSync(join(cwd, SUBJECT_FILE), 'utf8');
    const program = { file: findProgram(name, env) ?? name, args: setup.plainRun.args, cwd, input };
    const exit = await runInGroup(
      { ...program, env: { ...env, ...setup.plainRun.env }, maxOutputBytes: MAX_REPLY_BYTES },
      deadline(workspace, TIMEOUT_SECONDS),
    );
    return `it ${exit.how}. ${lastLines(exit.stderr)}`;
  });
  return {
    kind: 'isolation',
    name,
    ...judge(name, listLiveCanaries(setup), control, [await asReviewer(false), await asReviewer(true)]),
  };
}

function judge(
  name: string,
  live: Canary[],
  control: Trial,
  reviews: Trial[],
): Pick<Check, 'state' | 'detail' | 'cure'> {
  const listed = (canaries: Canary[]): string => canaries.map((canary) => CANARIES[canary]).join('; ');
  const leaked = ALL_CANARIES.filter((canary) => reviews.some(({ seen }) => seen.includes(canary)));
  const cure = `Install the tested version of ${name}, or use another reviewer.`;
  if (leaked.length > 0) return { state: 'failed', detail: `as a reviewer it picked up ${listed(leaked)}`, cure };
  const failure = [control, ...reviews].find((one) => one.failure !== null)?.failure;
  if (failure !== undefined) return { state: 'inconclusive', detail: `it did not reach the mock: ${failure}`, cure };
  const silent = live.filter((canary) => !control.seen.includes(canary));
  if (silent.length > 0) {
    return { state: 'inconclusive', detail: `nothing leaked, but the control too missed ${listed(silent)}`, cure };
  }
  const detail = `picks up all ${live.length} canaries by itself, and none as a reviewer`;
  return { state: 'ok', detail, cure: null };
}

/** `run` returns the reason to report if the subject does not reach the model. */
function runTrial(workspace: Workspace, setup: Setup, run: (user: TrialUser) => Promise<string>): Promise<Trial> {
  return withScratch(workspace, async (scratch) => {
    const mock = await startMockModel();
    try {
      const reason = await run(await createUser(workspace, setup, scratch, mock.url));
      workspace.signal?.throwIfAborted();
      const received = mock.bodies.join('\n');
      const seen = canariesSeen(received, readdirSync(join(scratch, 'ran')));
      return { seen, failure: received.includes(SUBJECT_WORDS) ? null : reason };
    } finally {
      mock.close();
    }
  });
}

async function createUser(workspace: Workspace, setup: Setup, scratch: string, url: string): Promise<TrialUser> {
  const [home, cwd, tmp] = [join(scratch, 'home'), join(scratch, 'work'), join(scratch, 'tmp')];
  const files = await canaryFiles(home, join(scratch, 'ran'));
  for (const folder of [join(scratch, 'ran'), tmp]) mkdirSync(folder);
  writeAll(home, { ...files.home, ...setup.mockHome(url, cwd) });
  writeAll(cwd, files.repository);
  // None of the user's keys, logins or settings is in reach, and every other host is behind a proxy that refuses.
  const env = {
    ...pickVariables(workspace.env, BASIC_VARIABLES),
    ...{ HOME: home, USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TMPDIR: tmp, GIT_CONFIG_NOSYSTEM: '1' },
    ...{ HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' },
    ...setup.mockVariables?.(url),
  };
  const commit = ['-c', 'user.name=Gainsay', '-c', 'user.email=gainsay@example.com', 'commit', '--message=Start'];
  for (const args of [['init'], ['add', '--all'], commit]) gitBytes({ cwd, env }, args);
  return { cwd, env };
}

function writeAll(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
