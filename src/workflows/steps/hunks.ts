import { structuredPatch } from 'diff';

/**
 * The lines of a short unified diff, each hunk headed by `place` and its line number. Undefined past `maxEdits`, where
 * finding a diff would take quadratic time.
 */
export function listHunks(before: string, after: string, maxEdits: number, place = 'line '): string[] | undefined {
  const patch = structuredPatch('', '', before, after, '', '', { context: 1, maxEditLength: maxEdits });
  return patch?.hunks.flatMap(({ newStart, lines }) => [`@@ ${place}${newStart} @@`, ...lines]);
}
