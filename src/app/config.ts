import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GainsayError } from '../core/errors.js';
import type { Policy } from '../core/policy.js';
import { requireCommit } from '../git/base.js';
import { readObjects } from '../git/objects.js';
import type { ConfigFile } from './config-schema.js';
import { isInside, readTextFile, realPath } from './files.js';
import { requireRepository, userFolder, type Workspace } from './workspace.js';

export const REPOSITORY_CONFIG = 'gainsay.yaml';

export interface Config extends ConfigFile {
  policy: Policy;
  /** The file that chose the panel, and whether it may name more than configured reviewers and agent CLIs. */
  panelFrom: { file: string; trusted: boolean } | null;
}

export function userConfigPath({ env }: Pick<Workspace, 'env'>): string {
  return join(userFolder(env, 'XDG_CONFIG_HOME', '.config'), 'config.yaml');
}

/** The user's file, then the repository's, then `--config`: the later wins. `revision` reads the repository's there. */
export async function loadConfig(workspace: Workspace, revision?: string): Promise<Config> {
  const { repo, cwd, configFile } = workspace;
  const root = repo?.root ?? cwd;
  const user = userConfigPath(workspace);
  const shared = join(root, REPOSITORY_CONFIG);
  const present = (path: string): string | null => (existsSync(path) ? readTextFile(path) : null);
  const layers = [
    { file: user, trusted: true, text: present(user) },
    revision === undefined
      ? { file: shared, trusted: false, text: configFile === shared ? null : present(shared) }
      : { file: `${revision}:${REPOSITORY_CONFIG}`, trusted: false, text: committedConfig(workspace, revision) },
    { file: configFile ?? '', trusted: true, text: configFile ? readTextFile(configFile) : null },
  ];

  let config: Config = { policy: {}, panelFrom: null };
  for (const { file, trusted, text } of layers) {
    if (text === null) continue;
    const layer = (await import('./config-schema.js')).parseConfig(text, file, trusted);
    if (!trusted && layer.feedback_file && !isInside(root, realPath(join(root, layer.feedback_file)))) {
      throw new GainsayError('bad-config', `${file}: "feedback_file" must be inside the repository.`);
    }
    config = {
      ...config,
      ...layer,
      reviewers: { ...config.reviewers, ...layer.reviewers },
      checks: { ...config.checks, ...layer.checks },
      policy: { ...config.policy, ...layer.policy },
      panelFrom: layer.panel ? { file, trusted } : config.panelFrom,
    };
  }
  return config;
}

function committedConfig(workspace: Workspace, revision: string): string | null {
  const repo = requireRepository(workspace, 'reading policy from a commit');
  const [blob] = readObjects(repo, [`${requireCommit(repo, revision)}:${REPOSITORY_CONFIG}`]);
  return blob?.content.toString() ?? null;
}
