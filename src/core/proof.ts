import * as z from 'zod';

/** A command as Gainsay ran it. */
export const checkRunSchema = z.object({
  command: z.string(),
  /** Null if it was killed. */
  exit_code: z.number().nullable(),
  output_tail: z.string(),
  /** The work tree that it ran on, as a git tree. */
  tree: z.string(),
});
export type CheckRun = z.infer<typeof checkRunSchema>;

/** How Gainsay itself saw that a fix works: a test failed and then passed unchanged, or the checks merely pass. */
export const proofSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('proven'),
    test_files: z.array(z.string()),
    failed: checkRunSchema,
    passed: z.array(checkRunSchema),
  }),
  z.object({ kind: z.literal('checked'), reason: z.string(), passed: z.array(checkRunSchema) }),
]);
export type Proof = z.infer<typeof proofSchema>;
