import { resolve } from 'node:path';
import { GainsayError } from '../core/errors.js';
import { validateFlywheel } from '../formats/flywheel/validate.js';
import { reportKind } from '../formats/report/validate/validate.js';
import { readTextFile } from '../workspace/files.js';
import type { Context } from '../workspace/workspace.js';
import { type ChainFiles, reportFileProblems } from './validate-report.js';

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
  const { file, cwd = '.', sourceReport, parentReport, parentResolution } = options;
  const kind = reportKind(text);
  if (kind) return { kind: `${kind}-report`, problems: reportFileProblems(cwd, file, text, options) };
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
