import type { TaskMaterial } from '../../steps/step.js';

/** One entry a line, and nothing at all for an empty list. */
export function listMaterial(title: string, entries: unknown[]): TaskMaterial[] {
  return entries.length === 0 ? [] : [{ title, text: entries.map((entry) => JSON.stringify(entry)).join('\n') }];
}
