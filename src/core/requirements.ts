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
