import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { GainsayError } from '../core/errors.js';
import { readResolutionReport } from '../formats/report/read/resolution-report.js';
import type { Problem } from '../formats/report/validate/problem.js';
import type { Related, Role } from '../formats/report/validate/related.js';
import { reportKind, validateReport } from '../formats/report/validate/validate.js';
import { readTextFile, realPath } from '../workspace/files.js';

/** The other files of a report's chain, as the user typed them. */
export interface ChainFiles {
  sourceReport?: string | undefined;
  parentReport?: string | undefined;
  parentResolution?: string | undefined;
}

/** Validates the report `text`, read from `file`, with the files that the user names and the one that it links to. */
export function reportFileProblems(cwd: string, file: string, text: string, chain: ChainFiles): Problem[] {
  refuseMisplacedFlag(file, text, chain);
  const paths: Partial<Record<Role, string>> = { report: resolve(cwd, file) };
  const related: Related = {};
  for (const role of ['sourceReport', 'parentReport', 'parentResolution'] as const) {
    const typed = chain[role];
    if (typed === undefined) continue;
    paths[role] = resolve(cwd, typed);
    related[role] = readTextFile(paths[role], typed);
  }
  const follow = (path: string, from: Role): string =>
    existsSync(resolve(cwd, path)) ? resolve(cwd, path) : resolve(cwd, dirname(paths[from] ?? file), path);
  const link = readResolutionReport(text)?.postReviewPath;
  const linked = link && follow(link, 'report');
  if (linked && existsSync(linked) && statSync(linked).isFile()) {
    paths.postReview = linked;
    related.postReview = readTextFile(linked, link);
  }
  const leadsTo = (path: string, from: Role, to: Role): boolean => {
    const [found, wanted] = [follow(path, from), paths[to]];
    return wanted !== undefined && existsSync(found) && realPath(found) === realPath(wanted);
  };
  return validateReport(text, { ...related, leadsTo });
}

function refuseMisplacedFlag(file: string, text: string, chain: ChainFiles): void {
  const kind = reportKind(text);
  const [given, flag] =
    kind === 'review' ? [chain.sourceReport, '--source-report'] : [chain.parentReport, '--parent-report'];
  if (given !== undefined) throw new GainsayError('usage', `${file} is a ${kind} report, which takes no ${flag}.`);
}
