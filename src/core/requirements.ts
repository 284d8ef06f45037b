import * as z from 'zod';

/** A requirement or a task of a plan. */
export const requirementSchema = z.object({
  id: z.string(),
  text: z.string(),
  path: z.string(),
  line: z.number(),
  /** Null if it has no box. */
  ticked: z.boolean().nullable(),
});
export type Requirement = z.infer<typeof requirementSchema>;

/** The plan that a round held a change to. */
export const againstSchema = z.object({
  /** The files and folders that the user named. */
  paths: z.array(z.string()),
  files: z.array(z.object({ path: z.string(), digest: z.string() })),
  /** Whether an approval stood for the plan when the round started. */
  approved: z.boolean(),
  requirements: z.array(requirementSchema),
});
export type Against = z.infer<typeof againstSchema>;

/** What a reviewer may say of a requirement, the least favourable first. */
export const REQUIREMENT_STATUSES = ['deviates', 'missing', 'partial', 'later', 'done'] as const;

/** One reviewer's answer for one requirement. */
export const requirementAnswerSchema = z.object({
  id: z.string(),
  status: z.enum(REQUIREMENT_STATUSES),
  path: z.string().nullable(),
  line: z.number().nullable(),
  quote: z.string().nullable(),
  why: z.string(),
  /** Whether the quote is in the code. The plan's own words show nothing. */
  grounded: z.boolean(),
});
export type RequirementAnswer = z.infer<typeof requirementAnswerSchema>;

/** An answer of `done` counts only with a quote that grounds. Any other answer counts as it is. */
export function isAccepted({ status, grounded }: Pick<RequirementAnswer, 'status' | 'grounded'>): boolean {
  return status !== 'done' || grounded;
}
