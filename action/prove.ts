import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { findCase } from '../src/cases/find-case.js';
import { gitFields } from '../src/git/git.js';
import { type Pull, pullCaseName } from '../src/github/open.js';
import { viewLedger } from '../src/ledger/view.js';
import { listReproduced } from '../src/proof/rerun.js';
import { noteWrittenHere } from '../src/proof/written-here.js';
import type { Workspace } from '../src/workspace/workspace.js';
import { type Clone, git } from './clone.js';
import { annotate, readVariable } from './runner.js';

/** Gets the repository ready to run reproductions. False if this pull request's code must not be run. */
export function prepareToProve(clone: Clone, workspace: Workspace, pull: Pull): boolean {
  // The sandbox hides the job's secrets, but it is not the only thing that should stand between them and a stranger.
  if (pull.isFork || pull.isByBot) {
    annotate(
      'notice',
      "Nothing is proven on a fork's or a bot's pull request, since that would run a stranger's code.",
    );
    return false;
  }
  git(clone, 'checkout', '--quiet', '--detach', pull.refs.head);
  copyInstalledFiles(clone);
  // Every job is a new clone, so no reproduction was written in it. Asking to prove is the leave to run them again.
  const view = viewLedger(workspace.store);
  const kase = findCase(view, pullCaseName(view, pull));
  for (const { reproduction } of kase ? listReproduced(kase) : []) noteWrittenHere(workspace.store, reproduction);
  return true;
}

/** A reproduction has no network, so it gets what earlier steps left in the job's checkout, such as `node_modules`. */
function copyInstalledFiles({ cwd, env }: Clone): void {
  const checkout = readVariable('GITHUB_WORKSPACE');
  if (!existsSync(join(checkout, '.git'))) return;
  const list = ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory'];
  for (const path of gitFields({ cwd: checkout, env }, list)) {
    cpSync(join(checkout, path), join(cwd, path), { recursive: true, verbatimSymlinks: true, force: false });
  }
}
