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

/** Files and commands that show a defect. Every command is a shell line, run from the root of a copy of the project. */
export const reproductionSchema = z.object({
  files: z.array(z.object({ path: z.string(), text: z.string() })),
  /** Builds the project. It runs once for each tree. */
  setup: z.string().nullable(),
  /** A nearby case that works. It must exit 0, which shows that the command does not fail for a reason of its own. */
  control: z.string(),
  /** While the defect is there, it must exit non-zero and print `failure`. */
  command: z.string(),
  failure: z.string(),
});
export type Reproduction = z.infer<typeof reproductionSchema>;

/** One run of a reproduction on one tree. A run that is `unclear` says nothing about the defect, and changes nothing. */
export const trialSchema = z.object({
  result: z.enum(['fails', 'passes', 'unclear']),
  /** Why it is unclear, as a sentence. */
  reason: z.string().nullable(),
  /** The last command that ran. If it failed, `output_tail` holds the failing lines. */
  run: checkRunSchema,
});
export type Trial = z.infer<typeof trialSchema>;

/** What a reproduction says of the change's base: it passes there, it cannot run there, or it fails there too. */
export const baseResultSchema = z.enum(['regression', 'new-code', 'already-so']);
export type BaseResult = z.infer<typeof baseResultSchema>;

/** A reproduction that Gainsay saw fail, with all that has happened to it since. */
export interface KeptReproduction extends Reproduction {
  /** The event that recorded it. */
  id: string;
  base: BaseResult;
  /** Oldest first, each with the digest of the content that it ran on. The first one failed. */
  trials: (Trial & { digest: string })[];
  /** A person has since let the work go ahead in spite of it. */
  overridden: boolean;
  /** Under `policy.signers`, it has no good signature. */
  unsigned?: boolean | undefined;
}
