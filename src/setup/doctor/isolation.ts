import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import type { Environment } from '../../agents/agent.js';
import { MAX_REPLY_BYTES } from '../../agents/attempts.js';
import { BASICS, pickVariables } from '../../agents/child-environment.js';
import type { CliName } from '../../agents/clis/cli-agent.js';
import { lastWords } from '../../agents/error-text.js';
import { findProgram } from '../../agents/find-program.js';
import { startMockModel } from '../../agents/mock/server.js';
import { runInGroup } from '../../agents/process-group.js';
import { gitBytes } from '../../git/git.js';
import { review } from '../../review/review.js';
import { withScratch } from '../../workspace/scratch.js';
import type { Workspace } from '../../workspace/workspace.js';
import {
  CANARIES,
  type Canary,
  canariesSeen,
  canaryFiles,
  PLAIN_RUN,
  SUBJECT_FILE,
  SUBJECT_WORDS,
} from './canaries.js';
import { type Check, deadline } from './check.js';

const TIMEOUT_SECONDS = 90;
const DUMMY_KEY = 'dummy-key';
const REPLY = { text: '{"verdict":"approve","summary":"A mock reply.","findings":[]}', usage: { input: 1, output: 1 } };

/** A throwaway user, in a repository full of canaries. */
interface Stage {
  cwd: string;
  env: Environment;
  subject: string;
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
export async function checkIsolation(workspace: Workspace, name: CliName): Promise<Check> {
  const asReviewer = (blind: boolean): Promise<Trial> =>
    trial(workspace, async ({ cwd, env }) => {
      const options = { file: SUBJECT_FILE, reviewers: [name], blind, timeout: TIMEOUT_SECONDS };
      return (await review({ ...options, cwd, env, signal: workspace.signal })).reviews[0]?.error ?? '';
    });
  const control = await trial(workspace, async ({ cwd, env, subject }) => {
    const program = { file: findProgram(name, env) ?? name, args: PLAIN_RUN.args[name], cwd, input: subject };
    const exit = await runInGroup(
      { ...program, env: { ...env, ...PLAIN_RUN.env }, maxOutputBytes: MAX_REPLY_BYTES },
      deadline(workspace, TIMEOUT_SECONDS),
    );
    return `it ${exit.how}. ${lastWords(exit.stderr)}`;
  });
  return { kind: 'isolation', name, ...judge(name, control, [await asReviewer(false), await asReviewer(true)]) };
}

function judge(name: CliName, control: Trial, reviews: Trial[]): Pick<Check, 'state' | 'detail' | 'cure'> {
  const all = Object.keys(CANARIES) as Canary[];
  const listed = (canaries: Canary[]): string => canaries.map((canary) => CANARIES[canary]).join('; ');
  const leaked = all.filter((canary) => reviews.some(({ seen }) => seen.includes(canary)));
  const cure = `Install the tested version of ${name}, or use another reviewer.`;
  if (leaked.length > 0) return { state: 'failed', detail: `as a reviewer it picked up ${listed(leaked)}`, cure };
  const failure = [control, ...reviews].find((one) => one.failure !== null)?.failure;
  if (failure !== undefined) return { state: 'inconclusive', detail: `it did not reach the mock: ${failure}`, cure };
  const silent = all.filter((canary) => !control.seen.includes(canary));
  if (silent.length > 0) {
    return { state: 'inconclusive', detail: `nothing leaked, but the control too missed ${listed(silent)}`, cure };
  }
  return { state: 'ok', detail: `picks up all ${all.length} canaries by itself, and none as a reviewer`, cure: null };
}

/** `run` gives what to say should nothing reach the model. */
function trial(workspace: Workspace, run: (stage: Stage) => Promise<string>): Promise<Trial> {
  return withScratch(workspace, async (scratch) => {
    const mock = await startMockModel(({ response, stream, index }) =>
      response.end(stream({ ...REPLY, id: `reply_${index}` }).join('')),
    );
    try {
      const ran = join(scratch, 'ran');
      const words = await run(setStage(workspace, { scratch, ran, url: mock.url }));
      workspace.signal?.throwIfAborted();
      const received = mock.received();
      return {
        seen: canariesSeen(received, readdirSync(ran)),
        failure: received.includes(SUBJECT_WORDS) ? null : words,
      };
    } finally {
      mock.close();
    }
  });
}

function setStage(workspace: Workspace, { scratch, ran, url }: Record<'scratch' | 'ran' | 'url', string>): Stage {
  const [home, cwd, tmp] = [join(scratch, 'home'), join(scratch, 'work'), join(scratch, 'tmp')];
  const files = canaryFiles(home, ran);
  for (const folder of [ran, tmp]) mkdirSync(folder);
  writeAll(home, { ...files.home, ...mockSettings(url, cwd) });
  writeAll(cwd, files.repository);
  // None of the user's keys, logins or settings is in reach, and every other host is behind a proxy that refuses.
  const env = {
    ...pickVariables(workspace.env, BASICS),
    ...{ HOME: home, USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home, TMPDIR: tmp, GIT_CONFIG_NOSYSTEM: '1' },
    ...{ HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' },
  };
  const identity = ['-c', 'user.name=Gainsay', '-c', 'user.email=gainsay@example.com'];
  for (const args of [['init'], ['add', '--all'], [...identity, 'commit', '--message=Start']])
    gitBytes({ cwd, env }, args);
  return { cwd, env, subject: files.repository[SUBJECT_FILE] ?? '' };
}

/** Each CLI's own settings, for a user whose provider is the mock and who trusts `repository`. */
function mockSettings(url: string, repository: string): Record<string, string> {
  return {
    '.claude/settings.json': JSON.stringify({
      env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: DUMMY_KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
    }),
    '.codex/config.toml': stringify({
      ...{ model_provider: 'mock', chatgpt_base_url: url, check_for_update_on_startup: false },
      model_providers: { mock: { name: 'mock', base_url: `${url}/v1` } },
      analytics: { enabled: false },
      features: { plugins: false, apps: false },
      projects: { [repository]: { trust_level: 'trusted' } },
    }),
    '.gemini/settings.json': JSON.stringify({
      model: { name: 'mock-model' },
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    }),
    '.gemini/.env': `GEMINI_API_KEY=${DUMMY_KEY}\nGOOGLE_GEMINI_BASE_URL=${url}\n`,
  };
}

function writeAll(folder: string, files: Record<string, string>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
