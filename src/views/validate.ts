import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { GainsayError } from '../core/errors.js';
import { validateFlywheel } from '../formats/flywheel/validate.js';
import { reportKind } from '../formats/report/read/kind.js';
import { readResolutionReport } from '../formats/report/read/parse-resolution.js';
import type { Related, Role } from '../formats/report/validate/chain.js';
import type { Problem } from '../formats/report/validate/problem.js';
import { validateReport } from '../formats/report/validate/validate.js';
import { readTextFile, realPath } from '../workspace/files.js';
import type { Context } from '../workspace/workspace.js';

export interface ValidateOptions extends Context, ChainFiles {
  file: string;
}

/** A report's problem has a line and a rule. A JSON file's has a field. */
export type FileProblem = { line: number; rule: string; message: string } | { field: string; message: string };

export interface ValidateResult {
  file: string;
  kind: 'review-report' | 'resolution-report' | 'task-spec' | 'flywheel-findings';
  valid: boolean;
  problems: FileProblem[];
}

export function validate(options: ValidateOptions): ValidateResult {
  const { file, cwd = '.' } = options;
  const { kind, problems } = checkText(readTextFile(resolve(cwd, file), file), options);
  return { file, kind, valid: problems.length === 0, problems };
}

function checkText(text: string, options: ValidateOptions): Pick<ValidateResult, 'kind' | 'problems'> {
  const { file, sourceReport, parentReport, parentResolution } = options;
  const kind = reportKind(text);
  if (kind) {
    const [given, flag] = kind === 'review' ? [sourceReport, '--source-report'] : [parentReport, '--parent-report'];
    if (given !== undefined) throw new GainsayError('usage', `${file} is a ${kind} report, which takes no ${flag}.`);
    return { kind: `${kind}-report`, problems: reportFileProblems(text, options) };
  }
  if (!/\.json$/i.test(file) && !text.trimStart().startsWith('{')) {
    throw new GainsayError(
      'unknown-format',
      `${file} is not a report or a task spec. A report has a "## Report Contract" section, and a task spec is JSON.`,
    );
  }
  if (sourceReport ?? parentReport ?? parentResolution) {
    throw new GainsayError('usage', `${file} is no report, so it has no source or parent. Leave those flags out.`);
  }
  return validateFlywheel(text, file);
}

/** The other files of a report's chain, as the user typed them. */
export interface ChainFiles {
  sourceReport?: string | undefined;
  parentReport?: string | undefined;
  parentResolution?: string | undefined;
}

/** Validates the report `text`, read from `file`, with the files that the user names and the one that it links to. */
function reportFileProblems(text: string, { file, cwd = '.', ...chain }: ValidateOptions): Problem[] {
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
