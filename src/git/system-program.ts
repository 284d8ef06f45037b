import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

/**
 * What to start for a program's name. Windows would look in the working folder first, and so run a `git.exe` that came
 * with the code under review. A program that is not on the PATH gets a path that leads nowhere.
 */
export function locateProgram(name: string, env: Record<string, string | undefined>): string {
  if (process.platform !== 'win32' || /[\\/]/.test(name)) return name;
  const file = /\.exe$/i.test(name) ? name : `${name}.exe`;
  const [, path = ''] = Object.entries(env).find(([variable]) => variable.toUpperCase() === 'PATH') ?? [];
  const folders = path.split(delimiter).map((folder) => folder.replaceAll('"', ''));
  const candidates = folders.filter((folder) => isAbsolute(folder)).map((folder) => join(folder, file));
  return candidates.find((candidate) => existsSync(candidate)) ?? join(process.execPath, file);
}
