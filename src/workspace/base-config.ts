import { errorMessage, GainsayError, hasCode } from '../core/errors.js';
import { findBranch, findDefaultBranch, hasUsualName, listBranches, readPullTarget } from '../git/branches.js';
import type { Repository } from '../git/repository.js';
import { type ConfigText, readFromCommit } from './config-files.js';
import type { ConfigFile } from './config-schema.js';
import type { Workspace } from './workspace.js';

export interface ParsedConfig extends ConfigText {
  settings: ConfigFile;
}

/**
 * The policy and `base` that the team has accepted: those of the pull request's target, else of the branch that the
 * default branch names as `base`, else of the default branch. `proposed` is the work tree's `base`. A change could name
 * a branch of its author's own, so that is followed only to a usual name such as `develop`.
 */
export async function readBaseConfig(
  workspace: Workspace,
  repo: Repository,
  proposed: string | undefined,
): Promise<ParsedConfig | null> {
  const branches = listBranches(repo);
  const target = readPullTarget(repo);
  const targetRef = target && findBranch(branches, target);
  if (targetRef) return parseAt(workspace, repo, targetRef);
  if (target)
    workspace.warn(`The pull request's target, ${target}, is not here, so its policy is not applied. Fetch it.`);

  const usual = await parseAt(workspace, repo, findDefaultBranch(repo, branches) ?? 'HEAD');
  const base = usual?.settings.base ?? (proposed && hasUsualName(proposed) ? proposed : undefined);
  const baseRef = base && findBranch(branches, base);
  const named = baseRef ? await parseAt(workspace, repo, baseRef) : null;
  if (!named) return usual;
  // Otherwise a change could pick whichever of the two branches has the looser policy.
  const isAgreed = usual?.settings.base !== undefined || named.settings.base === base;
  return isAgreed ? { ...named, settings: { ...named.settings, base } } : usual;
}

async function parseAt(workspace: Workspace, repo: Repository, revision: string): Promise<ParsedConfig | null> {
  try {
    const source = readFromCommit(repo, revision, workspace.configFile);
    if (!source) return null;
    return { ...source, settings: (await import('./config-schema.js')).parseBaseConfig(source.text, source.file) };
  } catch (error) {
    // Going on without the base's policy could open a gate that it keeps closed.
    if (!hasCode(error, 'bad-config')) throw error;
    throw new GainsayError('bad-config', `${errorMessage(error)} Policy comes from that branch, so mend it there.`);
  }
}
