import { lstatSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isSecretNameIfUntracked } from '../../credentials/credential-files.js';
import { maskCredentials } from '../../credentials/mask.js';
import { restoreCredentials } from '../../credentials/restore.js';
import { gitFields, tryGit } from '../../git/git.js';
import { saveFile } from '../../ledger/whole-file.js';
import type { Access, Environment } from '../agent.js';
import { MIB } from '../backend.js';

/**
 * All that a model's tools can reach. Paths are relative, with forward slashes. A refusal is an error whose message is
 * for the model.
 */
export interface ProjectFiles {
  /** The files at or under `path`. */
  list(path: string): string[];
  /** The text with its credentials masked, or null if `mayMatch` is false for the unmasked text. */
  read(path: string, mayMatch?: (text: string) => boolean): string | null;
  /** `change` is given the masked text, or null for a new file. It returns the new text, or null to delete the file. */
  change(path: string, change: (text: string | null) => string | null): void;
}

const MAX_FILE_BYTES = 4 * MIB;

/** In the user's own checkout this shows what a reviewer's copy would: no ignored or secret file, and no credential. */
export function openProjectFiles(access: Exclude<Access, { kind: 'none' }>, env: Environment): ProjectFiles {
  const root = realpathSync(access.folder);
  const git = { cwd: root, env };
  const isHidden = (path: string): boolean =>
    access.kind === 'write' &&
    (/(?:^|\/)\.git(?:\/|$)/i.test(path) || isSecretNameIfUntracked(path) || access.isHidden(path));
  let cached: Set<string> | null = null;
  const allPaths = (): Set<string> => {
    cached ??= new Set(
      access.kind === 'write'
        ? gitFields(git, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
            .filter((path) => !isHidden(path))
            .sort()
        : walk(root).sort(),
    );
    return cached;
  };

  function normalize(typed: string): string {
    const path = relative(root, resolve(root, typed.replaceAll('\\', '/')));
    if (path.split(sep)[0] === '..' || isAbsolute(path)) throw new Error(`${typed} is outside the project.`);
    return path.replaceAll(sep, '/');
  }

  /** Each existing part of the path must be exactly what it seems: no link, and no other spelling of a hidden name. */
  function locate(path: string): { file: string; exists: boolean } {
    let [file, exists] = [realpathSync.native(root), true];
    for (const name of path.split('/')) {
      file = join(file, name);
      const stats = exists ? lstatSync(file, { throwIfNoEntry: false }) : undefined;
      if (stats && (stats.isSymbolicLink() || realpathSync.native(file) !== file)) {
        throw new Error(`${path} is a link or goes through one, and links are not followed.`);
      }
      exists = stats !== undefined;
    }
    return { file, exists };
  }

  function readBytes(path: string): Buffer {
    const { file, exists } = locate(path);
    const stats = exists && allPaths().has(path) ? lstatSync(file) : null;
    if (!stats?.isFile()) throw new Error(`${path} is not a file that you can read.`);
    if (stats.size > MAX_FILE_BYTES) throw new Error(`${path} is larger than ${MAX_FILE_BYTES / MIB} MiB.`);
    const bytes = readFileSync(file);
    if (bytes.includes(0)) throw new Error(`${path} is not text.`);
    return bytes;
  }

  return {
    list(typed) {
      const under = normalize(typed);
      return [...allPaths()].filter((path) => under === '' || path === under || path.startsWith(`${under}/`));
    },
    read(typed, mayMatch = () => true) {
      const text = readBytes(normalize(typed)).toString();
      return mayMatch(text) ? maskCredentials(text) : null;
    },
    change(typed, change) {
      const path = normalize(typed);
      const { file, exists } = locate(path);
      // Git exits with 1 for a path that is not ignored, and with 128 for one in a submodule.
      const isAllowed =
        access.kind === 'write' &&
        !isHidden(path) &&
        tryGit(git, ['check-ignore', '-q', '--', `./${path}`]).status === 1;
      if (!isAllowed) throw new Error(`You may not change ${path}.`);
      const bytes = exists ? readBytes(path) : null;
      const original = bytes?.toString() ?? null;
      if (bytes && !bytes.equals(Buffer.from(original ?? '')))
        throw new Error(`${path} is not UTF-8, and cannot be edited.`);
      const text = change(original && maskCredentials(original));
      cached = null;
      if (text === null) return rmSync(file);
      saveFile(file, restoreCredentials(text, original ?? ''));
    },
  };
}

function walk(root: string, prefix = ''): string[] {
  return readdirSync(join(root, prefix), { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return walk(root, `${prefix}${entry.name}/`);
    return entry.isFile() ? prefix + entry.name : [];
  });
}
