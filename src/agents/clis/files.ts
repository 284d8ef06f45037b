import { existsSync } from 'node:fs';
import { link, readFile, realpath, symlink, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import stripJsonComments from 'strip-json-comments';
import * as z from 'zod';

export function parseJsonWithComments(text: string): unknown {
  return JSON.parse(stripJsonComments(text, { trailingCommas: true }));
}

/**
 * The part of a CLI's own settings that `schema` names. A damaged file is an error, because going on without it could
 * send the packet to a provider that the user did not choose. The parser's message may quote a key, so it is left out.
 */
export async function readSettings<T>(
  file: string,
  parse: (text: string) => unknown,
  schema: z.ZodType<T>,
): Promise<T> {
  const text = existsSync(file) ? new TextDecoder().decode(await readFile(file)) : '';
  try {
    return schema.parse(text.trim() ? parse(text) : {});
  } catch (error) {
    const fault =
      error instanceof z.ZodError ? `a bad value for "${error.issues[0]?.path.join('.')}"` : 'a syntax error';
    throw new Error(`${file} has ${fault}. Correct that file.`, { cause: error });
  }
}

export function readDotEnv(file: string): Promise<Record<string, string>> {
  return readSettings(file, parseEnv, z.record(z.string(), z.string()));
}

/** Writes a file that only the user can read, and gives its path. */
export async function writePrivate(folder: string, name: string, content: string): Promise<string> {
  const file = join(folder, name);
  await writeFile(file, content, { mode: 0o600 });
  return file;
}

/** Links those of `names` that exist. A login is linked, never copied: a refresh replaces its token. */
export async function linkFiles(from: string, to: string, names: string[]): Promise<void> {
  const present = names.filter((name) => existsSync(join(from, name)));
  await Promise.all(present.map((name) => linkFile(resolve(from, name), join(to, name))));
}

async function linkFile(file: string, path: string): Promise<void> {
  if (process.platform !== 'win32') return symlink(file, path);
  // On Windows a symbolic link needs Developer Mode. A hard link does not, but cannot lead to another drive.
  await link(await realpath(file), path)
    .catch(() => symlink(file, path))
    .catch((cause) => {
      throw new Error(`${file} could not be linked. Set TEMP to a folder on its drive, or turn on Developer Mode.`, {
        cause,
      });
    });
}

/** A setting that is passed on as it is. */
export const anyValue = z.unknown().optional();
