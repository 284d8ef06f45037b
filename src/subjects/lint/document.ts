import type { RawFinding } from '../../core/review.js';
import { conflictMarkers, outsideFences } from './conflict-markers.js';
import { capped } from './finding.js';
import { listPlannedFiles, missingFiles } from './missing-files.js';
import { outline, readLines } from './outline.js';
import { placeholders } from './placeholders.js';
import { unverifiedSteps } from './unverified-steps.js';

/** The built-in checks for the texts of a subject, by path. */
export function lintDocuments(
  texts: Map<string, string>,
  phase: string,
  files: readonly string[] | null,
): RawFinding[] {
  const isAlone = texts.size === 1;
  // One file of a set may create what another edits, and may hold the checks for another's steps.
  const planned = new Set(isAlone ? [] : [...texts.values()].flatMap((text) => listPlannedFiles(outline(text))));
  return [...texts].flatMap(([path, text]) => {
    const isPlan = isAlone && phase !== 'specify' && /plan/i.test(`${path} ${/^# .*/m.exec(text)?.[0] ?? ''}`);
    return lintDocument({ path, text, isPlan, files, planned });
  });
}

/**
 * The built-in checks for a document. `path` and `files` are relative to the repository's root;
 * `files` is null when the tree is unknown. `text` has LF line ends and no BOM.
 */
export function lintDocument(input: {
  path: string;
  text: string;
  isPlan: boolean;
  files: readonly string[] | null;
  /** The names of the files that other documents of the same subject say are to be created. */
  planned?: Set<string>;
}): RawFinding[] {
  const { path, text, isPlan, files, planned = new Set<string>() } = input;
  const blocks = outline(text);
  return [
    conflictMarkers(path, outsideFences(readLines(text))),
    placeholders(path, blocks),
    files ? missingFiles(path, blocks, files, planned) : [],
    isPlan ? unverifiedSteps(path, blocks) : [],
  ].flatMap(capped);
}
