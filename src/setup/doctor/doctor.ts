import type { Environment } from '../../agents/agent.js';
import { CLIS } from '../../agents/clis/registry.js';
import { secretsIn, withoutSecrets } from '../../agents/error-text.js';
import { installedClis } from '../../agents/resolve.js';
import { errorMessage, GainsayError } from '../../core/errors.js';
import { gitText } from '../../git/git.js';
import { type Config, loadConfig } from '../../workspace/config.js';
import { findConfigFiles } from '../../workspace/config-files.js';
import { type Context, openWorkspace, type Workspace } from '../../workspace/workspace.js';
import type { Check } from './check.js';
import { checkReviewers } from './reviewers.js';
import { checkSandbox } from './sandbox.js';

export interface DoctorOptions extends Context {
  /** Check these, in place of all that are configured or installed. */
  reviewers?: string[] | undefined;
  /** Run the canary check on the installed agent CLIs, in place of looking at their logins. */
  isolation?: boolean | undefined;
}

export interface DoctorResult {
  /** Whether no check failed or was inconclusive. */
  ok: boolean;
  checks: Check[];
}

const LEAST_GIT = [2, 38] as const;

/** Says what would stop a review, and what to do about it. It calls no model. */
export async function doctor(options: DoctorOptions): Promise<DoctorResult> {
  const env = options.env ?? process.env;
  const git = checkGit(env);
  const checks = [git];
  if (git.state === 'ok') {
    const workspace = openWorkspace(options);
    const chosen = options.reviewers ?? [];
    checks.push(...(await (options.isolation ? checkClis : checkSetUp)(workspace, chosen)));
  }
  const hidden = (text: string): string => withoutSecrets(text, secretsIn(env));
  return {
    ok: checks.every(({ state }) => state !== 'failed' && state !== 'inconclusive'),
    checks: checks.map((check) => ({ ...check, name: hidden(check.name), detail: hidden(check.detail) })),
  };
}

function checkGit(env: Environment): Check {
  const check = { kind: 'git', name: 'git' } as const;
  try {
    const version = gitText({ cwd: '.', env }, ['--version']).replace('git version ', '');
    const [major = 0, minor = 0] = version.split('.').map(Number);
    return (major - LEAST_GIT[0] || minor - LEAST_GIT[1]) >= 0
      ? { ...check, state: 'ok', detail: version, cure: null }
      : { ...check, state: 'failed', detail: version, cure: `Install git ${LEAST_GIT.join('.')} or later.` };
  } catch (error) {
    return { ...check, state: 'failed', detail: errorMessage(error), cure: null };
  }
}

async function checkSetUp(workspace: Workspace, chosen: string[]): Promise<Check[]> {
  const detail = findConfigFiles(workspace).join(', ') || 'no file, so the defaults apply';
  const check: Check = { kind: 'config', name: 'config', state: 'ok', detail, cure: null };
  let config: Config = { policy: {}, filePolicy: {}, panelFrom: null };
  try {
    config = await loadConfig(workspace);
  } catch (error) {
    if (!(error instanceof GainsayError)) throw error;
    Object.assign(check, { state: 'failed', detail: error.message, cure: 'The checks below use the defaults.' });
  }
  const sandbox = chosen.length === 0 ? [await checkSandbox(workspace, config)] : [];
  return [check, ...(await checkReviewers(workspace, config, chosen)), ...sandbox];
}

async function checkClis(workspace: Workspace, chosen: string[]): Promise<Check[]> {
  const installed = installedClis(workspace.env);
  const names = chosen.length > 0 ? chosen : installed;
  if (names.length === 0 || names.some((name) => !installed.includes(name))) {
    const have = installed.length > 0 ? `Choose among ${installed.join(', ')}` : 'None is on the PATH';
    throw new GainsayError('reviewer-not-installed', `--isolation checks installed agent CLIs. ${have}.`);
  }
  const { checkIsolation } = await import('./isolation.js');
  const checks: Check[] = [];
  for (const cli of CLIS.filter(({ name }) => names.includes(name))) {
    const { name } = cli;
    workspace.progress({ kind: 'started', name, task: 'running against a mock on this machine' });
    checks.push(await checkIsolation(workspace, cli));
    workspace.progress({ kind: 'finished', name, result: 'done', detail: '' });
  }
  return checks;
}
