import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { errorMessage, GainsayError, hasCode } from '../core/errors.js';
import type { Workspace } from './workspace.js';

const MIB = 1024 * 1024;
export const MAX_FILE_BYTES = 16 * MIB;

/** A user's text file exactly as saved, byte order mark and line ends included. `shown` is its name in messages. */
export function readTextFile(path: string, shown = path): string {
  const bytes = readBytes(path, shown);
  const text = decodeText(bytes);
  if (text !== null) return text;
  throw new GainsayError('not-text', `${shown} is binary, or is not UTF-8 text. Save it as UTF-8.`);
}

/** Null for anything but UTF-8 text. */
export function decodeText(bytes: Uint8Array): string | null {
  return isUtf8(bytes) && !bytes.includes(0) ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes) : null;
}

function readBytes(path: string, shown: string): Buffer {
  const refuseOver = (size: number): void => {
    if (size <= MAX_FILE_BYTES) return;
    throw new GainsayError('too-large', `${shown} is larger than the limit of ${MAX_FILE_BYTES / MIB} MiB.`);
  };
  try {
    const stats = statSync(path);
    if (stats.isDirectory()) throw new GainsayError('not-a-file', `${shown} is a folder. Name a file.`);
    if (stats.isCharacterDevice()) throw new GainsayError('not-a-file', `${shown} is a device. Name a file.`);
    refuseOver(stats.size);
    const bytes = readFileSync(path);
    refuseOver(bytes.length);
    return bytes;
  } catch (error) {
    if (error instanceof GainsayError) throw error;
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) throw new GainsayError('file-not-found', `${shown} does not exist.`);
    throw new GainsayError('unreadable-file', `${shown} cannot be read: ${errorMessage(error)}`);
  }
}

/** Runs `write`. If it fails, the error names the file as `shown`, and ends with `advice`. */
export function writeOrExplain(shown: string, write: () => void, advice = ''): void {
  try {
    write();
  } catch (error) {
    const cause = `${shown} cannot be written: ${errorMessage(error)}`;
    throw new GainsayError('unwritable-file', advice ? `${cause}. ${advice}` : cause);
  }
}

/** The path with links resolved, as far as it exists. */
export function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** A path as the ledger holds it: from the repository's root, or absolute outside one. */
export function storedPath({ cwd, repo }: Workspace, typed: string): string {
  const path = realPath(resolve(cwd, typed));
  return (repo && isInside(repo.root, path) ? relative(repo.root, path) : path).replaceAll(sep, '/');
}

/** The repository's root, or outside one the working folder. */
export function projectRoot({ cwd, repo }: Workspace): string {
  return repo?.root ?? cwd;
}

export function absolutePath(workspace: Workspace, stored: string): string {
  return resolve(projectRoot(workspace), stored);
}

/** A stored path as the user would type it from here. */
export function typedPath(workspace: Workspace, stored: string): string {
  const path = absolutePath(workspace, stored);
  return isInside(projectRoot(workspace), path) ? relative(workspace.cwd, path) : path;
}
