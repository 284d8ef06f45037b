import { describeProblem, listProblems } from '../../../../formats/flywheel/json-file.js';
import { readConstraints, type Spec, specSchema } from '../../../../formats/flywheel/spec.js';

/** Appends the lines to the constraints, and takes the questions that are answered off the spec's own list. */
export function recordInSpec(spec: Spec, lines: string[], answered: string[]): void {
  const constraints = readConstraints(spec);
  const present = new Set(constraints);
  for (const line of new Set(lines)) if (!present.has(line)) constraints.push(line);
  const settled = new Set(answered.map((question) => question.trim()));
  if (spec.open_questions) spec.open_questions = spec.open_questions.filter((one) => !settled.has(one.trim()));
}

/** What no consolidation may do. The edits cannot express any of it, and this is checked all the same. */
export function findDamage(original: Spec, refined: Spec): string[] {
  const invalid = listProblems(specSchema, refined).map(
    (problem) => `The refined spec is invalid: ${describeProblem(problem)}`,
  );
  if (invalid.length > 0) return invalid;
  const changedIn = (name: string, before: string[], after: string[]) =>
    before.flatMap((text, index) => (after[index] === text ? [] : [`${name}[${index}]`]));
  return [
    ...(refined.summary === original.summary ? [] : ['summary']),
    ...changedIn('context.constraints', readConstraints(original), readConstraints(refined)),
    ...changedIn('success_criteria', original.success_criteria, refined.success_criteria),
  ].map((field) => `${field} must stay exactly as it is.`);
}
