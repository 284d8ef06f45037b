import { tryOr } from '../../core/errors.js';
import { isMarkdown } from '../../core/markdown.js';

/** A valid spec is 6 deep. The parser that locates its tasks is recursive. */
const MAX_DEPTH = 32;

/** Whether a file is meant as a task spec, valid or not. Other tools have a `spec.json` too. */
export function isTaskSpec(path: string, text: string): boolean {
  if (isMarkdown(path)) return false;
  const value = tryOr(() => JSON.parse(text), null);
  const isMeant = Array.isArray(value?.phases) && ('context' in value || 'success_criteria' in value);
  return isMeant && isWithin(MAX_DEPTH, value);
}

function isWithin(depth: number, value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return depth > 0 && Object.values(value).every((child) => isWithin(depth - 1, child));
}
