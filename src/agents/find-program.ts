import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { tryOr } from '../core/errors.js';
import type { Environment } from './agent.js';
import { pickVariables } from './child-environment.js';

/** Where `name` is on the PATH. Relative entries are skipped: they would find a program in the reviewed files. */
export function findProgram(name: string, env: Environment): string | undefined {
  const [path = ''] = Object.values(pickVariables(env, ['PATH']));
  const endings = process.platform === 'win32' ? ['.exe', '.cmd', '.bat'] : [''];
  return path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => endings.map((ending) => join(folder, name + ending)))
    .find(isExecutable);
}

export function isExecutable(file: string): boolean {
  return tryOr(() => {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  }, false);
}
