import type { Reading } from '../../core/review.js';

/** Whether a reply gave no review because part of it is missing, rather than because its form is strange. */
export function isIncomplete({ error }: Reading): boolean {
  return /^The reply (?:was cut off|lists fewer findings)/.test(error ?? '');
}
