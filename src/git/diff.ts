import { gitBytes, gitFields } from './git.js';
import { type Bench, indexOfTree, NO_USER_ATTRIBUTES, withoutAttributes } from './trees.js';

/** One file's part of a diff. */
export interface FileDiff {
  path: string;
  /** Its path before a rename. */
  from: string | null;
  status: 'added' | 'deleted' | 'renamed' | 'modified';
  patch: string;
}

const STATUSES: Record<string, FileDiff['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

export function diffTrees(bench: Bench, oldTree: string, newTree: string, context = 10): FileDiff[] {
  const git = withoutAttributes(bench);
  const diff = [...NO_USER_ATTRIBUTES, 'diff-tree', '-r', '-M', '--ignore-submodules=none', oldTree, newTree];
  const fields = gitFields(git, [...diff, '--name-status', '-z']);
  const patches = gitBytes(git, [...diff, `--unified=${context}`, '--no-ext-diff', '--no-textconv', '--no-color'])
    .toString()
    .split(/(?<=\n)(?=diff --git )/);
  const files: FileDiff[] = [];
  for (let field = 0, patch = 0; field < fields.length; ) {
    const letter = fields[field++]?.[0] ?? '';
    const from = letter === 'R' ? (fields[field++] ?? null) : null;
    // A file that becomes a link, or the reverse, has two patches.
    const count = letter === 'T' ? 2 : 1;
    const text = patches.slice(patch, patch + count).join('');
    patch += count;
    files.push({ path: fields[field++] ?? '', from, status: STATUSES[letter] ?? 'modified', patch: text });
  }
  return files;
}

/** The paths that the `.gitattributes` files in `tree` mark as generated. */
export function markedGenerated(bench: Bench, tree: string, paths: string[]): Set<string> {
  const index = indexOfTree(bench, tree, new Map());
  const fields = gitFields(index, ['check-attr', '--cached', '-z', '--stdin', 'linguist-generated'], paths.join('\0'));
  return new Set(fields.filter((_, at) => at % 3 === 0 && ['set', 'true'].includes(fields[at + 2] ?? '')));
}
