import { diffLines } from 'diff';

/** Past this many edits the comparison is slow, and nobody would read its result. */
const MAX_EDITS = 2000;

/** The lines that were removed (`-`) and added (`+`), or none if the texts are too far apart to say. */
export function changedLines(before: string, after: string): string[] {
  return (diffLines(before, after, { maxEditLength: MAX_EDITS }) ?? [])
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) =>
      value
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => `${added ? '+' : '-'} ${line}`),
    );
}
