import { findTeamBranch } from '../../git/branches.js';
import { resolveCommit } from '../../git/repository.js';
import { type Config, readConfigIfValid } from '../../workspace/config.js';
import type { Workspace } from '../../workspace/workspace.js';

/** The settings that say what reviewers get. They come from the base, so that a change cannot loosen its own review. */
export interface BaseSettings extends Pick<Config, 'rules' | 'ignore'> {
  commit: string | null;
}

/** `base` is null where there is no earlier commit, and undefined for a subject that has none of its own. */
export async function readBaseSettings(workspace: Workspace, base: string | null | undefined): Promise<BaseSettings> {
  const { repo } = workspace;
  const revision = repo && (base === undefined ? (findTeamBranch(repo) ?? 'HEAD') : base);
  const commit = repo && revision && resolveCommit(repo, revision);
  if (!commit) return { commit: null };
  const config = await readConfigIfValid(workspace, commit);
  if (!config) workspace.warn(`The base's configuration is not valid, so its "rules" and "ignore" are not used.`);
  return { commit, rules: config?.rules, ignore: config?.ignore };
}
