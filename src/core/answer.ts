import * as z from 'zod';
import { proofSchema } from './proof.js';
import { actionSchema, implementationSchema, isDismissed, rulingVerdictSchema } from './ruling.js';
import { channelSchema } from './run.js';

/** The four ways to answer a finding. */
export const ANSWERS = ['addressed', 'rebutted', 'deferred', 'not-applicable'] as const;
export const answerKindSchema = z.enum(ANSWERS);
export type AnswerKind = z.infer<typeof answerKindSchema>;

export type FindingState = 'open' | 'decided' | AnswerKind;

/** The answer to a finding, tagged by the workflow that gave it. */
export const dispositionSchema = z.discriminatedUnion('workflow', [
  z.object({ workflow: z.literal('respond'), answer: answerKindSchema, text: z.string() }),
  /** A person's decision. An `override` lets the work go ahead in spite of the finding. */
  z.object({ workflow: z.literal('decide'), text: z.string(), via: channelSchema, override: z.boolean() }),
  /** What the reviewers of a later round made of the finding. */
  z.object({ workflow: z.literal('review'), status: z.enum(['fixed', 'stands', 'withdrawn']), text: z.string() }),
  /** What Gainsay's own run showed. `proof` is there if the user's tests showed it, and not a kept reproduction. */
  z.object({
    workflow: z.literal('prove'),
    result: z.enum(['fails', 'passes']),
    proof: proofSchema.nullable(),
    text: z.string(),
  }),
  /** The author's ruling. `item` is the finding's id in the resolution report, and `text` sums the ruling up. */
  z.object({
    workflow: z.literal('receive'),
    item: z.string(),
    verdict: rulingVerdictSchema,
    action: actionSchema,
    implementation: implementationSchema,
    evidence: z.string(),
    proof: proofSchema.nullable(),
    text: z.string(),
  }),
]);
export type Disposition = z.infer<typeof dispositionSchema>;

/** The one mapping from a finding's latest disposition to its state. */
export function stateAfter(disposition: Disposition | null): FindingState {
  switch (disposition?.workflow) {
    case undefined:
      return 'open';
    case 'respond':
      return disposition.answer;
    case 'decide':
      return 'decided';
    case 'prove':
      return disposition.result === 'passes' ? 'addressed' : 'open';
    case 'receive':
      if (disposition.proof) return 'addressed';
      if (!isDismissed(disposition.verdict)) return 'open';
      return disposition.verdict === 'Stale' || disposition.verdict === 'Duplicate' ? 'not-applicable' : 'rebutted';
    case 'review':
      return ({ fixed: 'addressed', withdrawn: 'not-applicable', stands: 'open' } as const)[disposition.status];
  }
}
