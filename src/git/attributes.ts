import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Version } from '../core/subject.js';
import { type Git, gitAnswer, gitFields, nulTerminated, withEnv } from './git.js';
import { indexOfTree, NO_USER_ATTRIBUTES, type ScratchStore } from './trees.js';

const GENERATED = 'linguist-generated';

/** The paths that the `.gitattributes` files in `tree` mark as generated. Attributes from anywhere else are ignored. */
export function markedGenerated(store: ScratchStore, tree: string, paths: string[]): Set<string> {
  // Git cannot be told to skip this file, so if it sets the attribute, no path counts as generated.
  const local = join(store.commonDir, 'info', 'attributes');
  if (existsSync(local) && readFileSync(local, 'utf8').includes(GENERATED)) return new Set();
  const index = withEnv(indexOfTree(store, tree, new Map()), { GIT_ATTR_NOSYSTEM: '1' });
  const marks = readAttribute(index, [...NO_USER_ATTRIBUTES, 'check-attr', '--cached', GENERATED], paths);
  return new Set(paths.filter((path) => ['set', 'true'].includes(marks.get(path) ?? '')));
}

/** The filter of each path that has one, by the attributes in `tree`, or with none by those in the work tree. */
export function readFilters(store: ScratchStore, tree: string | null, paths: string[]): Map<string, string> {
  if (paths.length === 0) return new Map();
  if (tree === null) return readAttribute(store, ['check-attr', 'filter'], paths);
  return readAttribute(indexOfTree(store, tree, new Map()), ['check-attr', '--cached', 'filter'], paths);
}

/** Whether a filter is set up here, and leaves the file in the work tree just as `version` has it. */
export function passesUnchanged(git: Git, filter: string, path: string, version: Version): boolean {
  const isSetUp = ['clean', 'process'].some((key) => gitAnswer(git, ['config', `filter.${filter}.${key}`]));
  return isSetUp && gitAnswer(git, ['hash-object', '--no-filters', '--', path]) === version.id;
}

function readAttribute(git: Git, command: string[], paths: string[]): Map<string, string> {
  const fields = gitFields(git, [...command, '-z', '--stdin'], nulTerminated(paths));
  const values = paths.map((path, at) => [path, fields[at * 3 + 2] ?? 'unspecified'] as const);
  return new Map(values.filter(([, value]) => value !== 'unspecified' && value !== 'unset'));
}
