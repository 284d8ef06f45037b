import * as z from 'zod';
import { severitySchema } from '../../../core/review.js';
import { actionSchema, INFERRED_BASES, rulingVerdictSchema, STATED_BASES } from '../../../core/ruling.js';

/* The shapes in which models answer. Each is printed with its task, so the prompts explain the fields. */

const words = z.string().refine((text) => /\S/.test(text), 'Must not be blank');
/** A finding's label, such as F1. */
const finding = z.string();
const paths = z.array(words);

const citation = z.strictObject({ path: words, quote: words });
export type Citation = z.infer<typeof citation>;

const reopening = z.strictObject({ kind: z.enum(['code', 'contract', 'evidence']), ref: words, change: words });

const discoveries = z.array(z.strictObject({ title: words, evidence: words }));
export type Discovery = z.infer<typeof discoveries>[number];

/** One path of behaviour through the code, and the findings that lie on it. */
const chain = z.strictObject({
  findings: z.array(finding).min(1),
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
});
export type Chain = z.infer<typeof chain>;

const challenge = z.strictObject({
  counterclaim: words,
  argument: words,
  citations: z.array(citation),
  limits: words.describe('What remains uncertain'),
  settlement: words.describe('What would decide it'),
});
export type Challenge = z.infer<typeof challenge>;

const fixPlan = z.strictObject({
  files: paths,
  test_files: paths,
  expected: words.describe('The behaviour afterwards'),
  risks: words,
  command: words.nullable().describe('Only if asked for'),
});

const ruling = z.strictObject({
  finding,
  verdict: rulingVerdictSchema,
  action: actionSchema,
  severity: severitySchema.exclude(['question']).nullable(),
  evidence: words,
  next: words.nullable(),
  duplicate_of: finding.nullable(),
  reopen: reopening.nullable(),
  challenge: challenge.nullable(),
  fix: fixPlan.nullable(),
});
export type Ruling = z.infer<typeof ruling>;

export const assessAnswer = z.strictObject({
  chains: z.array(chain),
  rulings: z.array(ruling),
  small_requests: z.array(z.strictObject({ finding, citation, files: paths, expected: words })),
  discoveries,
});
export type Assessment = z.infer<typeof assessAnswer>;

const notesClaim = z.strictObject({
  finding,
  severity: severitySchema,
  title: words,
  quote: words,
  path: z.string().nullable(),
  line: z.number().nullable(),
});

export const notesAnswer = z.strictObject({ is_review: z.boolean(), claims: z.array(notesClaim) });
export type NotesAnswer = z.infer<typeof notesAnswer>;

export const assessNotesAnswer = notesAnswer.extend(assessAnswer.shape);

export const orchestrationAnswer = z.strictObject({
  rationale: words,
  specialists: z.array(z.strictObject({ angle: words, findings: z.array(finding).min(1) })).max(4),
});

export const verifyAnswer = z.strictObject({
  opinions: z.array(
    z.strictObject({ finding, verdict: rulingVerdictSchema, evidence: words, citations: z.array(citation) }),
  ),
  discoveries,
});

export const contestAnswer = z.strictObject({
  opinions: z.array(
    z.strictObject({ finding, challenge_holds: z.boolean(), evidence: words, citations: z.array(citation).min(1) }),
  ),
  discoveries,
});

const change = z.strictObject({
  finding,
  done: z.boolean(),
  files: paths,
  summary: words,
  failure_text: words.nullable(),
  no_test_reason: words.nullable(),
});
export type Change = z.infer<typeof change>;

export const fixAnswer = z.strictObject({ changes: z.array(change), discoveries, review_reason: words.nullable() });
