import { describeProblem, listProblems } from '../../../formats/flywheel/json-file.js';
import { readConstraints, type Spec, specSchema } from '../../../formats/flywheel/spec.js';
import { applyEdits } from './apply-edits.js';
import { constraintLines } from './constraint-lines.js';
import type { Assignment, Proposal } from './proposal.js';

/** The spec with the proposal's edits made and its constraint lines appended. */
export function refinedSpec(assignment: Assignment, proposal: Proposal): Spec {
  const { spec } = applyEdits(assignment.spec, proposal.edits);
  const constraints = readConstraints(spec);
  const present = new Set(constraints);
  for (const line of new Set(constraintLines(assignment, proposal).map(({ text }) => text))) {
    if (!present.has(line)) constraints.push(line);
  }
  if (spec.open_questions) {
    const settled = new Set(assignment.decisions.map(({ question }) => question.trim()));
    spec.open_questions = spec.open_questions.filter((question) => !settled.has(question.trim()));
  }
  return spec;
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
