import { lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { Reproduction } from '../core/proof.js';

type File = Reproduction['files'][number];

/** Why a reproduction's file may not be written below `root`, or null if it may. */
export function findPathProblem(root: string, path: string): string | null {
  const parts = posix.normalize(path).split('/');
  const isOdd = (part: string): boolean =>
    ['', '.', '..', '.git'].includes(part.toLowerCase()) || Buffer.byteLength(part) > 255;
  if (parts.some(isOdd) || /[\\:\p{Cc}]/u.test(path) || path.length > 500)
    return `${JSON.stringify(path)} is not the path of a file inside the project.`;
  for (let depth = 1; depth <= parts.length; depth++) {
    const way = parts.slice(0, depth).join('/');
    const stats = lstatSync(join(root, way), { throwIfNoEntry: false });
    if (!stats) return null;
    // Gainsay writes from outside the sandbox, and a link could lead anywhere.
    if (stats.isSymbolicLink()) return `${path} cannot be written, because ${way} is a link.`;
    const isLast = depth === parts.length;
    if (stats.isDirectory() === isLast)
      return `${path} cannot be written, because ${way} is ${isLast ? 'a folder' : 'a file'}.`;
  }
  return null;
}

/** Writes the files below `root`. It stops at the first that may not be written, and says why. */
export function writeFiles(root: string, files: File[]): string | null {
  for (const { path, text } of files) {
    const problem = findPathProblem(root, path);
    if (problem) return problem;
    const file = join(root, path);
    mkdirSync(dirname(file), { recursive: true });
    rmSync(file, { force: true });
    writeFileSync(file, text, { flag: 'wx', mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  return null;
}
