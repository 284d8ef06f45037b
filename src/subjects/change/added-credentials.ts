import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addToList } from '../../core/lists.js';
import type { RawFinding } from '../../core/review.js';
import type { ChangeSubject } from '../../core/subject.js';
import { type Checkout, withheldPaths } from '../../git/work-tree.js';
import { MAX_SEARCHED_BYTES, readBlobs } from '../blobs.js';
import { findSuspects, reportCredentials, type Suspect } from '../lint/credentials.js';

/** Lint's findings for the credentials that a change adds. It reads every changed file, shown to reviewers or not. */
export function lintAddedCredentials(checkout: Checkout, subject: ChangeSubject): RawFinding[] {
  const added = readSuspects(checkout, subject.paths, 'new');
  for (const path of withheldPaths(checkout, subject)) {
    const file = join(checkout.root, path);
    const stats = lstatSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_SEARCHED_BYTES) continue;
    added.set(path, findSuspects(path, readFileSync(file, 'utf8')));
  }
  if (added.size === 0) return [];
  // What a file already held, or took over from a file that was renamed, is not this change's doing.
  const earlier = subject.paths.filter((entry) => added.has(entry.path) || !entry.new);
  const known = new Set([...readSuspects(checkout, earlier, 'old').values()].flat().map(({ value }) => value));
  return reportCredentials(
    subject.paths.map(({ path }) => ({
      path,
      suspects: added.get(path)?.filter(({ value }) => !known.has(value)) ?? [],
    })),
  );
}

function readSuspects(checkout: Checkout, paths: ChangeSubject['paths'], side: 'old' | 'new'): Map<string, Suspect[]> {
  const pathsByBlob = new Map<string, string[]>();
  for (const { path, [side]: version } of paths) if (version) addToList(pathsByBlob, version.id, path);
  const found = new Map<string, Suspect[]>();
  for (const { id, text } of readBlobs(checkout, [...pathsByBlob.keys()])) {
    for (const path of pathsByBlob.get(id) ?? []) {
      const suspects = findSuspects(path, text);
      if (suspects.length > 0) found.set(path, suspects);
    }
  }
  return found;
}
