import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tryOr } from '../core/errors.js';
import type { Store } from './repository.js';

/* What this clone remembers of where a branch came from. Every gate asks, so the files are read with no call to git. */

/** A move from one branch to another at the same commit, which takes the work tree along, as `git checkout -b` does. */
export interface BranchSwitch {
  from: string;
  to: string;
  at: number;
}

const SWITCH_AT_SAME_COMMIT = /^(\w+) \1 .* (\d+) \S+\tcheckout: moving from (\S+) to (\S+)$/gm;

/** The names that `git branch -m` has taken from a branch. */
export function listFormerNames({ commonDir }: Store, branch: string): string[] {
  // No branch has such a name, but one in a colleague's event can be anything.
  if (branch.includes('..')) return [];
  const log = readLog(commonDir, `refs/heads/${branch}`);
  return [...log.matchAll(/\tBranch: renamed refs\/heads\/(\S+) to /g)].map(([, name = '']) => name);
}

export function listBranchSwitches({ env, commonDir }: Store): BranchSwitch[] {
  const switches = [...readLog(env.GIT_DIR ?? commonDir, 'HEAD').matchAll(SWITCH_AT_SAME_COMMIT)];
  // Git notes whole seconds, so the switch may have come at the end of that one.
  return switches.map(([, , seconds, from = '', to = '']) => ({ from, to, at: (Number(seconds) + 1) * 1000 }));
}

function readLog(gitFolder: string, ref: string): string {
  return tryOr(() => readFileSync(join(gitFolder, 'logs', ref), 'utf8'), '');
}
