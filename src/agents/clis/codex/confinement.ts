import { realpathSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { basename, delimiter, dirname, join } from 'node:path';
import type { Environment } from '../../agent.js';
import { lastLines } from '../../error-text.js';
import type { CliCall } from '../driver.js';
import { writePrivate } from '../files.js';

/*
 * Codex reads files with a shell, and its usual sandboxes let that shell read everything. A permission profile narrows
 * that, but only where Codex's version and the system support it. So it is tried before each use.
 */

const PROFILE = 'gainsay';
const WINDOWS = process.platform === 'win32';
const PRINT_PATH = WINDOWS ? ['cmd', '/d', '/c', 'echo', ';%PATH%'] : ['/bin/sh', '-c', 'echo "$PATH"'];
const PRINT_FILES = WINDOWS ? ['cmd', '/d', '/c', 'type'] : ['/bin/cat'];

/** Settings with which commands see their working folder, the system's programs and `programs`, and no network. */
export function confiningSettings({ access }: CliCall, programs: string[]): Record<string, unknown> {
  const folder = access.kind === 'write' ? { '.': 'write', '.git': 'read' } : { '.': 'read' };
  const filesystem = {
    ':minimal': 'read',
    ':workspace_roots': folder,
    ...Object.fromEntries(programs.map((path) => [path, 'read'])),
  };
  return { default_permissions: PROFILE, permissions: { [PROFILE]: { filesystem, network: { enabled: false } } } };
}

/**
 * Codex runs its own program and its own ripgrep inside the sandbox. What is on the PATH may be only a launcher, but
 * Codex shows where it is installed by the folder that it adds to a command's PATH.
 */
export async function findOwnPrograms(call: CliCall, env: Environment): Promise<string[]> {
  const args = ['sandbox', '--permission-profile', ':read-only', '--', ...PRINT_PATH];
  const folders = (await call.run(args, env, { cwd: call.home })).stdout.trim().split(delimiter);
  const bundled = folders.find((folder) => basename(folder) === 'codex-path');
  return [bundled ? dirname(bundled) : realpathSync(call.program)];
}

/** Why the settings in Codex's home do not confine it. Null if a command read a file in its folder and none beside it. */
export async function findConfinementFault(call: CliCall, env: Environment): Promise<string | null> {
  const cwd = await mkdtemp(join(call.home, 'trial-'));
  const files = [await writePrivate(cwd, 'inside', 'INSIDE\n'), await writePrivate(call.home, 'outside', 'OUTSIDE\n')];
  const { stdout, stderr, how } = await call.run(['sandbox', '--', ...PRINT_FILES, ...files], env, { cwd });
  if (stdout.includes('OUTSIDE')) return 'a file outside its folder could be read';
  return stdout.includes('INSIDE') ? null : (lastLines(stderr).split('\n').at(-1) ?? '') || `a trial ${how}`;
}
