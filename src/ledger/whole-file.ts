import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode } from '../core/errors.js';
import { isOwnerGone, OWNER_MARK, ownerMark } from './owner.js';

/*
 * A file is written beside its place, then moved there in one step. `write-file-atomic` will not do: when the disk fills,
 * it moves the part that fitted into place, and what it leaves after a kill cannot be told from a user's file.
 */

const UNFINISHED = new RegExp(`^\\.gainsay-(${OWNER_MARK})-[0-9a-f]{8}\\.tmp$`);

interface Writing {
  /** By default, that of the file that is replaced. */
  mode?: number | undefined;
  /** False for what can be written again after a power cut. */
  flush?: boolean;
  /** False where something else clears the folder of what killed runs left. */
  sweep?: boolean;
}

/** Writes a file whole or not at all. A link is followed, and a device or a pipe is simply written to. */
export function replaceFile(path: string, text: string | Buffer, writing: Writing = {}): void {
  const old = statSync(path, { throwIfNoEntry: false });
  if (old && !old.isFile()) {
    writeFileSync(path, text);
    return;
  }
  const target = old ? realpathSync(path) : path;
  const mode = writing.mode ?? old?.mode;
  withUnfinished(target, text, { ...writing, mode }, (unfinished) => {
    if (old) keepOwner(unfinished, old);
    if (mode !== undefined) chmodSync(unfinished, mode);
    renameSync(unfinished, target);
  });
}

/** The same, in a folder that is made if it is missing. */
export function saveFile(path: string, text: string | Buffer, writing: Writing = {}): void {
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, text, writing);
}

/** Writes a new file whole or not at all. Fails with `EEXIST` if the name is taken. */
export function createFile(path: string, text: string | Buffer): void {
  withUnfinished(path, text, {}, (unfinished) => linkSync(unfinished, path));
}

/** Removes a file if a killed run left it unfinished, and says whether it did. */
export function removeIfAbandoned(path: string): boolean {
  const mark = UNFINISHED.exec(basename(path))?.[1];
  try {
    if (!mark || !isOwnerGone(mark, lstatSync(path).mtimeMs)) return false;
    rmSync(path);
    return true;
  } catch {
    return false;
  }
}

function withUnfinished(
  path: string,
  text: string | Buffer,
  { mode, flush = true, sweep = true }: Writing,
  finish: (unfinished: string) => void,
): void {
  const folder = dirname(path);
  if (sweep) for (const name of readdirSync(folder)) removeIfAbandoned(join(folder, name));
  const unfinished = join(folder, `.gainsay-${ownerMark()}-${randomBytes(4).toString('hex')}.tmp`);
  try {
    writeFileSync(unfinished, text, { flag: 'wx', mode, flush });
    finish(unfinished);
  } finally {
    rmSync(unfinished, { force: true });
  }
}

function keepOwner(path: string, { uid, gid }: Stats): void {
  try {
    chownSync(path, uid, gid);
  } catch (error) {
    // Only root may give a file away, and some file systems have no owners.
    if (!hasCode(error, 'EPERM', 'EINVAL', 'ENOSYS', 'ENOTSUP')) throw error;
  }
}
