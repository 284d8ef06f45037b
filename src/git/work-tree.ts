import { copyFileSync, statSync, utimesSync } from 'node:fs';
import { GainsayError } from '../core/errors.js';
import type { ChangeSubject, Version } from '../core/subject.js';
import { type Git, gitBytes, gitFields, gitText, nulTerminated, tryGit } from './git.js';
import type { Repository } from './repository.js';
import { changedPaths, parseEntries, type ScratchStore, withPrivateIndex } from './trees.js';

export type Checkout = Repository & ScratchStore;

export interface WorkTree {
  /** What `git add -A` would stage, less `withheld`. */
  tree: string;
  /** Uncommitted secrets and large untracked binaries: hashed, and kept out of the object store. */
  withheld: Map<string, Version>;
  untracked: string[];
  /** Tracked files that differ on disk from when they were last staged. */
  modified: string[];
  /** Untracked repositories inside this one, which are left out. */
  nested: string[];
}

/** The tree that the index holds. */
export function stagedTree(checkout: Checkout): string {
  const { status, stdout, stderr } = tryGit(copyOfIndex(checkout), ['write-tree']);
  if (status === 0) return stdout.toString().trim();
  const advice = /unmerged/.test(stderr) ? 'Resolve the merge conflicts and stage the result.' : stderr;
  throw new GainsayError('git-failed', `The index cannot be read as a tree. ${advice}`);
}

/** Too many untracked files are refused before any of them is read or stored. */
export function workTree(
  checkout: Checkout,
  isWithheld: (path: string, isTracked: boolean) => boolean,
  maxUntracked = Infinity,
): WorkTree {
  const index = copyOfIndex(checkout);
  const kinds = ['--others', '--modified', '--deleted'];
  const tagged = gitFields(index, ['ls-files', '-z', '-t', ...kinds, '--exclude-standard']);
  const withTag = (tag: string): string[] => tagged.filter((line) => line[0] === tag).map((line) => line.slice(2));
  const nested = withTag('?').filter((path) => path.endsWith('/'));
  const untracked = withTag('?').filter((path) => !path.endsWith('/'));
  if (untracked.length > maxUntracked) {
    throw new GainsayError(
      'too-large',
      `The change has ${untracked.length} untracked files, such as ${untracked[0]}, and the limit is ${maxUntracked}. Check .gitignore.`,
    );
  }
  const deleted = new Set(withTag('R'));
  const modified = [...new Set(withTag('C'))].filter((path) => !deleted.has(path));
  const toWithhold = [
    ...untracked.filter((path) => isWithheld(path, false)),
    ...modified.filter((path) => isWithheld(path, true)),
  ];
  const update = (...flags: string[]): void => {
    if (toWithhold.length > 0) gitBytes(index, ['update-index', ...flags, '-z', '--stdin'], nulTerminated(toWithhold));
  };

  update('--add', '--replace', '--info-only');
  update('--assume-unchanged');
  if (tagged.length > 0) {
    const pathspecs = nulTerminated(['.', ...nested.map((path) => `:(exclude,literal)${path}`)]);
    const add = ['add', '--all', '--sparse', '--pathspec-from-file=-', '--pathspec-file-nul'];
    gitBytes(index, ['-c', 'core.safecrlf=false', ...add], pathspecs);
  }
  const staged =
    toWithhold.length > 0 ? gitFields(index, ['--literal-pathspecs', 'ls-files', '-zs', '--', ...toWithhold]) : [];
  update('--force-remove');
  return { tree: gitText(index, ['write-tree']), withheld: parseEntries(staged), untracked, modified, nested };
}

/** The paths of a change whose new content is not in its tree: see `WorkTree.withheld`. */
export function withheldPaths(git: Git, { form, paths, old_tree, new_tree }: ChangeSubject): string[] {
  if (form !== 'work') return [];
  const stored = new Map(changedPaths(git, old_tree, new_tree).map((entry) => [entry.path, entry.new?.id]));
  return paths.filter((entry) => entry.new && stored.get(entry.path) !== entry.new.id).map(({ path }) => path);
}

/** Git may rewrite an index that it only reads. The copy keeps the modified time, which tells git what to hash again. */
function copyOfIndex(checkout: Checkout): Checkout {
  const index = withPrivateIndex(checkout);
  const copy = index.env.GIT_INDEX_FILE as string;
  const original = statSync(checkout.indexFile, { throwIfNoEntry: false });
  if (original) {
    copyFileSync(checkout.indexFile, copy);
    utimesSync(copy, original.atime, Math.floor(original.mtimeMs / 1000));
  }
  return index;
}
