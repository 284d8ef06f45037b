import { gitBytes } from './git.js';
import { editTree, NO_USER_ATTRIBUTES, type ScratchStore, withoutAttributes } from './trees.js';

/** One file's part of a diff. */
export interface FileDiff {
  path: string;
  /** Its path before a rename. */
  from: string | null;
  status: 'added' | 'deleted' | 'renamed' | 'modified';
  patch: string;
  /** The object on each side, or zeros where there is none. */
  ids: [string, string];
}

const STATUSES: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

const CONTEXT_LINES = 10;

export function isBinary({ patch }: FileDiff): boolean {
  // Not a multiline pattern, for which a carriage return inside a file's own line would start a line too.
  return patch.includes('\nBinary files ');
}

/** `isText` picks the files that are shown though git calls them binary, as it does for one NUL or by local settings. */
export function diffTrees(
  store: ScratchStore,
  oldTree: string,
  newTree: string,
  isText: (diff: FileDiff) => boolean = () => false,
): FileDiff[] {
  const diffs = patchesBetween(store, oldTree, newTree, []);
  const wanted = new Set(diffs.filter((diff) => isBinary(diff) && isText(diff)));
  if (wanted.size === 0) return diffs;
  const rest = diffs.filter((diff) => !wanted.has(diff));
  const without = (tree: string, paths: string[]): string =>
    editTree(store, tree, new Map(paths.map((path) => [path, null])));
  const oldPaths = rest.filter(({ status }) => status !== 'added').map(({ path, from }) => from ?? path);
  const newPaths = rest.map(({ path }) => path);
  const [before, after] = [without(oldTree, oldPaths), without(newTree, newPaths)];
  const forced = new Map(patchesBetween(store, before, after, ['--text']).map(({ path, patch }) => [path, patch]));
  return diffs.map((diff) => ({ ...diff, patch: forced.get(diff.path)?.replaceAll('\0', '\u2400') ?? diff.patch }));
}

function patchesBetween(store: ScratchStore, oldTree: string, newTree: string, flags: string[]): FileDiff[] {
  const git = withoutAttributes(store);
  const compare = ['diff-tree', '-r', '-M', '--ignore-submodules=none', '--raw', '-z'];
  const format = [...flags, `--unified=${CONTEXT_LINES}`, '--no-ext-diff', '--no-textconv', '--no-color'];
  const output = gitBytes(git, [...NO_USER_ATTRIBUTES, ...compare, ...format, oldTree, newTree]).toString();
  if (output === '') return [];
  // Git lists the files, then an empty field, then their patches.
  const listEnd = output.indexOf('\0\0');
  const fields = output.slice(0, listEnd).split('\0');
  const patches = output.slice(listEnd + 2).split(/(?<=\n)(?=diff --git )/);
  const files: FileDiff[] = [];
  for (let field = 0, patch = 0; field < fields.length; ) {
    const [, , oldId = '', newId = '', [letter = ''] = ''] = fields[field++]?.split(' ') ?? [];
    const from = letter === 'R' ? (fields[field++] ?? null) : null;
    // A file that becomes a link, or the reverse, has two patches.
    const count = letter === 'T' ? 2 : 1;
    const text = patches.slice(patch, patch + count).join('');
    patch += count;
    files.push({
      path: fields[field++] ?? '',
      from,
      status: STATUSES[letter] ?? 'modified',
      patch: text,
      ids: [oldId, newId],
    });
  }
  return files;
}
