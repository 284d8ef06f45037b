import {
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  type Stats,
  statSync,
  symlinkSync,
} from 'node:fs';
import { copyFile, utimes } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { hasCode } from '../core/errors.js';
import { inParallel } from '../core/in-parallel.js';
import { isInside } from '../workspace/files.js';

const COPIES_AT_ONCE = 16;

/** A file, a link or a folder, by its path from some root. */
export interface Listed {
  path: string;
  stats: Stats;
}

/** Everything at and below `path`, each folder before its content. No link is followed. */
export function* walk(root: string, path: string): Generator<Listed> {
  const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return;
  yield { path, stats };
  if (!stats.isDirectory()) return;
  for (const name of readableNames(join(root, path))) if (name !== '.git') yield* walk(root, join(path, name));
}

function readableNames(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (hasCode(error, 'EACCES', 'ENOENT')) return [];
    throw error;
  }
}

/** Copies with the times kept, since build tools go by them. A link to something in `from` leads to its copy. */
export async function copyFiles(from: string, to: string, listed: Listed[]): Promise<void> {
  const folders = new Set(listed.map(({ path, stats }) => (stats.isDirectory() ? path : dirname(path))));
  for (const folder of folders) mkdirSync(join(to, folder), { recursive: true });
  const files = listed.filter(({ stats }) => stats.isFile());
  await inParallel(files, COPIES_AT_ONCE, async ({ path, stats }) => {
    try {
      await copyFile(join(from, path), join(to, path), constants.COPYFILE_FICLONE);
      await utimes(join(to, path), stats.atimeMs / 1000, stats.mtimeMs / 1000);
    } catch (error) {
      // Caches and logs come and go while we copy, and a container may have left files that are not the user's.
      if (!hasCode(error, 'ENOENT', 'EACCES')) throw error;
    }
  });
  for (const { path } of listed.filter(({ stats }) => stats.isSymbolicLink())) {
    const target = readlinkSync(join(from, path));
    const leadsInside = isAbsolute(target) && isInside(from, target);
    copyLink(
      join(from, path),
      leadsInside ? relative(dirname(join(from, path)), target) || '.' : target,
      join(to, path),
    );
  }
}

/** On Windows a symbolic link needs Developer Mode, so a folder gets a junction and a file a copy. */
function copyLink(link: string, target: string, path: string): void {
  if (process.platform !== 'win32') {
    symlinkSync(target, path);
    return;
  }
  const stats = statSync(link, { throwIfNoEntry: false });
  if (stats?.isDirectory()) symlinkSync(resolve(dirname(path), target), path, 'junction');
  else if (stats) copyFileSync(link, path);
}
