import * as z from 'zod';
import { GainsayError, orNull } from '../../core/errors.js';
import { findRepeats } from '../../core/lists.js';
import { oneLine } from '../../core/text.js';
import { filled, readJson } from './json-file.js';

const strings = z.array(z.string());

const taskSchema = z.strictObject({ id: filled, description: filled, files: strings, test_scenarios: strings });
export type SpecTask = z.infer<typeof taskSchema>;

const phaseSchema = z.strictObject({
  id: filled,
  goal: filled,
  files: strings,
  tasks: z.array(taskSchema),
  verification: filled,
  manual_verification: z.string().nullable().optional(),
  /** Ixion, a later version of Flywheel, only. */
  depends_on: strings.optional(),
});
export type Phase = z.infer<typeof phaseSchema>;

const contextSchema = z
  .strictObject({
    key_files: strings,
    patterns: strings,
    constraints: strings.optional(),
    /** What earlier versions of Flywheel have in place of `constraints`. */
    gotchas: strings.optional(),
  })
  .refine(({ constraints, gotchas }) => constraints || gotchas, { path: ['constraints'], error: 'is missing' })
  .refine(({ constraints, gotchas }) => !(constraints && gotchas), {
    path: ['gotchas'],
    error: 'is the earlier name of constraints; keep only one of the two',
  });

export const specSchema = z.strictObject({
  schema_version: z.literal(1),
  summary: z.string().refine((summary) => {
    const codePoints = [...summary].length;
    return codePoints >= 100 && codePoints <= 5000;
  }, 'must have 100 to 5000 characters'),
  context: contextSchema,
  phases: z.array(phaseSchema),
  success_criteria: strings,
  open_questions: strings.optional(),
});
export type Spec = z.infer<typeof specSchema>;

export function readSpec(text: string, file: string): Spec {
  return readJson(specSchema, text, file, 'task spec');
}

/** Null for anything but a valid spec. */
export function specIn(text: string): Spec | null {
  return orNull(() => readSpec(text, ''));
}

/** The schema lets ids repeat, but an edit could then not say which phase or task it means. */
export function requireDistinctIds({ phases }: Spec, file: string): void {
  const lists = [
    ['phases', phases] as const,
    ...phases.map(({ tasks }, index) => [`phases[${index}].tasks`, tasks] as const),
  ];
  for (const [field, list] of lists) {
    const [repeat] = findRepeats([...list.entries()], ([, { id }]) => id)[0] ?? [];
    if (!repeat) continue;
    throw new GainsayError(
      'invalid-file',
      `${file}: ${field}[${repeat[0]}].id repeats "${oneLine(repeat[1].id)}", so a finding or an edit could mean either. Give it an id of its own.`,
    );
  }
}

/** The spec's own array, under whichever name it has. */
export function readConstraints({ context }: Spec): string[] {
  return context.constraints ?? context.gotchas ?? [];
}

const AUTHORITATIVE = /^[^:\n]{0,80}authoritative\):\s*/i;
const PLANNERS_NOTE = /^(?:Considered:|Single obvious shape)/;

/** Whether a constraint is of a kind that consolidation adds. */
export function isConsolidationLine(constraint: string): boolean {
  return /^(?:Decision|Deferred|Rejected|Prevent \(P\d\)):/.test(constraint);
}

/** What the user asked for, in their own words, or null if the spec does not record it. */
export function readUserWords(spec: Spec): string | null {
  const [first] = readConstraints(spec);
  if (first === undefined) return null;
  if (AUTHORITATIVE.test(first)) return first.replace(AUTHORITATIVE, '');
  return spec.context.gotchas || PLANNERS_NOTE.test(first) || isConsolidationLine(first) ? null : first;
}
