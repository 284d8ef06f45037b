import * as z from 'zod';
import { severitySchema } from '../../../core/review.js';
import { actionSchema, rulingVerdictSchema } from '../../../core/ruling.js';

/* The shapes in which models answer. They are stored with each run. */

/** What can say how code should behave. The inferred kinds are no ground for a fix or a dismissal. */
const STATED_BASES = ['owner-decision', 'requirement', 'public-contract', 'approved-design', 'hard-invariant'];
export const INFERRED_BASES = ['test-evidence', 'code-history', 'product-intent'];

const words = z.string().regex(/\S/, 'Must not be blank');
const item = z.string().describe('An item id, such as F1');
const paths = z.array(words);

const citation = z.strictObject({ path: words, quote: words });
export type Citation = z.infer<typeof citation>;

const reopening = z.strictObject({ kind: z.enum(['code', 'contract', 'evidence']), ref: words, change: words });
export type Reopening = z.infer<typeof reopening>;

const discoveries = z.array(z.strictObject({ title: words, evidence: words }));
export type Discovery = z.infer<typeof discoveries>[number];

const claim = z.strictObject({
  kind: z.enum(['finding', 'test-gap']),
  severity: severitySchema,
  title: words,
  quote: words,
  path: z.string().nullable(),
  line: z.number().nullable(),
  entry: words,
  contract: words,
  effect: words,
});

export const notesAnswer = z.strictObject({ is_review: z.boolean(), claims: z.array(claim) });

export const traceAnswer = z.strictObject({
  chains: z.array(
    z.strictObject({
      items: z.array(item).min(1),
      trigger: words,
      guards: words,
      propagation: words,
      failure_semantics: words,
      effect: words,
      basis: z.strictObject({
        kind: z.enum([...STATED_BASES, ...INFERRED_BASES]),
        evidence: words,
        citation: citation.nullable(),
      }),
      citations: z.array(citation),
      security_critical: z.boolean(),
      gap: words.nullable(),
    }),
  ),
});
export type TracedChain = z.infer<typeof traceAnswer>['chains'][number];

export const orchestrationAnswer = z.strictObject({
  rationale: words,
  specialists: z.array(z.strictObject({ angle: words, items: z.array(item).min(1) })).max(4),
});

export const verifyAnswer = z.strictObject({
  opinions: z.array(
    z.strictObject({ item, verdict: rulingVerdictSchema, evidence: words, citations: z.array(citation) }),
  ),
  discoveries,
});

export const judgeAnswer = z.strictObject({
  rulings: z.array(
    z.strictObject({
      item,
      verdict: rulingVerdictSchema,
      action: actionSchema,
      evidence: words,
      next: words.nullable(),
      duplicate_of: z.string().nullable(),
      reopen: reopening.nullable(),
      challenge: z
        .strictObject({
          counterclaim: words,
          argument: words,
          citations: z.array(citation),
          limits: words.describe('What remains uncertain'),
          settlement: words.describe('What would decide the dispute'),
        })
        .nullable(),
      fix: z
        .strictObject({
          files: paths,
          test_files: paths,
          expected: words.describe('The behaviour after the change'),
          risks: words.describe('What it could break'),
          command: words.nullable().describe('A command that runs the tests, if the material asks for one'),
        })
        .nullable(),
    }),
  ),
  discoveries,
});
export type Ruling = z.infer<typeof judgeAnswer>['rulings'][number];
export type Challenge = NonNullable<Ruling['challenge']>;

export const contestAnswer = z.strictObject({
  opinions: z.array(
    z.strictObject({ item, challenge_holds: z.boolean(), evidence: words, citations: z.array(citation).min(1) }),
  ),
  discoveries,
});

export const testsAnswer = z.strictObject({
  tests: z.array(z.strictObject({ item, failure_text: words.nullable(), no_test_reason: words.nullable() })),
});

export const fixAnswer = z.strictObject({
  changes: z.array(z.strictObject({ item, done: z.boolean(), files: paths, summary: words })),
  discoveries,
  review_reason: words.nullable(),
});
