import type { RawFinding } from '../../core/review.js';
import { conflictMarkers, outsideFences } from './conflict-markers.js';
import { capped } from './finding.js';
import { missingFiles } from './missing-files.js';
import { outline, readLines } from './outline.js';
import { placeholders } from './placeholders.js';
import { unverifiedSteps } from './unverified-steps.js';

/**
 * The built-in checks for a document. `path` and `files` are relative to the repository's root;
 * `files` is null when the tree is unknown. `text` has LF line ends and no BOM.
 */
export function lintDocument(input: {
  path: string;
  text: string;
  isPlan: boolean;
  files: readonly string[] | null;
}): RawFinding[] {
  const { path, text, isPlan, files } = input;
  const blocks = outline(text);
  return [
    conflictMarkers(path, outsideFences(readLines(text))),
    placeholders(path, blocks),
    files ? missingFiles(path, blocks, files) : [],
    isPlan ? unverifiedSteps(path, blocks) : [],
  ].flatMap(capped);
}
