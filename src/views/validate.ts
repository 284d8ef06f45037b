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

/** Null if the text is not of this format. */
type Format = (text: string, options: ValidateOptions) => Pick<ValidateResult, 'kind' | 'problems'> | null;

const report: Format = (text, options) => {
  const kind = reportKind(text);
  if (!kind) return null;
  return { kind: `${kind}-report`, problems: reportFileProblems(options.cwd ?? '.', options.file, text, options) };
};

const flywheel: Format = (text, { file, sourceReport, parentReport, parentResolution }) => {
  if (!/\.json$/i.test(file) && !text.trimStart().startsWith('{')) return null;
  if (sourceReport ?? parentReport ?? parentResolution) {
    throw new GainsayError('usage', `${file} is no report, so it has no source or parent. Leave those flags out.`);
  }
  return validateFlywheel(text, file);
};

const FORMATS = [report, flywheel];

export function validate(options: ValidateOptions): ValidateResult {
  const { file, cwd = '.' } = options;
  const text = readTextFile(resolve(cwd, file), file);
  for (const format of FORMATS) {
    const checked = format(text, options);
    if (checked) return { file, kind: checked.kind, valid: checked.problems.length === 0, problems: checked.problems };
  }
  throw new GainsayError(
    'unknown-format',
    `${file} is not a report or a task spec. A report has a "## Report Contract" section, and a task spec is JSON.`,
  );
}
