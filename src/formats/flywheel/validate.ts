import { findingsFileSchema } from './findings.js';
import { listProblems, type Problem, parseJson } from './json-file.js';
import { FINDINGS_FILE } from './session.js';
import { specSchema } from './spec.js';

/** Checks a task spec or a findings file, whichever its fields or else its name show it to be. */
export function validateFlywheel(
  text: string,
  file: string,
): { kind: 'task-spec' | 'flywheel-findings'; problems: Problem[] } {
  const value = parseJson(text, file);
  const has = (key: string) => typeof value === 'object' && value !== null && key in value;
  return !has('phases') && (has('findings') || file.endsWith(FINDINGS_FILE))
    ? { kind: 'flywheel-findings', problems: listProblems(findingsFileSchema, value) }
    : { kind: 'task-spec', problems: listProblems(specSchema, value) };
}
