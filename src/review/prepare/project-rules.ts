import { posix } from 'node:path';
import { normalized } from '../../core/text.js';
import { type GitObject, readObjects, readTreeEntries } from '../../git/objects.js';
import type { Store } from '../../git/repository.js';
import { matchesAny } from '../../subjects/rules/path-patterns.js';
import type { RuleSetting } from '../../workspace/config-schema.js';

export interface RuleFile {
  path: string;
  /** The path patterns that it is for. Empty if it is for all. */
  patterns: string[];
  text: string;
}

export interface Rules {
  files: RuleFile[];
  /** The files that `rules:` names and the base does not have. */
  missing: string[];
}

const REVIEW_FILE = /^review\.md$/i;
const AGENT_FILE = /^(?:agents|claude)\.md$/i;

/** The project's rules for these paths, as `commit` has them. A change therefore cannot rewrite its own rules. */
export function readRules(git: Store, commit: string, paths: string[], settings: RuleSetting[] | undefined): Rules {
  const wanted = settings
    ? settings.filter(({ paths: patterns }) => patterns.length === 0 || paths.some(matchesAny(patterns)))
    : findUsualFiles(git, commit, paths).map((file) => ({ file, paths: [] }));
  const blobs = readObjects(
    git,
    wanted.map(({ file }) => `${commit}:${posix.normalize(file).replace(/^\//, '')}`),
    { followLinks: true },
  );
  const files = new Map<string, RuleFile>();
  const missing: string[] = [];
  for (const [at, { file, paths: patterns }] of wanted.entries()) {
    const blob = blobs[at];
    const text = blob?.type === 'blob' ? normalized(blob.content.toString()).trim() : null;
    if (text === null && settings) missing.push(file);
    // CLAUDE.md is often a link to AGENTS.md, a copy of it, or one line that imports it.
    if (text && !files.has(text) && !/^@\S+$/.test(text)) files.set(text, { path: file, patterns, text });
  }
  return { files: [...files.values()], missing };
}

/** REVIEW.md at the root. Failing that, the agents' files in each folder above a path, the root's first. */
function findUsualFiles(git: Store, commit: string, paths: string[]): string[] {
  const folders = new Set(['', '.claude']);
  for (const path of paths.filter((one) => !posix.isAbsolute(one) && !one.includes('\n'))) {
    for (let folder = posix.dirname(path); folder !== '.' && !folders.has(folder); folder = posix.dirname(folder))
      folders.add(folder);
  }
  const ordered = [...folders].sort((a, b) => a.length - b.length);
  const trees = readObjects(
    git,
    ordered.map((folder) => `${commit}:${folder}`),
  );
  const named = (pattern: RegExp, tree: GitObject | null | undefined, folder = ''): string[] =>
    readTreeEntries(tree ?? null).flatMap(({ name }) => (pattern.test(name) ? posix.join(folder, name) : []));
  const review = named(REVIEW_FILE, trees[0]).slice(0, 1);
  return review.length > 0 ? review : trees.flatMap((tree, at) => named(AGENT_FILE, tree, ordered[at]));
}
