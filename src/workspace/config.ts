import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { errorMessage, GainsayError, hasCode } from '../core/errors.js';
import type { Policy } from '../core/policy.js';
import { requireCommit } from '../git/base.js';
import { gitText } from '../git/git.js';
import { readObjects, readTreeEntries } from '../git/objects.js';
import type { ConfigFile } from './config-schema.js';
import { isInside, readTextFile, realPath } from './files.js';
import { isAsInitWroteIt } from './init-footer.js';
import { requireRepository, userFolder, type Workspace } from './workspace.js';

/** Every likely spelling is accepted, because a policy that is silently not read would open the gate. */
const REPOSITORY_NAME = /^\.?gainsay\.ya?ml$/i;
const USER_NAME = /^\.?(?:config|gainsay)\.ya?ml$/i;
/** Not `gainsay.json`, which is as likely to be saved output. */
const OTHER_FORMAT = /^\.?gainsay(?:rc(?:\.\w+)?|\.config\.\w+|\.(?:toml|ini|conf))$/i;

interface ConfigText {
  file: string;
  text: string;
}

export interface Config extends ConfigFile {
  policy: Policy;
  /** The file that chose the panel, and whether it may name more than configured reviewers and agent CLIs. */
  panelFrom: { file: string; trusted: boolean } | null;
  /** Whether a person chose the panel. One that `init` wrote is only a list of the CLIs that were installed. */
  isPanelChosen?: boolean;
  /** The agent CLIs that `leaveOutUnusableClis` found cannot work. */
  unusableClis?: string[];
}

/** The user's file, or where it would be created. */
export function userConfigPath({ env }: Pick<Workspace, 'env'>): string {
  const folder = userFolder(env, 'XDG_CONFIG_HOME', '.config');
  return filesNamed(folder, USER_NAME)[0] ?? join(folder, 'config.yaml');
}

/** The files that `loadConfig` reads, in order. */
export function findConfigFiles(workspace: Workspace): string[] {
  return [...new Set([...userFiles(workspace), ...repositoryFiles(workspace), workspace.configFile ?? []].flat())];
}

/** The user's file, then the repository's, then `--config`: the later wins. `revision` reads the repository's there. */
export async function loadConfig(workspace: Workspace, revision?: string): Promise<Config> {
  const { repo, cwd, configFile } = workspace;
  const root = repo?.root ?? cwd;
  const read = (file: string): ConfigText => ({ file, text: readTextFile(file) });
  const shared = revision === undefined ? repositoryFiles(workspace).map(read) : committedFiles(workspace, revision);
  const layers = [
    ...atMostOne(userFiles(workspace).map(read)).map((layer) => ({ ...layer, trusted: true })),
    ...atMostOne(shared).map((layer) => ({ ...layer, trusted: false })),
    ...(configFile ? [{ ...read(configFile), trusted: true }] : []),
  ];
  for (const file of strayFiles(workspace)) {
    workspace.warn(`${file} is not read. A repository's settings go in ${join(root, 'gainsay.yaml')}.`);
  }

  let config: Config = { policy: {}, panelFrom: null };
  for (const { file, trusted, text } of layers) {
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
      isPanelChosen: layer.panel ? !(trusted && isAsInitWroteIt(text)) : config.isPanelChosen,
    };
  }
  return config;
}

function atMostOne(layers: ConfigText[]): ConfigText[] {
  if (layers.length <= 1) return layers;
  const names = layers.map(({ file }) => file).join(' and ');
  throw new GainsayError(
    'bad-config',
    `${names} are the same configuration under two names. Merge them into one file.`,
  );
}

function userFiles({ env, configFile }: Workspace): string[] {
  return filesNamed(userFolder(env, 'XDG_CONFIG_HOME', '.config'), USER_NAME).filter((file) => file !== configFile);
}

function repositoryFiles({ repo, cwd, configFile }: Workspace): string[] {
  return filesNamed(repo?.root ?? cwd, REPOSITORY_NAME).filter((file) => file !== configFile);
}

function committedFiles(workspace: Workspace, revision: string): ConfigText[] {
  const repo = requireRepository(workspace, 'reading policy from a commit');
  const [tree = null] = readObjects(repo, [`${requireCommit(repo, revision)}^{tree}`]);
  return readTreeEntries(tree)
    .filter(({ name }) => REPOSITORY_NAME.test(name))
    .map(({ name, id }) => ({ file: `${revision}:${name}`, text: gitText(repo, ['cat-file', 'blob', id]) }));
}

/** Files that look like settings for this run, and are in the wrong place or format. */
function strayFiles({ repo, cwd, configFile }: Workspace): string[] {
  const root = repo?.root ?? cwd;
  const folders = new Set([join(root, '.github'), join(root, '.config')]);
  for (let folder = cwd; folder !== root && isInside(root, folder); folder = dirname(folder)) folders.add(folder);
  const misplaced = [...folders].flatMap((folder) => filesNamed(folder, REPOSITORY_NAME));
  return [...filesNamed(root, OTHER_FORMAT), ...misplaced].filter((file) => file !== configFile);
}

function filesNamed(folder: string, pattern: RegExp): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => pattern.test(name))
      .sort()
      .map((name) => join(folder, name));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
    throw new GainsayError('unreadable-file', `${folder} cannot be searched for settings: ${errorMessage(error)}`);
  }
}
