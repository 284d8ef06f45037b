import { readdirSync } from 'node:fs';
import { dirname, join, posix, resolve } from 'node:path';
import { errorMessage, GainsayError, hasCode } from '../core/errors.js';
import { gitBytes } from '../git/git.js';
import { readObjects, readTreeEntries } from '../git/objects.js';
import type { Repository } from '../git/repository.js';
import { isInside, readTextFile } from './files.js';
import { userFolder, type Workspace } from './workspace.js';

/** Every likely spelling is accepted, because a policy that is silently not read would open the gate. */
const REPOSITORY_NAME = /^\.?gainsay\.ya?ml$/i;
const USER_NAME = /^\.?(?:config|gainsay)\.ya?ml$/i;
/** Not `gainsay.json`, which is as likely to be saved output. */
const OTHER_FORMAT = /^\.?gainsay(?:rc(?:\.\w+)?|\.config\.\w+|\.(?:toml|ini|conf))$/i;

export interface ConfigText {
  file: string;
  text: string;
  /** Reads a file that the configuration names, from the same folder or the same commit. */
  readBeside(path: string): string;
}

/** The user's file, or where it would be created. */
export function userConfigPath({ env }: Pick<Workspace, 'env'>): string {
  const folder = userFolder(env, 'XDG_CONFIG_HOME', '.config');
  return filesNamed(folder, USER_NAME)[0] ?? join(folder, 'config.yaml');
}

/** The files on disk that `loadConfig` reads, in order. */
export function findConfigFiles(workspace: Workspace): string[] {
  return [...new Set([...userFiles(workspace), ...repositoryFiles(workspace), workspace.configFile ?? []].flat())];
}

export function userFiles({ env, configFile }: Workspace): string[] {
  return filesNamed(userFolder(env, 'XDG_CONFIG_HOME', '.config'), USER_NAME).filter((file) => file !== configFile);
}

export function repositoryFiles({ repo, cwd, configFile }: Workspace): string[] {
  return filesNamed(repo?.root ?? cwd, REPOSITORY_NAME).filter((file) => file !== configFile);
}

/** `files` are all the names under which one configuration was found. Null if there are none. */
export function readFromDisk(files: string[]): ConfigText | null {
  refuseTwoNames(files);
  const [file] = files;
  return file
    ? { file, text: readTextFile(file), readBeside: (path) => readTextFile(resolve(dirname(file), path)) }
    : null;
}

/**
 * The repository's configuration in a commit. Null if it has none, or there is no such commit. Of two names, one that
 * was given as `configFile` is set aside, as it is on disk.
 */
export function readFromCommit(repo: Repository, revision: string, configFile?: string | null): ConfigText | null {
  const shown = revision.replace(/^refs\/(?:heads|remotes)\//, '');
  const [tree = null] = readObjects(repo, [`${revision}^{tree}`]);
  const named = readTreeEntries(tree).filter(({ name }) => REPOSITORY_NAME.test(name));
  const entries = named.length > 1 ? named.filter(({ name }) => join(repo.root ?? '', name) !== configFile) : named;
  refuseTwoNames(entries.map(({ name }) => `${shown}:${name}`));
  const [entry] = entries;
  if (!entry) return null;
  return {
    file: `${shown}:${entry.name}`,
    text: gitBytes(repo, ['cat-file', 'blob', entry.id]).toString(),
    readBeside(path) {
      const [blob] = readObjects(repo, [`${tree?.id}:${posix.normalize(path)}`]);
      if (blob?.type === 'blob') return blob.content.toString();
      throw new GainsayError('bad-config', `${shown}:${entry.name} names ${path}, which is no file in that commit.`);
    },
  };
}

function refuseTwoNames(files: string[]): void {
  if (files.length <= 1) return;
  throw new GainsayError(
    'bad-config',
    `${files.join(' and ')} are the same configuration under two names. Merge them into one file.`,
  );
}

/** Files that look like settings for this run, and are in the wrong place or format. */
export function strayFiles({ repo, cwd, configFile }: Workspace): string[] {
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
