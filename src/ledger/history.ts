import { type Git, gitBytes, gitFields } from '../git/git.js';
import { readObjects } from '../git/objects.js';
import { prefetch } from '../git/partial-clone.js';
import type { Store } from '../git/repository.js';
import { isIntact } from './layout.js';

/** One version of a file. */
export interface FileBlob {
  path: string;
  blob: string;
}

/** A commit that changed or removed a file, which nothing in a ledger should. */
export interface Alteration {
  commit: string;
  path: string;
  old: string;
  /** Null if the file was removed. */
  new: string | null;
}

const BLOBS_AT_ONCE = 2000;

/** Every alteration in the history of these commits (less any given as `^COMMIT`), against each parent, newest first. Two processes, however long the history. */
export function listAlterations(git: Git, commits: string[]): Alteration[] {
  if (commits.length === 0) return [];
  const history = gitBytes(git, ['rev-list', ...commits, '--']).toString();
  const options = ['--stdin', '-r', '-m', '-z', '--raw', '--no-renames', '--no-abbrev', '--diff-filter=DMT'];
  const fields = gitFields(git, ['diff-tree', ...options], history).values();
  const alterations: Alteration[] = [];
  let commit = '';
  for (const field of fields) {
    const [, , old, now = '', status] = field.split(' ');
    if (old) alterations.push({ commit, path: fields.next().value ?? '', old, new: status === 'D' ? null : now });
    else commit = field;
  }
  return alterations;
}

/** Each file with its bytes, a batch in memory at a time. One that git has lost is empty. */
export function* withContents<File extends FileBlob>(git: Store, files: File[]): Generator<[File, Buffer]> {
  const ids = files.map(({ blob }) => blob);
  if (files.length > BLOBS_AT_ONCE) prefetch(git, ids);
  for (let from = 0; from < files.length; from += BLOBS_AT_ONCE) {
    const batch = files.slice(from, from + BLOBS_AT_ONCE);
    const objects = readObjects(git, ids.slice(from, from + BLOBS_AT_ONCE));
    for (const [at, file] of batch.entries()) yield [file, objects[at]?.content ?? Buffer.alloc(0)];
  }
}

export function filterIntact<File extends FileBlob>(git: Store, files: File[]): File[] {
  const intact: File[] = [];
  for (const [file, content] of withContents(git, files)) if (isIntact(file.path, content)) intact.push(file);
  return intact;
}
