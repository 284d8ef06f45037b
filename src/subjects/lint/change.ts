import type { RawFinding } from '../../core/review.js';
import { conflictMarkers, outsideFences } from './conflict-markers.js';
import { capped } from './finding.js';
import { breakpoints, focusedTests } from './leftovers.js';
import type { Line } from './outline.js';

const RULES = [addedConflicts, focusedTests, breakpoints];

/** The built-in checks for a change. Only added lines are judged: the rest is not this change's doing. */
export function lintChange(files: { path: string; added: Line[] }[]): RawFinding[] {
  return RULES.flatMap((rule) => capped(files.flatMap(({ path, added }) => rule(path, added))));
}

function addedConflicts(path: string, added: Line[]): RawFinding[] {
  return conflictMarkers(path, /\.(?:mdx?|markdown)$/i.test(path) ? outsideFences(added) : added);
}
