import { diffLines } from 'diff';
import { MAX_EDITS } from '../../core/text.js';
import { maskCredentials } from '../../credentials/mask.js';

/** The lines that were removed (`-`) and added (`+`), or none if the texts are too far apart to say. Credentials are masked. */
export function changedLines(before: string, after: string): string[] {
  return (diffLines(maskCredentials(before), maskCredentials(after), { maxEditLength: MAX_EDITS }) ?? [])
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ added, value }) =>
      value
        .replace(/\n$/, '')
        .split('\n')
        .map((line) => `${added ? '+' : '-'} ${line}`),
    );
}
