import { existsSync, mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import type { Environment } from '../agents/agent.js';
import { findProgram } from '../agents/find-program.js';
import { errorMessage } from '../core/errors.js';
import { oneLine, shellWord, shortened } from '../core/text.js';
import { isInside } from '../workspace/files.js';
import { homeFolder, type Workspace } from '../workspace/workspace.js';
import { type Launch, runCommand } from './run-command.js';
import { listToolchains } from './toolchains.js';

/*
 * The operating system's sandbox: bubblewrap on Linux, Seatbelt on macOS.
 *
 * We call the library's two platform modules and not its `SandboxManager`, which is why its version is pinned. The
 * manager starts proxies that we have no use for, and always leaves a few folders outside the copy writable.
 */

/** Where people and running programs keep their files. The system's own folders stay readable. */
const PRIVATE_FOLDERS = ['/home', '/Users', '/root', '/tmp', '/var/tmp', '/run', '/mnt', '/media', '/Volumes'];
const PRIVATE_VARIABLES = ['TMPDIR', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_STATE_HOME', 'XDG_CACHE_HOME'];
const TRIAL_SECONDS = 30;

const INSTALL = 'Install it with "apt install bubblewrap", or your system\'s equivalent.';
const NAMESPACES =
  "It needs user namespaces, which Ubuntu 24.04 and most containers restrict: see Gainsay's docs/prove.md.";

/** Rewrites a launch so that it has no network, reads nothing private, and writes only in the folder `writable`. */
export type Confine = (launch: Launch, writable: string) => Promise<Launch>;

/** `problem` says what is missing and how to get it. */
export type Sandbox = { confine: Confine } | { confine: null; problem: string };

/** Sets the sandbox up and tries it for real, in the temporary folder `scratch`. */
export async function openSandbox(workspace: Workspace, scratch: string): Promise<Sandbox> {
  const missing = (problem: string): Sandbox => ({ confine: null, problem });
  const { platform } = process;
  if (platform !== 'linux' && platform !== 'darwin') return missing('This system has none. On Windows, use WSL 2.');
  if (platform === 'linux' && !findProgram('bwrap', workspace.env))
    return missing(`bubblewrap (bwrap) is not on the PATH. ${INSTALL}`);
  // The library looks its shell up with this program, on this process's own PATH.
  if (!findProgram('which', process.env)) return missing('The program "which" is not on the PATH. Install it.');
  try {
    const confine = withRetries(await (platform === 'linux' ? withBubblewrap : withSeatbelt)(workspace, scratch));
    const failure = await trySandbox(workspace, confine, scratch);
    if (failure === null) return { confine };
    return missing(
      `It does not work here (${shortened(oneLine(failure), 200)}).${platform === 'linux' ? ` ${NAMESPACES}` : ''}`,
    );
  } catch (error) {
    workspace.signal?.throwIfAborted();
    return missing(`It could not be set up: ${oneLine(errorMessage(error))}`);
  }
}

/** The library allows `which` one second to find the shell, and a machine that is busy with builds can take longer. */
function withRetries(confine: Confine): Confine {
  return (launch, writable) => {
    const attempt = (): Promise<Launch> => confine(launch, writable);
    return attempt().catch(attempt).catch(attempt);
  };
}

async function withBubblewrap(workspace: Workspace, scratch: string): Promise<Confine> {
  const [{ wrapCommandWithSandboxLinux }, { getApplySeccompBinaryPath }] = await Promise.all([
    import('@anthropic-ai/sandbox-runtime/dist/sandbox/linux-sandbox-utils.js'),
    import('@anthropic-ai/sandbox-runtime/dist/sandbox/generate-seccomp-filter.js'),
  ]);
  // This helper runs inside, and keeps the command from the system's sockets, such as Docker's.
  const helper = getApplySeccompBinaryPath();
  if (!helper) throw new Error(`its library cannot block Unix sockets on ${process.arch}.`);
  const applyPath = realpathSync(helper);
  const readConfig = readRules(workspace, scratch, [applyPath]);
  return async (launch, writable) => {
    const line = await wrapCommandWithSandboxLinux({
      ...commonRules(workspace.env, launch, writable),
      readConfig,
      bwrapPath: findProgram('bwrap', workspace.env) as string,
      seccompConfig: { applyPath },
      // The library would search our own folder for files to write-protect. None is writable, so we skip that.
      ripgrepConfig: { command: '/bin/sh', args: ['-c', ':'] },
    });
    return { ...launch, line: `exec ${line}` };
  };
}

/** macOS has one loopback for all, so a command there gets none: it could reach the user's own servers. */
async function withSeatbelt(workspace: Workspace, scratch: string): Promise<Confine> {
  const { wrapCommandWithSandboxMacOS } = await import(
    '@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js'
  );
  const readConfig = readRules(workspace, scratch, []);
  return async (launch, writable) => {
    const line = wrapCommandWithSandboxMacOS({
      ...commonRules(workspace.env, launch, writable),
      readConfig: { ...readConfig, allowWithinDeny: [...readConfig.allowWithinDeny, writable] },
    });
    return { ...launch, line: `exec ${line}` };
  };
}

function commonRules(env: Environment, { line }: Launch, writable: string) {
  return {
    command: line,
    binShell: realpathSync(findProgram('bash', env) ?? '/bin/sh'),
    needsNetworkRestriction: true,
    writeConfig: { allowOnly: [writable, '/dev/null', '/dev/stdout', '/dev/stderr'], denyWithinAllow: [] },
  };
}

/** The checkout is hidden too: it holds `.env` files, and a run must never load its code in place of the copy's. */
function readRules({ env, repo }: Workspace, scratch: string, helpers: string[]) {
  const project = repo
    ? [repo.root, basename(repo.commonDir) === '.git' ? dirname(repo.commonDir) : repo.commonDir]
    : [];
  const named = PRIVATE_VARIABLES.flatMap((name) => env[name] || []);
  const folders = [...PRIVATE_FOLDERS, ...named, homeFolder(env), homedir(), tmpdir(), scratch, ...project];
  const denyOnly = [...new Set(folders.filter(existsSync).map((folder) => realpathSync(folder)))].filter(
    (folder) => folder !== '/',
  );
  const toolchains = listToolchains(env).filter(
    (path) =>
      denyOnly.some((folder) => isInside(folder, path)) &&
      !denyOnly.some((folder) => isInside(path, folder)) &&
      !project.some((folder) => isInside(folder, path)),
  );
  const outermost = toolchains.filter((path) => !toolchains.some((other) => other !== path && isInside(other, path)));
  return { denyOnly, allowWithinDeny: [...outermost, ...helpers] };
}

/** What went wrong when a command had to write in its folder and must not read a file beside it. Null if nothing did. */
async function trySandbox(workspace: Workspace, confine: Confine, scratch: string): Promise<string | null> {
  const folder = mkdtempSync(join(scratch, 'sandbox-'));
  const [cwd, outside] = [join(folder, 'inside'), join(folder, 'outside')];
  mkdirSync(cwd);
  writeFileSync(outside, 'a file outside it was read\n');
  const line = `: >written && ! cat ${shellWord(outside)} 2>/dev/null`;
  const launch = await confine({ line, cwd, env: { PATH: '/usr/bin:/bin' } }, cwd);
  const { code, how, output } = await runCommand(workspace, launch, TRIAL_SECONDS);
  return code === 0 && existsSync(join(cwd, 'written')) ? null : output || `a trial ${how}`;
}
